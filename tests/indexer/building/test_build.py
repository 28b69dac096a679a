import csv
import time
from dataclasses import replace

import pytest

from indexer import build_index, export_index, index_status, reindex, rollback_index
from indexer.engine import connect
from indexer.errors import EngineError, InputError, RefusedError
from indexer.generations import lifecycle, live_generation
from indexer.generations.inventory import take_inventory
from indexer.generations.local import generation_folder
from indexer.generations.manifest import FORMAT_VERSION
from indexer.records import Position, Review
from tests.support.proxy import is_write, refusal, relayed
from tests.support.streets import grid_town, write_osm
from tests.support.versions import live_version
from tests.support.worlds import CENTRE, index_world, place, reviews_of, stored_world

A, B = place("a"), place("b", north_m=200)
DETAILED = place(
    "detailed",
    "=Café “Süß”, 寿司",
    east_m=300,
    address="1 Main Street",
    other_names=("Sweet",),
    other_ids=("osm-n1",),
    categories=("cafe", "bakery"),
    description="Two lines,\nwith a comma.",
    rating=4.5,
    rating_count=12,
    price=2,
    opening_hours="Mo-Fr 08:00-18:00",
    wheelchair="limited",
    website="https://example.org/",
    entrances=(Position(48.1371, 11.579),),
    sample=True,
)


def indices_of(client, settings):
    return set(client.indices.get_alias(index=f"{settings.name}*"))


def test_a_build_drops_what_its_file_lacks_and_keeps_one_generation_more(client, settings):
    built = [index_world(settings, places).generation for places in ([A, B], [A, B], [A])]

    assert stored_world(client, settings)[0] == {"a": A}
    assert set(take_inventory(client, settings.name).indices) == set(built[1:])
    assert [generation_folder(settings, each).exists() for each in built] == [False, True, True]
    assert client.count(index=settings.name)["count"] == 1


def test_a_replaced_generation_stays_readable_for_a_while(client, settings, monkeypatch):
    monkeypatch.setattr(lifecycle, "RETIRED_GENERATION_KEPT_S", 3)
    index_world(settings, [A])
    index_world(settings, [A])
    retired_at = live_generation(client, settings).published_at
    index_world(settings, [A])
    assert time.time() - retired_at >= 3


@pytest.mark.parametrize(
    "content", ["", "name,lat,lon\n", "name,lat,lon\nNowhere,0,0\n", "name\nA\n"]
)
def test_a_file_with_no_place_is_refused(client, settings, tmp_path, content):
    (path := tmp_path / "places.csv").write_text(content)
    with pytest.raises(InputError, match=r"places\.csv"):
        build_index(settings, places=path)
    assert not take_inventory(client, settings.name).indices


def test_a_dry_run_writes_nothing_and_a_build_lists_the_rejects(client, settings, tmp_path):
    (path := tmp_path / "places.csv").write_text("Venue,lat,lon\nHere,48.1,11.5\nLost,,\n")
    options = {"places": [path], "columns": {"name": "Venue"}}

    dry = build_index(settings, dry_run=True, **options)
    assert (dry.generation, dry.places, dry.input.rejected.total()) == (None, 1, 1)
    assert not indices_of(client, settings)
    assert not list(settings.home.iterdir())

    with build_index(settings, **options).rejects_file.open(encoding="utf-8-sig") as rejects:
        assert [(row["line"], row["name"]) for row in csv.DictReader(rejects)] == [("3", "Lost")]


def test_losing_most_of_the_live_places_takes_force(client, settings):
    index_world(settings, [place(f"p{n}", north_m=50 * n) for n in range(150)])
    live = live_version(client, settings)

    assert "1 of its 150 places" in index_world(settings, [A], dry_run=True).refusal
    with pytest.raises(RefusedError, match=r"1 of its 150 places.*--force"):
        index_world(settings, [A])
    assert live_version(client, settings) == live
    assert index_world(settings, [A], force=True).places == 1


def test_streets_are_stored_counted_and_kept_by_a_reindex(client, settings, tmp_path):
    town = write_osm(tmp_path / "town.osm", grid_town(4), centre=CENTRE)
    far = place("far", north_m=9000)
    with pytest.raises(RefusedError, match="reach none of the places"):
        index_world(settings, [far], streets=town)
    assert index_world(settings, [A, B, far], streets=town).uncovered_places == 1

    assert reindex(settings, shards=2, language="german").uncovered_places == 1
    live = live_generation(client, settings)
    assert (live.shards, live.language, len(live.anchors())) == (2, "german", 3)
    assert any(live.folder("basemap").iterdir())
    assert live.centre != (far.lat, far.lon)


