"""An invented town of chains and districts, whose service is known."""

from indexer.records import Review
from tests.support.worlds import place

FORMULA = '=HYPERLINK("http://example.org";"Inn")'
RUDE, KIND = "The staff were rude.", "The staff were friendly."


def _reviews(id, year, *texts):
    return [
        Review(
            id=f"{id}-{year}-{n}",
            place_id=id,
            text=text,
            stars=1 if text == RUDE else 5,
            date=f"{year}-06-01",
        )
        for n, text in enumerate(texts)
    ]


def _row(id, count, name, category, north_m, **fields):
    return [
        place(f"{id}-{n}", name, north_m=north_m, east_m=200 * n, categories=(category,), **fields)
        for n in range(count)
    ]


# Eleven branches whose service fell, and one bar with far more and far worse reviews.
BURGERS = _row("burger", 11, "Burger Barn", "fast food", 0, brand="Barn", district="Docks")
BAR = place("bar", FORMULA, north_m=900, categories=("bar",), district=FORMULA)
# A chain that only its name gives away.
CAFES = _row("cafe", 12, "Bean There", "cafe", 1800, district="Hill", address="4 Mill Lane")
CLOSED = place("closed", north_m=2400, categories=("bakery",), closed=True)
RATED = place("rated", north_m=2700, categories=("museum",), rating=4.0)
PLACES = [*BURGERS, BAR, *CAFES, CLOSED, RATED]
REVIEWS = [
    *(each for one in BURGERS for each in _reviews(one.id, 2019, KIND)),
    *(each for one in BURGERS for each in _reviews(one.id, 2021, RUDE, RUDE, RUDE)),
    *_reviews("bar", 2021, *[RUDE] * 60),
    *(each for one in CAFES for each in _reviews(one.id, 2020, KIND, KIND, KIND)),
    *_reviews("closed", 2020, RUDE, RUDE),
]
