import pytest
from elasticsearch.helpers import bulk

from indexer.engine import engine_errors
from indexer.errors import EngineError


def test_a_read_only_index_is_named_as_the_cause(client, settings):
    client.indices.create(index=settings.name, settings={"index.blocks.write": True})
    with pytest.raises(EngineError, match="read-only"), engine_errors():
        bulk(client, [{"_index": settings.name, "name": "Juniper"}])


def test_a_full_disk_is_named_as_the_cause(client, settings):
    # The block that the engine sets itself when the disk passes its last watermark.
    client.indices.create(
        index=settings.name, settings={"index.blocks.read_only_allow_delete": True}
    )
    with pytest.raises(EngineError, match="disk of the engine is full"), engine_errors():
        client.options(max_retries=0).index(index=settings.name, document={})


def test_a_failed_search_gives_the_innermost_reason(client, settings):
    client.index(index=settings.name, document={"slot": 1}, refresh=True)

    @engine_errors()
    def search():
        client.search(index=settings.name, query={"term": {"slot": "first"}})

    with pytest.raises(EngineError, match=r'status 400 \(For input string: "first"\)\.$'):
        search()
