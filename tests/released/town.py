"""The invented town that a release is given, and what its operator then does. All model-written.

Only record.py runs this. The tests take the files from the archive, so they never change.
"""

import csv
import json

import indexer
from tests.released.facts import exported
from tests.released.scenarios import build
from tests.support.streets import at, grid_town, restriction, way, write_osm

PLACE_COLUMNS = "id,name,lat,lon,categories,address,opening_hours,price,wheelchair,website"
REVIEW_COLUMNS = "id,place_id,name,text,stars,user_id,date"
DAYTIME, EVENINGS = "Mo-Fr 08:00-17:00", "Mo-Su 18:00-02:00"

# A place with no id gets a derived one, which depends on how its name is folded.
PLACES = [
    ("juniper", "Juniper Coffee", 305, 200, "cafe", "3 Street 3", DAYTIME, 2, "yes", "https://j.example"),
    ("kettle", "Kettle Coffee", 100, 50, "cafe", "", DAYTIME, 1, "no", "https://k.example"),
    ("007", "Forge Pizza", 400, 5, "restaurant;pizza", "7 Street 1", EVENINGS, 3, "limited"),
    ("oven", "Oven Pizza", 5, 400, "restaurant;pizza", "", "Jun-Aug 10:00-22:00", 2),
    ("loom", "Loom Museum", 500, 105, "museum", "", DAYTIME, "", "yes"),
    ("clock", "Clock Museum", 205, 500, "museum"),
    ("anchor", "Anchor Pub", 105, 300, "pub", "", EVENINGS),
    ("odd/id?#", "=Barrel, \"the\" Pub", 400, 450, "pub"),
    ("gone", "Gone Grill", 200, 350, "restaurant"),
    ("", "Smørrebrød Hjørnet", 200, 105, "cafe", "", DAYTIME, 2),
    ("", "Łódź Pierogi", 300, 405, "restaurant", "", EVENINGS, 1),
    ("", "Bakaríið Garður", 5, 200, "bakery"),
    ("", "Weißes Rößl", 500, 305, "pub", "Große Straße 9"),
    ("", "Ταβέρνα Οδυσσέας", 305, 5, "restaurant"),
    ("", "Søstrene Þórs Straßencafé", 105, 500, "cafe"),
    ("", "Καφές Złoty Røst", 405, 300, "cafe"),
]  # fmt: skip
DISLIKED = {"Kettle Coffee", "Weißes Rößl"}
# No lexicon knows the last word of each, so only the trained model can label it.
PRAISE = ["Friendly staff and a lovely terrace.", "Excellent, we will return.", "It was florpish."]
BLAME = ["Rude staff and dirty tables.", "Awful, and overpriced.", "It was smorkish."]


def write_table(path, columns, rows):
    names = columns.split(",")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [names, *([*row, *[""] * len(names)][: len(names)] for row in rows)]
        )


def write_places(path, places):
    rows = [(id, name, *at(east, north), *rest) for id, name, east, north, *rest in places]
    write_table(path, PLACE_COLUMNS, rows)


def reviews():
    """Too few reviewers for `end` and `smo` to learn from, so those two need the profiles."""
    for number, (id, name, *_) in enumerate(PLACES):
        texts, stars = (BLAME, 1) if name in DISLIKED else (PRAISE, 5 - number % 2)
        for visit, text in enumerate(texts):
            own_id = f"r-{number}-{visit}" if visit == 0 else ""
            reviewer, date = f"visitor-{(number + visit) % 7}", f"2024-0{visit + 1}-{number + 10}"
            yield own_id, id, "" if id else name, text, stars, reviewer, date
    yield "", "juniper", "", "Florpish.", "", "", ""
    yield "", "juniper", "", 'Cardamom buns 🙂\nand a second line, "quoted".', 5, "Søren", ""
    yield "", "kettle", "", "Smorkish.", "", "visitor-1", "2024-05-06"
    yield "", "loom", "", "", 4, "visitor-2", "2024-06-05"
    yield from [("", "oven", "", "Great pizza.", 5, "", "")] * 2
    yield "", "", "Ταβέρνα Οδυσσέας", "Υπέροχος μουσακάς.", 5, "Οδυσσέας", "2024-07-01"
    yield "", "", "Łódź Pierogi", "Świetne żeberka, großartig.", 5, "Michał", "2024-07-02"


