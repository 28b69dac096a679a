from contextlib import contextmanager
from dataclasses import replace

import pytest

from indexer import (
    clear_journal,
    delete_from_index,
    list_journal,
    reindex,
    rollback_index,
    update_index,
)
from indexer.errors import InputError, NotFoundError, RefusedError
from indexer.generations import live_generation
from indexer.generations.stored import StoredCatalog
from indexer.records import Review
from tests.support.streets import grid_town, write_osm
from tests.support.versions import live_version
from tests.support.worlds import CENTRE, index_world, place, reviews_of, stored_world

A = place("a", address="1 Main Street", opening_hours="24/7", rating=4.0)
B, C = place("b", north_m=200), place("c", east_m=200)
REVIEWS = reviews_of("a", "Lovely pizza", "Great staff") + reviews_of("b", "Good soup")


def document(client, settings, place_id):
    return client.get(index=settings.name, id=place_id)["_source"]


def mentioning(client, settings, word):
    hits = client.search(index=settings.name, query={"match": {"review_text": word}})
    return [hit["_id"] for hit in hits["hits"]["hits"]]


def test_an_update_changes_only_its_columns_and_is_safe_to_repeat(client, settings, tmp_path):
    index_world(settings, [A, B], REVIEWS)
    slot = document(client, settings, "a")["slot"]
    sheet = tmp_path / "hours.csv"
    sheet.write_text(f"id,name,lat,lon,opening_hours\na,A,{A.lat},{A.lon},Mo 09:00-12:00\n")

    before = live_version(client, settings)
    assert update_index(settings, places=sheet, dry_run=True).places == {"changed": 1}
    assert live_version(client, settings) == before
    assert update_index(settings, places=sheet).places == {"changed": 1}
    after = live_version(client, settings)
    assert update_index(settings, places=sheet).places == {"unchanged": 1}

    assert before != after == live_version(client, settings)
    assert stored_world(client, settings)[0]["a"] == replace(A, opening_hours="Mo 09:00-12:00")
    assert document(client, settings, "a")["slot"] == slot
    assert mentioning(client, settings, "pizza") == ["a"]

    index_world(settings, [replace(A, rating=2.0), B], REVIEWS)
    assert stored_world(client, settings)[0]["a"] == replace(
        A, opening_hours="Mo 09:00-12:00", rating=2.0
    )


def test_reviews_refresh_their_place(client, settings, tmp_path):
    index_world(settings, [A, B], REVIEWS)
    assert document(client, settings, "b")["sentiment"] == "positive"
    sheet = tmp_path / "reviews.csv"
    sheet.write_text("place name,text\nB,Terrible rude waiter\nB,Awful cold food\nZ,Who?\n")

    summary = update_index(settings, reviews=sheet)
    assert (summary.reviews, summary.input.rejected.total()) == ({"added": 2}, 1)
    assert update_index(settings, reviews=sheet).reviews == {"unchanged": 2}
    assert document(client, settings, "b")["sentiment"] == "negative"
    assert mentioning(client, settings, "waiter") == ["b"]

    delete_from_index(settings, reviews="b-0")
    assert mentioning(client, settings, "soup") == []
    assert live_generation(client, settings).review_count == 4
    starred = Review(id="a-0", place_id="a", text="Lovely pizza", stars=5)
    update_index(settings, reviews=[starred])
    assert update_index(settings, reviews=REVIEWS[:1]).reviews == {"unchanged": 1}
    with pytest.raises(InputError, match="'a-0' is of the place 'a'"):
        update_index(settings, reviews=[Review(id="a-0", place_id="b", text="Another")])


def test_new_and_moved_places_take_new_slots_on_the_streets(client, settings, tmp_path):
    town = write_osm(tmp_path / "town.osm", grid_town(4), centre=CENTRE)
    index_world(settings, [A, B], streets=town)
    moved, far = place("b", north_m=300, east_m=300), place("far", north_m=9000)

    summary = update_index(settings, places=[moved, C, far])

    assert (summary.places, summary.uncovered_places) == ({"changed": 1, "added": 2}, 1)
    elsewhere = live_generation(client, replace(settings, home=tmp_path / "elsewhere"))
    slots = [document(client, settings, each.id)["slot"] for each in (moved, C, far)]
    assert sorted(slots) == [2, 3, 4]
    assert elsewhere.positions()[slots].tolist() == [[p.lat, p.lon] for p in (moved, C, far)]
    assert (len(elsewhere.anchors()), elsewhere.place_count) == (5, 4)


