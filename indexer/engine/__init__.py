"""The Elasticsearch client, and the embedded server that stands in when no cluster is named."""

from indexer.engine.client import EngineInfo, connect, engine_info
from indexer.engine.failures import engine_errors
from indexer.engine.revival import Revival

__all__ = ["EngineInfo", "Revival", "connect", "engine_errors", "engine_info"]
