"""What builds and updates store of aspects, and how searches use it."""

from dataclasses import replace

import pytest

import indexer
from indexer.errors import InputError
from tests.support.searching import HERE, ids, opened
from tests.support.worlds import place, reviews_of

PLACES = [
    place("kind", "Cafe One", categories=("cafe",), brand="Uno", district="Docks", north_m=300),
    place("curt", "Cafe Two", categories=("cafe",)),
    place("new", "Cafe Three", categories=("cafe",), north_m=100),
]
REVIEWS = [
    *reviews_of("kind", "Friendly staff, but the soup was bland.", "Such attentive waiters."),
    *reviews_of("curt", "Delicious cakes. The waitress was rude.", "Lovely coffee, slow service."),
]


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(module_settings, PLACES, REVIEWS) as worthwalk:
        yield worthwalk


def test_answers_show_aspects(town):
    details = town.place("kind")["features"][0]["properties"]
    service = {"label": "positive", "score": 0.333, "confidence": 0.752, "count": 2}
    assert details["aspects"]["service"] == service
    assert details["aspects"]["food"]["label"] == "negative"
    assert {"food": "negative", "service": "positive"} in [r["aspects"] for r in details["reviews"]]
    assert town.place("new")["features"][0]["properties"]["aspects"] == {}


def test_a_search_filters_and_sorts_by_an_aspect(town):
    assert ids(town.search("cafe", good="service", **HERE)) == ["kind"]
    assert ids(town.search("cafe", good=["service", "food"], **HERE)) == []
    assert ids(town.search("cafe", sort="service", **HERE)) == ["kind", "new", "curt"]
    assert ids(town.search("cafe", sort="food", **HERE)) == ["curt", "new", "kind"]
    with pytest.raises(InputError, match="'food', 'service'"):
        town.search("cafe", good="luck", **HERE)


def test_reviews_follow_an_update_of_their_place(town, client):
    def stored():
        return client.get(index=f"{town.settings.name}.reviews", id="kind-0")["_source"]

    assert [stored()[key] for key in ("kind", "brand", "district")] == [
        "amenity/cafe",
        "Uno",
        "Docks",
    ]
    moved = replace(PLACES[0], lat=PLACES[0].lat + 0.0001)
    change = {
        "id": "kind",
        "brand": "Due",
        "categories": "bakery",
        "lat": moved.lat,
        "lon": moved.lon,
    }
    indexer.update_index(town.settings, places=[change])
    assert (stored()["kind"], stored()["brand"]) == ("shop/bakery", "Due")
    assert stored()["location"]["lat"] == pytest.approx(moved.lat, abs=1e-6)
