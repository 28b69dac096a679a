"""What builds and updates store of aspects, and how searches use it."""

import csv
import json
from dataclasses import replace

import pyarrow.parquet
import pytest

import indexer
from indexer.errors import InputError
from indexer.sources import read_catalog
from tests.support.searching import HERE, ids, opened
from tests.support.worlds import index_world, place, reviews_of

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


def test_good_service_is_understood(town):
    answer = town.search("cafe with good service", **HERE)
    assert ("good", "service") in [(each["as"], each["value"]) for each in answer["understood"]]
    assert ids(answer) == ["kind", "new"]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_an_export_carries_the_findings_and_imports_whole(town, tmp_path, ending):
    indexer.export_index(town.settings, path := tmp_path / f"all.{ending}")
    if ending == "parquet":
        rows = pyarrow.parquet.read_table(path).to_pylist()
    else:
        lines = path.read_text("utf-8-sig").splitlines()
        rows = list(csv.DictReader(lines) if ending == "csv" else map(json.loads, lines))
    row = next(each for each in rows if each["name"] == "Cafe Two")
    assert float(row["service_score"]) == -0.333
    assert row.get("reviews", [row])[0]["review_service"] == "negative"
    with read_catalog(places=[path]) as catalog:
        (again,) = catalog.reviews_of(["curt"])
        assert sorted(each.text for each in again) == [each.text for each in REVIEWS[2:]]
        assert {each.stars for each in again} == {each.rating for each in catalog.places} == {None}
        assert "score" not in " ".join(catalog.report.lines())


def test_hidden_phrases_outlast_builds_and_updates(settings, client, tmp_path):
    def complaints():
        stored = client.get(index=settings.name, id="curt")["_source"]
        return [each["phrase"] for each in stored["complaints"]]

    (hidden := tmp_path / "hidden.txt").write_text("rude waiter\n")
    index_world(settings, PLACES, REVIEWS, hidden_phrases=hidden)
    hidden.unlink()
    index_world(settings, PLACES, REVIEWS)
    indexer.update_index(settings, places=[{"id": "curt", "phone": "+49 89 1234567"}])
    assert complaints() == ["slow service"]
    hidden.write_text("")
    indexer.reindex(settings, hidden_phrases=hidden)
    assert sorted(complaints()) == ["rude waitress", "slow service"]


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
