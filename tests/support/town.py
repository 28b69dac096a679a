"""The invented town that the browser tests visit: a grid of 100 m blocks and twenty places."""

from dataclasses import replace

from indexer.records import Place
from tests.support.streets import at, grid_town, way, write_osm
from tests.support.worlds import index_world, reviews_of

MARKUP = '<img src=x onerror="window.ran=1"><b>Bold</b>'
SCRIPT_ADDRESS = "javascript:window.ran=1"
HOME = at(0, 0)
FROM_HOME = f"lat={HOME.lat}&lon={HOME.lon}"


def venue(id, name, east_m, north_m, *categories, **fields):
    lat, lon = at(east_m, north_m)
    return Place(id=id, name=name, lat=lat, lon=lon, categories=categories, **fields)


PLACES = [
    venue(
        "juniper",
        "Juniper Coffee",
        305,
        200,
        "cafe",
        address="Street 3",
        opening_hours="Mo-Su 00:00-24:00",
        website="https://juniper.example/menu",
        wheelchair="yes",
        phone="+358 (0)9 5550",
        features=("dogs", "wifi"),
        from_pages=(
            "description from https://en.wikipedia.org/wiki/J (CC BY-SA 4.0): Built in <b>1911.",
        ),
        price=2,
        sample=True,
    ),
    venue("kettle", "Kettle Coffee", 100, 50, "cafe", opening_hours="Mo-Su off", price=1),
    venue("summit", "Summit Coffee", 700, 650, "cafe", price=3),
    venue("forge", "Forge Pizza", 500, 5, "restaurant", "pizza"),
    venue("oven", "Oven Pizza", 5, 600, "restaurant", "pizza"),
    venue("loom", "Loom Museum", 700, 5, "museum"),
    venue(
        "odd/id?#",
        f"Trick {MARKUP}",
        400,
        450,
        "pub",
        MARKUP,
        address=MARKUP,
        description=MARKUP,
        website=SCRIPT_ADDRESS,
    ),
    *(venue(f"shop-{n}", f"Corner Shop {n}", 50 * n, 400, "shop") for n in range(1, 14)),
]
REVIEWS = [
    *reviews_of(
        "juniper",
        *(f"Friendly staff and excellent coffee, on visit {n}." for n in range(1, 7)),
        "🙂🙂 Wonderful cinnamon buns.",
        stars=5,
    ),
    *(
        replace(review, id=f"sour-{review.id}")
        for review in reviews_of("juniper", "Terrible service.", "Terrible service today.", stars=1)
    ),
    *reviews_of("kettle", "Awful coffee.", "Rude staff and dirty tables.", "Bad coffee.", stars=1),
    *reviews_of("forge", "Delicious pizza with a perfect crust.", "Great pizza.", stars=5),
    *reviews_of("oven", "Delicious pizza from the oven.", "Lovely pizza.", stars=5),
    *reviews_of("odd/id?#", f"Great trick {MARKUP} <script>window.ran=1</script>", stars=5),
]


def index_town(settings, folder=None):
    """With streets if there is a `folder` to write them in."""
    streets = None
    if folder is not None:
        park = way((110, 110), (190, 110), (190, 190), (110, 110), highway=None, leisure="park")
        odd_street = way((400, 400), (400, 450), (400, 500), name=MARKUP)
        grid = [each for each in grid_town(8) if each.points != ((400, 400), (400, 500))]
        streets = write_osm(folder / "town.osm.pbf", [*grid, park, odd_street])
    index_world(settings, PLACES, REVIEWS, streets)
