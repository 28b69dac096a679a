"""What a data set tells its users, asked through the manual's names alone.

Scores, order, generation ids and the values of reviewers' hashes are left out, since a later
release may change those. Distances are in whole metres.
"""

import gzip
import json
import tempfile
from pathlib import Path

import shapely.geometry

import indexer
from indexer.records import Position
from search_app import Worthwalk
from search_app.web.app import create_app
from tests.support.commands import run_worthwalk
from tests.support.tiles import read_tile, tile_at

HERE = {"lat": 48.0, "lon": 11.0}
MODES = ("walk", "bike", "drive")
WORDS = (
    *("pizza", "waffles", "kleinur", "cardamom", "μουσακάς"),
    *("Smørrebrød", "smorrebrod", "Łódź", "lodz", "Garður", "gardur", "Weißes", "weisses"),
    *("Οδυσσέας", "Ísbúðin", "Straßencafé", "żeberka", "quill"),
)
# Synonyms, other names and typos, which only the default ranker knows.
LOOSE_WORDS = ("kahvila", "löyly", "Kylpylä", "Brückenapotheke", "junipr", "ΟΔΥΣΣΕΑΣ")
FILTERS = (
    *({"mode": mode} for mode in MODES),
    *({"sentiment": label} for label in ("positive", "negative")),
    *({"open_at": time} for time in ("2030-05-17T09:30", "2030-05-18T01:00", "2030-07-06T12:00")),
    {"category": "cafe"},
    {"category": "kahvila"},
    {"min_rating": 4.5},
    {"max_price": 2},
    {"wheelchair": True},
    {"radius_m": 450},
    {"max_minutes": 4},
    {"to_lat": 48.0, "to_lon": 11.005, "radius_m": 100},
)
PREFIXES = ("jun", "smor", "łód", "ταβ", "weiss", "møll", "muse", "gone", "quil")
PLACE_FIELDS = (
    *("name", "address", "categories", "description", "rating", "rating_count", "review_count"),
    *("price", "wheelchair", "website", "opening_hours", "time_zone", "closed", "sentiment"),
)
EXPORTED_FIELDS = (
    *("name", "lat", "lon", "address", "categories", "description", "rating", "rating_count"),
    *("price", "wheelchair", "website", "opening_hours", "closed", "worthwalk_sample"),
    *("other_ids", "other_names", "entrances"),
)
TEXTS_TO_LABEL = ("It was florpish.", "It was smorkish.", "Rude staff and dirty tables.", "")


def facts_of(settings):
    """{topic: {question: answer}}, as JSON would hold it."""
    with Worthwalk(settings) as worthwalk:
        # A visitor is the first to touch the data set, as after an upgrade.
        facts = {"searches": searches(worthwalk), "export": catalog_of(settings)}
        facts |= {
            "tuned": {q: found(worthwalk, q) for q in (*WORDS, *LOOSE_WORDS)},
            "autocomplete": {q: completions(worthwalk, q) for q in PREFIXES},
            "places": {id: details(worthwalk, id) for id in facts["export"]},
            "routes": {mode: route(worthwalk, mode) for mode in MODES},
            "reach": {mode: reach(worthwalk, mode) for mode in MODES},
            "suggestions": suggestions(worthwalk),
            "tiles": {zoom: drawn(worthwalk, zoom) for zoom in (12, 15)},
            "status": status(worthwalk, settings),
            "journal": journal(settings),
        }
    return json.loads(json.dumps(facts))


def pick(record, *names):
    return {name: record[name] for name in names}


def properties(answer):
    return [feature["properties"] for feature in answer["features"]]


def found(worthwalk, q="", **options):
    places = properties(worthwalk.search(q, **HERE, limit=100, **options))
    return {each["id"]: [each["distance_m"], each["duration_s"]] for each in places}


def searches(worthwalk):
    asked = [{"q": q, "ranker": ranker} for ranker in ("paper", "distance") for q in WORDS]
    return {str(options): found(worthwalk, **options) for options in (*asked, *FILTERS)}


