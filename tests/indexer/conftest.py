import pytest

from indexer.generations import lifecycle
from indexer.writing import catch_up
from tests.support.catalogs import write


@pytest.fixture
def file(tmp_path):
    return lambda text: write(tmp_path, f"{len(list(tmp_path.iterdir()))}.csv", text)


@pytest.fixture(autouse=True)
def no_servers_to_wait_for(monkeypatch):
    monkeypatch.setattr(lifecycle, "RETIRED_GENERATION_KEPT_S", 0)
    monkeypatch.setattr(catch_up, "SERVERS_NOTICE_S", 0)