def test_changes_outlast_builds_and_rollbacks_until_cleared(client, settings):
    first = index_world(settings, [A, B], REVIEWS).generation
    second = index_world(settings, [A, B], REVIEWS).generation
    update_index(settings, places=[C], reviews=reviews_of("c", "Fine tea"))
    delete_from_index(settings, places=["b"], reviews=["a-1"])
    changed = stored_world(client, settings)
    assert (set(changed[0]), set(changed[1])) == ({"a", "c"}, {"a-0", "c-0"})
    assert client.count(index=f"{settings.name}.reviews")["count"] == 2

    assert rollback_index(settings).generation == first
    assert stored_world(client, settings) == changed
    assert rollback_index(settings).generation == second
    assert index_world(settings, [A, B], REVIEWS).journal_entries == 4
    assert stored_world(client, settings) == changed

    assert clear_journal(settings, ids=["b"]) == 1
    assert [each.key for each in list_journal(settings)] == ["place:c", "review:c-0", "review:a-1"]
    assert clear_journal(settings) == 2
    assert [each.key for each in list_journal(settings)] == ["review:a-1"]
    assert clear_journal(settings, take_downs=True) == 1
    assert stored_world(client, settings) == changed
    index_world(settings, [A, B], REVIEWS)
    delete_from_index(settings, places="a")
    rollback_index(settings)
    assert set(stored_world(client, settings)[0]) == {"c"}


@pytest.mark.parametrize(
    "rebuild", [lambda settings, **rest: index_world(settings, [A, B], REVIEWS, **rest), reindex]
)
def test_changes_made_during_a_build_are_in_it(client, settings, tmp_path, rebuild):
    index_world(settings, [A, B], REVIEWS)
    other_host = replace(settings, home=tmp_path)

    @contextmanager
    def meanwhile(stage, total=None):
        if stage == "Indexing":
            update_index(other_host, places=[C])
        elif stage == "Going live":
            delete_from_index(other_host, places="b")
            with pytest.raises(RefusedError, match="is being written by"):
                rollback_index(settings)
        yield lambda steps: None

    summary = rebuild(settings, progress=meanwhile)

    places, reviews = stored_world(client, settings)
    assert (set(places), set(reviews)) == ({"a", "c"}, {"a-0", "a-1"})
    assert (summary.places, summary.generation) == (2, live_version(client, settings)[0])


def test_a_delete_is_all_or_nothing_and_leaves_no_text(client, settings):
    index_world(settings, [A, B, C])
    index_world(settings, [A, B])
    update_index(settings, reviews=reviews_of("b", "A libel"))
    with pytest.raises(NotFoundError, match="'typo'"):
        delete_from_index(settings, places=["b", "typo"])
    assert "b" in stored_world(client, settings)[0]

    assert delete_from_index(settings, places=["b", "c"]).places == {"deleted": 1, "absent": 1}
    assert delete_from_index(settings, places=["b"]).places == {"absent": 1}
    assert [each.record for each in list_journal(settings)] == [None, None]
    rollback_index(settings)
    assert stored_world(client, settings) == ({"a": A}, {})


def test_a_delete_follows_a_place_that_is_merged_under_another_id(client, settings):
    merged = replace(B, id="yelp-1", other_ids=("b",))
    index_world(settings, [A, merged])
    index_world(settings, [A, B])
    delete_from_index(settings, places="b")
    rollback_index(settings)
    assert set(stored_world(client, settings)[0]) == {"a"}
    assert index_world(settings, [A, merged]).places == 1


def test_the_first_build_has_nothing_to_roll_back_to(settings):
    index_world(settings, [A])
    with pytest.raises(RefusedError, match="no earlier generation"):
        rollback_index(settings)


def test_an_update_reads_the_places_round_it_once_and_no_others(client, settings, monkeypatch):
    index_world(settings, [A, place("near", east_m=190), place("far", north_m=300)])
    read, places_near = [], StoredCatalog.places_near

    def noting(*arguments):
        read.extend(found := places_near(*arguments))
        return found

    monkeypatch.setattr(StoredCatalog, "places_near", noting)
    update_index(settings, places=[replace(A, rating=3.0)])
    assert sorted(each.id for each in read) == ["a", "near"]
