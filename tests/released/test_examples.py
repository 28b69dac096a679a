"""Every Python example runs: those in today's manual, and those that a release's manual showed."""

import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

import indexer
from indexer.records import Place, Position
from search_app import Worthwalk
from tests.released.archives import ARCHIVES
from tests.support.commands import environment_for
from tests.support.opinions import opinions
from tests.support.streets import at, grid_town, write_osm

PAGES = [*ARCHIVES.glob("*.examples.txt"), Path("README.md"), *sorted(Path("docs").glob("*.md"))]
# An example that has not changed since a release runs once, under the name of today's page.
EXAMPLES = {
    textwrap.dedent(code): f"{page.name}-{number}"
    for page in PAGES
    for number, code in enumerate(
        re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8")), 1
    )
}
MUNICH = Position(48.137, 11.575)


@pytest.fixture
def assumed(settings, tmp_path, monkeypatch):
    """The variables that examples take for granted, in a folder with the files that they name."""
    for name, value in environment_for(settings).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    write_osm(tmp_path / "city.osm.pbf", grid_town(8), centre=MUNICH)
    Path("qrels.txt").write_text("1 0 a 1\n1 0 b 0\n")
    Path("ours.txt").write_text("1 Q0 a 1 2.0 ours\n1 Q0 b 2 1.0 ours\n")
    rows = [
        {"id": f"osm-n10{n}", "name": f"Pizza {n}", **at(100 * n, 205, MUNICH)._asdict()}
        for n in range(1, 6)
    ]
    texts, labels = opinions(40)
    return {
        "Worthwalk": Worthwalk,
        "places": [Place(**row) for row in rows],
        "frame": pd.DataFrame(rows),
        "texts": texts,
        "labels": labels,
        "transactions": [text.split() for text in texts],
        "classes": labels,
    }


@pytest.mark.parametrize("code", EXAMPLES, ids=EXAMPLES.values())
def test_the_example_runs(code, assumed, settings, capsys):
    if re.search("Worthwalk|Settings", code) and "build_index" not in code:
        indexer.build_index(settings, places=assumed["places"], streets="city.osm.pbf")
    exec(compile(code, EXAMPLES[code], "exec"), assumed)
    if '"Forno"' in code:
        assert capsys.readouterr().out == "Forno 222 positive\n"


def test_no_example_is_missed_for_the_way_it_is_fenced():
    fences = {
        each
        for page in PAGES
        for each in re.findall(r"(?i)(?:```|~~~) *py.*", page.read_text("utf-8"))
    }
    assert fences == {"```python"}
