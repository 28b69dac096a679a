import json

import pytest

from tests.support.commands import run_worthwalk
from tests.support.streets import grid_town, write_osm
from tests.support.worlds import CENTRE, index_world, place, reviews_of


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    """For `pizza`, the order of the paper's scores is the reverse of the order of distance."""
    places = [
        place("near", "Juniper", north_m=100, east_m=50),
        place("far", "Pizza", north_m=300, east_m=250),
    ]
    reviews = reviews_of("near", "We had soup and bread, and saw a pizza at the next table.")
    streets = write_osm(tmp_path_factory.mktemp("town") / "town.osm", grid_town(5), centre=CENTRE)
    index_world(module_settings, places, reviews, streets)
    return module_settings


@pytest.fixture
def compare(town, tmp_path):
    def run(rows, *arguments):
        (tmp_path / "queries.csv").write_text(f"query,lat,lon\n{rows}")
        start = ("--lat", CENTRE[0], "--lon", CENTRE[1])
        return run_worthwalk(
            town, "compare", "--queries", tmp_path / "queries.csv", *start, *arguments
        )

    return run


def test_algorithms_agree_and_rankers_differ(compare, tmp_path):
    sides = ("dijkstra", "astar", "yen", "distance")
    done = compare("pizza\nxylophone\n", *sides, "--json", "--plot", tmp_path / "plot.png")
    pairs = json.loads(done.stdout)["pairs"]
    assert len(pairs) == 6
    for pair in pairs:
        same = {"overlap": 1, "F": 1, "G": 1, "M": 1}
        reverse = {"overlap": 1, "F": 0, "G": pytest.approx(2 / 3), "M": pytest.approx(0.4)}
        assert pair["per_query"] == [reverse if pair["second"] == "distance" else same, None]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_table_names_the_pair_and_what_it_left_out(compare):
    lines = compare("pizza\nxylophone\n", "paper", "distance").stdout.splitlines()
    assert " ".join(lines[1].split()) == "paper and distance 1 1.0000 0.0000 0.6667 0.4000"
    assert "left out" in lines[-1]


def test_a_query_outside_the_data_is_named_by_its_line(compare):
    done = compare("pizza\nsoup,10,10\n", "paper", "distance")
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Query 'soup' on line 3")


def test_evaluate_prints_the_same_figures_as_a_table_and_as_json(settings, tmp_path):
    (tmp_path / "qrels").write_text("1 0 a 1\n2 0 a 1\n")
    (tmp_path / "run").write_text("1 Q0 b 1 2 r\n1 Q0 a 2 1 r\n")
    command = ("evaluate", "--qrels", tmp_path / "qrels", "--run", tmp_path / "run")
    table = run_worthwalk(settings, *command)
    figures = json.loads(run_worthwalk(settings, *command, "--json").stdout)
    assert (figures["P@5"], figures["MRR"], figures["unanswered"]) == (0.1, 0.25, 1)
    assert "0.1000 ± 0.100  0.2500 ± 0.250" in table.stdout
    assert "lacks 1 of the judged queries" in table.stderr
