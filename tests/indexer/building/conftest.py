import pytest

from indexer.building import catching_up
from indexer.generations import lifecycle


@pytest.fixture(autouse=True)
def no_servers_to_wait_for(monkeypatch):
    monkeypatch.setattr(lifecycle, "RETIRED_GENERATION_KEPT_S", 0)
    monkeypatch.setattr(catching_up, "SERVERS_NOTICE_S", 0)
