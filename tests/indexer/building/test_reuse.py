"""A build that takes bundles over must store what one from nothing does."""

import os
from dataclasses import replace

import pytest

from indexer import delete_from_index, update_index
from indexer.building.reuse import Reuse
from indexer.generations import live_generation, origins
from indexer.generations.bundles import chunk_ids
from indexer.generations.stored import StoredCatalog
from indexer.meaning.encoder import Encoder
from indexer.progress import silent
from indexer.writing.session import Session
from tests.support.meaning import with_model
from tests.support.stored_bytes import holding
from tests.support.streets import grid_town, write_osm
from tests.support.worlds import CENTRE, index_world, place, reviews_of

PLACES = [place("inn", north_m=100), place("bar", east_m=200)]
REVIEWS = reviews_of("inn", "Zorblatt poured the ale", "A fine terrace")
OF_THE_MAP = ("addresses", "basemap", "streets")


@pytest.fixture
def town(tmp_path):
    kiosk = {(50, 10): {"amenity": "cafe", "name": "Kiosk", "addr:housenumber": "3"}}
    return write_osm(tmp_path / "town.osm", grid_town(4), nodes=kiosk, centre=CENTRE)


def contents(client, settings):
    live = live_generation(client, settings)
    stored = StoredCatalog(client, settings.name, live)
    files = {part: bundle.fingerprint for part, bundle in live.bundles.items()}
    return files, stored.place_documents(), list(stored.review_documents_of(["inn", "bar"]))


def test_a_build_with_reuse_stores_what_one_without_does(client, settings, town, monkeypatch):
    settings, embedded, embed = with_model(settings), [], Encoder.vectors
    assert index_world(settings, [PLACES, town], REVIEWS, town).reused == ()
    update_index(settings, reviews=reviews_of("bar", "A violinist played"))
    delete_from_index(settings, reviews=["inn-0"])
    reviews = [*REVIEWS, replace(REVIEWS[1], id="new", text="Generous portions")]
    monkeypatch.setattr(Encoder, "vectors", lambda *a: embedded.extend(a[1]) or embed(*a))

    summary = index_world(settings, [PLACES, town], reviews, town)
    assert set(summary.reused) == {*OF_THE_MAP, "review_words", "sentence_model"}
    assert sorted(embedded) == ["generous", "portions"]
    assert holding(client, settings, "zorblatt") == []
    with_reuse = contents(client, settings)

    monkeypatch.setattr(origins, "code_digest", lambda: "that of another release")
    assert index_world(settings, [PLACES, town], reviews, town).reused == ()
    assert contents(client, settings) == with_reuse


def test_only_whole_bundles_of_the_same_files_are_taken(client, settings, town, tmp_path):
    index_world(settings, PLACES, streets=town)
    live, whole = live_generation(client, settings), contents(client, settings)
    for part in ("streets", "basemap"):
        max(live.folder(part).iterdir(), key=os.path.getsize).write_bytes(b"damaged")
    chunk = chunk_ids(live.bundles["streets"])[0]
    client.index(index=live.index("files"), id=chunk, document={"base64": "AAAA"})
    moved = town.rename(tmp_path / "moved.osm")
    assert index_world(settings, PLACES, streets=moved).reused == ("addresses", "basemap")
    assert contents(client, settings) == whole

    other = write_osm(tmp_path / "other.osm", grid_town(2), centre=CENTRE)
    assert index_world(settings, [PLACES, other], streets=moved).reused == ("streets",)

    before = moved.stat()
    moved.write_text(moved.read_text().replace("Street 1", "Street X"))
    os.utime(moved, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert index_world(settings, [PLACES, other], streets=moved).reused == ()


def test_a_file_that_changes_during_a_build_is_the_origin_of_nothing(client, settings, town):
    reuse = Reuse(Session(client, settings, silent), None, town.parent)
    reuse.take("streets", [town])
    assert reuse.origin("streets")
    write_osm(town, grid_town(3))
    assert not reuse.origin("streets")
