import pytest

from indexer.generations import lifecycle
from indexer.writing import catch_up


@pytest.fixture(autouse=True)
def no_servers_to_wait_for(monkeypatch):
    monkeypatch.setattr(lifecycle, "RETIRED_GENERATION_KEPT_S", 0)
    monkeypatch.setattr(catch_up, "SERVERS_NOTICE_S", 0)