def test_a_further_host_needs_only_the_url_and_read_rights(client, settings, tmp_path):
    def read_only(method, path, body, forward):
        return refusal(403, "security_exception", path) if is_write(method, path) else forward(body)

    def contents(generation):
        files = (each for each in generation.root.rglob("*") if each.is_file())
        return {each.relative_to(generation.root): each.read_bytes() for each in files}

    with relayed(client, replace(settings, home=tmp_path), read_only) as host:
        fetched = []
        for places in ([A, B], [A], [B]):
            index_world(settings, places)
            with connect(host) as reader:
                fetched.append(live_generation(reader, host))
            assert contents(fetched[-1]) == contents(live_generation(client, settings)) != {}
        assert index_status(host).previous == fetched[1].id
        assert export_index(host, tmp_path / "all.csv") == {"places": 1, "reviews": 0}
    assert [each.root.exists() for each in fetched] == [False, True, True]


def test_reindex_and_every_export_keep_each_field(client, settings, tmp_path):
    starred = Review(
        id="r", place_id="detailed", text='Good, "very"\ngood', stars=5, date="2026-03-04"
    )
    places = [DETAILED, place("gone", closed=True)]
    index_world(settings, places, [starred, *reviews_of("gone", "Awful")])
    original = stored_world(client, settings)
    assert original[0] == {each.id: each for each in places}
    assert original[1]["r"] == starred

    reindex(settings, retrain=True)
    assert stored_world(client, settings) == original
    for name in ("all.geojson", "all.csv", "all.parquet"):
        assert export_index(settings, tmp_path / name) == {"places": 2, "reviews": 2}
        build_index(settings, places=tmp_path / name)
        assert stored_world(client, settings) == original


def test_synonyms_outlast_a_reindex(client, settings, tmp_path):
    (synonyms := tmp_path / "words.txt").write_text("bakery: panificio\n")
    index_world(settings, [DETAILED, A], synonyms=synonyms)
    synonyms.unlink()
    reindex(settings)
    assert client.count(index=settings.name, query={"match": {"kinds": "panificio"}})["count"] == 1


@pytest.mark.parametrize("suffix", ["", ".reviews", ".control"])
@pytest.mark.parametrize("as_alias", [False, True])
def test_a_name_that_someone_else_uses_is_refused(client, settings, suffix, as_alias):
    wanted = settings.name + suffix
    theirs = f"their-{settings.name}" if as_alias else wanted
    client.indices.create(index=theirs, aliases={wanted: {}} if as_alias else None)
    with pytest.raises(RefusedError, match="did not make"):
        index_world(settings, [A])
    assert set(client.indices.get_alias(index=f"*{settings.name}*")) == {theirs}


def test_only_our_own_indices_are_removed(client, settings):
    index_world(settings, [A])
    ours = live_generation(client, settings).places_index
    lookalike, copy = f"{settings.name}.20200101-000000-abcdef.places", f"{ours}-backup"
    client.indices.create(index=lookalike)
    meta = client.indices.get_mapping(index=ours)[ours]["mappings"]["_meta"]
    client.indices.create(index=copy, mappings={"_meta": meta})
    for _ in range(2):
        index_world(settings, [A])
    assert {ours, lookalike, copy} & indices_of(client, settings) == {lookalike, copy}


def test_a_newer_format_is_neither_read_nor_replaced(client, settings):
    index_world(settings, [A])
    newer = {"worthwalk": {"data_set": settings.name, "format": FORMAT_VERSION + 1}}
    client.indices.put_mapping(index=settings.name, meta=newer)
    for attempt in (lambda: live_generation(client, settings), lambda: index_world(settings, [B])):
        with pytest.raises(EngineError, match=r"from a newer Worthwalk"):
            attempt()


@pytest.mark.parametrize("operation", [reindex, rollback_index, index_status])
def test_a_mistyped_name_leaves_nothing_behind(client, settings, operation):
    with pytest.raises(EngineError, match="no data set named"):
        operation(settings)
    assert not indices_of(client, settings)
