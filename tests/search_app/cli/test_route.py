import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from search_app.cli.main import worthwalk
from tests.support.streets import at, way, write_osm


@pytest.fixture
def streets(tmp_path):
    ways = [way((0, 0), (300, 0), name="High Street"), way((300, 0), (300, 400), name="Mill Lane")]
    return write_osm(tmp_path / "town.osm", ways)


def run(*options):
    start = ["--from-lat", at(0, -20).lat, "--from-lon", at(0, -20).lon]
    return CliRunner().invoke(worthwalk, map(str, ["route", *start, *options]))


def test_directions_on_a_file(streets):
    options = ["--streets", streets, "--to-lat", at(300, 400).lat, "--to-lon", at(300, 400).lon]
    assert run(*options).stdout.splitlines() == [
        "Route: 700 m, 8 min",
        "    300 m  Head east on High Street",
        "    400 m  Turn left onto Mill Lane",
        "           Arrive at your destination",
        "The start lies 20 m from this route.",
    ]
    [feature] = json.loads(run(*options, "--json", "--mode", "bike").stdout)["features"]
    assert feature["properties"]["duration_s"] == pytest.approx(168, abs=0.2)
    assert len(ElementTree.fromstring(run(*options, "--gpx").stdout).findall(".//{*}trkpt")) == 3
    assert run(*options, "--gpx", "--json").exit_code == 2


def test_directions_to_a_place_of_a_data_set(streets, settings):
    from indexer import build_index
    from tests.support.routing import place_at

    build_index(settings, places=[[place_at(300, 100)]], streets=[streets])
    where = ["--name", settings.name, "--home", settings.home, "--es-url", settings.es_url]
    assert run("--to-place", "300,100", *where).stdout.startswith("Route: 400 m")