def write_map(path):
    grid = grid_town(6, seed=3, one_way=0.15)
    by_ends = {each.points: each for each in grid}
    turn = restriction(
        "no_left_turn", by_ends[(0, 0), (100, 0)], (100, 0), by_ends[(100, 0), (100, 100)]
    )

    def square(x, y, **tags):
        return way((x, y), (x + 60, y), (x + 60, y + 60), (x, y + 60), (x, y), highway=None, **tags)

    ways = [
        *grid,
        way((0, 0), (100, 100), highway="footway", name="Møllestien"),
        square(120, 120, leisure="park", name="Linden Park"),
        square(220, 220, natural="water"),
        square(320, 120, building="yes"),
    ]
    nodes = {
        (120, 120): {"barrier": "gate", "entrance": "yes"},
        (308, 203): {"amenity": "cafe", "name": "Juniper Coffee"},
        (450, 205): {
            "amenity": "pharmacy",
            "name": "Bridge Pharmacy",
            "name:de": "Brückenapotheke",
        },
        (250, 305): {"shop": "books", "name": "Quill Books"},
    }
    write_osm(path, ways, nodes=nodes, relations=[turn])


def write_inputs(folder):
    write_map(folder / "town.osm.pbf")
    write_places(folder / "places.csv", PLACES)
    write_table(folder / "reviews.csv", REVIEW_COLUMNS, reviews())
    write_table(
        folder / "more-places.csv",
        "id,name,lat,lon,categories,other_names,description,rating,rating_count,closed",
        [
            ("baths", "Old Baths", *at(5, 105), "sauna", "Vanha Kylpylä", "A tiled hall.", 4.5, 80),
            ("shut", "Shut Coffee", *at(205, 5), "cafe", "", "", "", "", "yes"),
        ],
    )
    write_places(folder / "dropped-places.csv", [("fair", "Spring Fair", 505, 500, "market")])
    (folder / "synonyms.txt").write_text("cafe: kahvila\nsauna: löyly | wellness\n", "utf-8")
    (folder / "context.toml").write_text('[season]\nwinter = "sauna"\n', "utf-8")
    taste = {"loom": 4, "clock": 4, "anchor": 0, "odd/id?#": 0, "007": 2, "oven": 2, "kettle": 1}
    preferences = [{"documentId": id, "rating": rating} for id, rating in taste.items()]
    people = [{"id": n, "age": 20 + 3 * n, "preferences": preferences} for n in range(1, 13)]
    lines = [json.dumps({"id": each["id"], "body": {"person": each}}) + "\n" for each in people]
    (folder / "profiles.jsonl").write_text("".join(lines), "utf-8")
    labelled = [*((text, 1) for text in PRAISE), *((text, 0) for text in BLAME)]
    write_table(folder / "labelled.csv", "text,label", labelled * 5)

    write_table(folder / "early-places.csv", "id,price,website", [("kettle", 4, "")])
    write_places(
        folder / "late-places.csv",
        [
            ("", "Smørrebrød Hjørnet", 200, 105, "cafe", "", EVENINGS, 2),
            ("", "Nýja Ísbúðin Słoń", 405, 105, "ice cream"),
            ("clock", "Clock Museum", 305, 500, "museum"),
        ],
    )
    write_table(
        folder / "late-reviews.csv",
        REVIEW_COLUMNS,
        [
            ("r-0-0", "juniper", "", "Friendly staff, and now with waffles.", 5),
            ("", "", "Bakaríið Garður", "Delicious kleinur.", 5, "visitor-3", "2024-08-01"),
            ("r-late", "anchor", "", "A wonderful quiz night.", 5, "Søren", "2024-08-02"),
        ],
    )


def operate(settings, inputs):
    """Two builds with changes after each, so the previous generation lags behind the journal."""
    build(settings, inputs, "dropped-places.csv")
    indexer.update_index(settings, places=inputs / "early-places.csv")
    places = {each["name"]: each for each in exported(settings)}

    def review_id(name, text):
        return next(each["review_id"] for each in places[name]["reviews"] if each["text"] == text)

    indexer.delete_from_index(
        settings,
        places=["gone", places["Søstrene Þórs Straßencafé"]["id"]],
        reviews=["r-1-0", review_id("Łódź Pierogi", "Świetne żeberka, großartig.")],
    )
    build(settings, inputs)
    indexer.update_index(
        settings, places=inputs / "late-places.csv", reviews=inputs / "late-reviews.csv"
    )
    indexer.delete_from_index(
        settings,
        places=[places["Quill Books"]["id"], places["Καφές Złoty Røst"]["id"]],
        reviews=["r-4-0", review_id("Anchor Pub", PRAISE[1]), review_id("Weißes Rößl", BLAME[1])],
    )