def completions(worthwalk, q):
    offered = properties(worthwalk.autocomplete(q, **HERE))
    return {each.get("id", each["name"]): [each["kind"], each["name"]] for each in offered}


def details(worthwalk, id):
    (place,) = properties(worthwalk.place(id, limit=100))
    reviews = [pick(each, "text", "stars", "date", "sentiment") for each in place["reviews"]]
    return pick(place, *PLACE_FIELDS) | {
        "reviews": sorted(reviews, key=str),
        "has_remarks": bool(place["praise"] or place["complaints"]),
    }


def route(worthwalk, mode):
    start = {f"from_{name}": degrees for name, degrees in HERE.items()}
    (best,) = properties(worthwalk.route(**start, to_place="kettle", mode=mode))
    streets = sorted({step["street"] for step in best["steps"] if step["street"]})
    return [round(best["distance_m"]), round(best["duration_s"]), streets]


def reach(worthwalk, mode):
    """The outline's bounds, to about 10 m."""
    (outline,) = worthwalk.reach(**HERE, mode=mode, max_minutes=1)["features"]
    return [round(each, 4) for each in shapely.geometry.shape(outline["geometry"]).bounds]


def suggestions(worthwalk):
    answers = {}
    for model in ("default", "irkm1", "irkm2", "end", "smo"):
        answer = worthwalk.suggest(
            **HERE, like=["loom", "gone"], dislike=["anchor"], model=model, limit=100
        )
        places = properties(answer)
        answers[model] = {
            "distances_m": {each["id"]: each["distance_m"] for each in places},
            "unknown_ids": answer["unknown_ids"],
        }
        if model == "default":
            answers["most like a museum"] = places[0]["id"]
    in_winter = worthwalk.suggest(**HERE, season="winter", model="irkm1")
    return answers | {"by the operator's dictionary": properties(in_winter)[0]["id"]}


def drawn(worthwalk, zoom):
    tile = tile_at(Position(48.002, 11.003), zoom)
    path = "/tiles/{}/{}/{}/{}.mvt".format(worthwalk.status()["generation"], *tile)
    response = create_app(worthwalk).test_client().get(path, headers={"Accept-Encoding": "gzip"})
    with tempfile.TemporaryDirectory() as folder:
        return sorted(read_tile(gzip.decompress(response.data), tile, Path(folder)))


def status(worthwalk, settings):
    served, stored = worthwalk.status(), vars(indexer.index_status(settings))
    return {
        "served": pick(served, "places", "reviews", "has_streets", "distance_kind"),
        "bounds": [round(each, 4) for each in served["bounds"]],
        "categories": {each["name"]: each["count"] for each in served["categories"]},
        "stored": pick(stored, "places", "reviews", "language", "journal_entries", "writers"),
        "can roll back": stored["previous"] is not None,
    }


def journal(settings):
    entries = indexer.list_journal(settings)
    return {f"{each.kind} {each.id}": [each.action, each.place_id, each.fields] for each in entries}


def exported(settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.jsonl")
        indexer.export_index(settings, path)
        return [json.loads(line) for line in path.read_bytes().splitlines()]


def catalog_of(settings):
    """The export by place id. A reviewer is known by the least id among their reviews."""
    places = exported(settings)
    everyone = sorted((r["review_id"], r["user_id"]) for each in places for r in each["reviews"])
    known_by = {reviewer: id for id, reviewer in reversed(everyone) if reviewer}

    def reviews_of(place):
        return {
            each["review_id"]: pick(each, "text", "stars", "date")
            | {"reviewer": known_by.get(each["user_id"])}
            for each in place["reviews"]
        }

    return {p["id"]: pick(p, *EXPORTED_FIELDS) | {"reviews": reviews_of(p)} for p in places}


def labels_by(settings, model):
    texts = model.with_name("texts.txt")
    texts.write_text("".join(f"{text}\n" for text in TEXTS_TO_LABEL), "utf-8")
    done = run_worthwalk(settings, "sentiment", "label", texts, "--model", model, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line)["sentiment"] for line in done.stdout.splitlines()]
