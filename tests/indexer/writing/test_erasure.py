"""What is taken down is stored nowhere afterwards."""

import errno
from dataclasses import replace

import pytest

import indexer
from indexer.building.new_generation import NewGeneration
from indexer.errors import WorthwalkError
from indexer.generations import bundles
from indexer.records import Review
from search_app import Worthwalk
from search_app.dataset import live
from tests.support.stored_bytes import holding
from tests.support.worlds import CENTRE, index_world, place, reviews_of, stored_world

PLACES = [place("a"), place("b", north_m=40), place("c", "Vlorp Bar", description="Zwindel hall.")]
REVIEWS = [
    *reviews_of("a", "Lovely crunk soup, kind staff.", "Great crunk bread by the window.", stars=5),
    *reviews_of("b", "Rude waiter and cold noodles.", "Dirty tables near the door.", stars=1),
    *reviews_of("c", "Awful glimp.", stars=1),
    Review(id="named", place_id="a", text="Awful Quarzblat spat in my crunk soup.", stars=1),
]


def test_a_take_down_leaves_every_generation_model_and_host(
    client, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(live, "CHECK_INTERVAL_S", 0)
    web_host = replace(settings, home=tmp_path)
    with Worthwalk(web_host) as worthwalk:
        for places in (PLACES, [*PLACES, place("new", east_m=90)]):
            index_world(settings, places, REVIEWS)
            worthwalk.suggest(**CENTRE._asdict())
        held = " ".join(holding(client, settings, "quarzblat"))
        assert held.count("sentiment.json") == held.count("meta.json") == 4

        indexer.delete_from_index(settings, places=["c"], reviews=["named"])
        worthwalk.suggest(**CENTRE._asdict(), like=["a"])
    for host in (settings, web_host):
        for word in ("quarzblat", "vlorp", "zwindel", "glimp"):
            assert holding(client, host, word) == []
    assert " ".join(holding(client, settings, "crunk")).count("sentiment.json") == 4

    indexer.rollback_index(settings)
    places, reviews = stored_world(client, settings)
    assert (sorted(places), sorted(reviews)) == (["a", "b"], ["a-0", "a-1", "b-0", "b-1"])
    index_world(settings, PLACES, REVIEWS)
    assert holding(client, settings, "quarzblat") == holding(client, settings, "glimp") == []


def test_a_reindex_does_not_carry_on_what_is_deleted_meanwhile(client, settings, monkeypatch):
    index_world(settings, PLACES, REVIEWS)
    load = NewGeneration._load

    def delete_first(*arguments):
        indexer.delete_from_index(settings, reviews=["named"])
        load(*arguments)

    monkeypatch.setattr(NewGeneration, "_load", delete_first)
    indexer.reindex(settings)
    assert holding(client, settings, "quarzblat") == []


def test_a_delete_that_a_full_disk_stops_is_not_applied_later(client, settings, monkeypatch):
    index_world(settings, PLACES, REVIEWS)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(bundles, "upload", full)
        with pytest.raises(WorthwalkError, match=r"No space left.*Nothing was changed"):
            indexer.delete_from_index(settings, places=["a"])
    indexer.delete_from_index(settings, places=["b"])
    assert sorted(stored_world(client, settings)[0]) == ["a", "c"]


def test_a_repair_leaves_no_merged_segment_for_the_engine_to_keep(client, settings):
    index_world(settings, PLACES, REVIEWS)
    indexer.delete_from_index(settings, reviews=["named"])
    # As when the engine merges by itself, which it does not commit.
    reviews = f"{settings.name}.reviews"
    late = {"place_id": "a", "text": "Fine"}
    client.index(index=reviews, id="late", document=late, refresh=True)
    client.delete(index=reviews, id="late", refresh=True)
    client.indices.forcemerge(index=reviews, max_num_segments=1, flush=False)

    indexer.diagnose(settings, repair=True)
    (held,) = client.indices.segments(index=reviews)["indices"].values()
    segments = [each for copy in held["shards"]["0"] for each in copy["segments"].values()]
    assert {(each["committed"], each["search"]) for each in segments} == {(True, True)}
