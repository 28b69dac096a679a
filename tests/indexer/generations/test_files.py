import random

import pytest

from indexer import update_index
from indexer.errors import EngineError
from indexer.generations import bundles, live_generation
from indexer.generations.bulk import bulk_writer
from tests.support.worlds import index_world, place


def test_a_folder_of_several_chunks_comes_back_whole_or_not_at_all(client, settings, tmp_path):
    content = random.Random(0).randbytes(2 * bundles.CHUNK_BYTES + 5)
    (folder := tmp_path / "part" / "deep").mkdir(parents=True)
    (folder / "array").write_bytes(content)
    client.indices.create(index=settings.name, mappings={"dynamic": False})
    with bulk_writer(client) as writer:
        bundle = bundles.upload(writer, settings.name, folder.parent)

    bundles.download(client, settings.name, bundle, tmp_path / "one")
    assert (tmp_path / "one" / bundle.key / "deep" / "array").read_bytes() == content

    client.index(index=settings.name, id=bundles.chunk_ids(bundle)[1], document={"base64": "AAAA"})
    with pytest.raises(EngineError, match="missing or damaged"):
        bundles.download(client, settings.name, bundle, tmp_path / "two")
    assert not list((tmp_path / "two").iterdir())


def test_files_that_an_update_replaced_go_at_once(client, settings):
    index_world(settings, [place("a")])
    old = live_generation(client, settings).folder("slots")
    update_index(settings, places=[place("b", north_m=50)])
    assert len(live_generation(client, settings).positions()) == 2
    assert not old.exists()
