import pytest

from indexer import build_index
from search_app import Worthwalk
from tests.conftest import fresh_data_set
from tests.support.addresses import write_two_towns


@pytest.fixture(scope="session")
def two_towns(client, engine_url, tmp_path_factory):
    path = write_two_towns(tmp_path_factory.mktemp("map") / "map.osm")
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        build_index(settings, places=path, streets=path)
        with Worthwalk(settings) as worthwalk:
            yield worthwalk
