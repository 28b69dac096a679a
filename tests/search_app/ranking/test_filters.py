from datetime import UTC, datetime

import pytest

from tests.support.searching import HERE, facts, found, ids, opened
from tests.support.worlds import place, reviews_of

TOKYO = {"lat": 35.68, "lon": 139.76}
PLACES = [
    place("friday", opening_hours="Fr 20:00-03:00", categories=("bar",), price=3, rating=4.6),
    place("sunday", opening_hours="Su 22:00-02:00", categories=("bar",), price=1, rating=3.0),
    place("museum", opening_hours="Tu-Sa 10:00-18:00; Su off", wheelchair="yes"),
    place("summer", opening_hours="Jun-Aug 10:00-18:00", wheelchair="limited"),
    place("always", opening_hours="24/7", categories=("cafe",)),
    place("garbled", opening_hours="ask at the door", categories=("coffee & tea",)),
    place("unknown"),
    place("tokyo", opening_hours="Mo-Su 09:00-17:00", **TOKYO),
]


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(module_settings, PLACES, reviews_of("museum", "Dull.", stars=1)) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("moment", "open_then"),
    [
        ("2030-01-05T01:30", {"friday"}),  # a Saturday
        ("2030-01-04T01:30", set()),
        ("2030-01-05T03:00", set()),
        ("2030-01-07T01:00", {"sunday"}),
        ("2030-01-05T12:00", {"museum"}),
        ("2030-01-06T12:00", set()),
        ("2030-07-07T12:00", {"summer"}),
        ("2030-01-05T00:30Z", {"friday"}),
        ("2030-01-05T02:30Z", set()),
    ],
)
def test_open_at(town, moment, open_then):
    assert set(found(town, open_at=moment)) == open_then | {"always"}


def test_hours_are_in_the_places_own_time_zone(town):
    assert found(town, open_at="2030-01-05T01:00Z", **TOKYO) == ["tokyo"]
    assert found(town, open_at=datetime(2030, 1, 5, 12, tzinfo=UTC), **TOKYO) == []


def test_missing_or_unreadable_hours_are_unknown_and_not_closed(town):
    states = {each["id"]: each["open_now"] for each in facts(town.search(**HERE))}
    assert (states["garbled"], states["unknown"], states["always"]) == (None, None, True)
    assert set(found(town, open_now=True)) == {id for id, state in states.items() if state}


@pytest.mark.parametrize(
    ("options", "passing"),
    [
        ({"category": "Bar"}, {"friday", "sunday"}),
        ({"category": ["bar", "cafe"]}, {"friday", "sunday", "always"}),
        ({"category": "Coffee and Tea"}, {"garbled"}),
        ({"category": "cafes"}, {"always", "garbled"}),
        ({"category": "coffee"}, {"always", "garbled"}),
        ({"category": "zoo"}, set()),
        ({"min_rating": 4.6}, {"friday"}),
        ({"max_price": 2}, {"sunday"}),
        ({"sentiment": "negative"}, {"museum"}),
        ({"wheelchair": True}, {"museum"}),
        ({"category": "bar", "max_price": 2, "min_rating": 4}, set()),
    ],
)
def test_filters(town, options, passing):
    assert set(found(town, **options)) == passing


def test_a_published_rating_does_not_borrow_the_count_of_our_reviews(settings):
    places = [place("published", rating=4.6), place("ours")]
    reviews = [each for id in ("published", "ours") for each in reviews_of(id, "A.", "B.", stars=4)]
    with opened(settings, places, reviews) as worthwalk:
        shown = {
            each["id"]: (each["rating"], each["rating_count"])
            for each in facts(worthwalk.search(**HERE))
        }
    assert shown == {"published": (4.6, None), "ours": (4, 2)}


def test_category_counts_still_offer_the_other_categories(town):
    answer = town.search(category="cafe", facets=True, **HERE)
    assert (ids(answer), answer["total"]) == (["always"], 1)
    assert answer["categories"][:2] == [{"name": "bar", "count": 2}, {"name": "cafe", "count": 1}]
