"""The manual against the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from search_app.cli.main import COMMANDS, worthwalk
from search_app.queries import SearchQuery
from search_app.ranking.weights import Weights
from search_app.web.endpoints import ENDPOINTS

PAGES = {path: path.read_text("utf-8") for path in (Path("README.md"), *Path("docs").glob("*.md"))}


def page(name):
    return PAGES[Path(f"docs/{name}.md")]


def leaves(command, path=()):
    if not hasattr(command, "list_commands"):
        return [(path, command)]
    named = [(name, command.get_command(None, name)) for name in command.list_commands(None)]
    return [leaf for name, each in named for leaf in leaves(each, (*path, name))]


def test_every_command_is_in_the_manual_and_has_an_example():
    manual = "".join(PAGES.values())
    assert [name for name in COMMANDS if not re.search(f"(worthwalk |`){name}", manual)] == []
    assert [
        path for path, each in leaves(worthwalk) if f"worthwalk {path[0]}" not in each.help
    ] == []


def test_every_endpoint_and_search_parameter_is_in_the_manual():
    paths = [each.path.replace("{id}", "ID") for each in ENDPOINTS]
    names = [*paths, *(f"`{name}" for name in SearchQuery.model_fields)]
    assert [name for name in names if name not in page("http-api")] == []


def test_the_manual_gives_each_weight_with_its_default():
    table = page("ranking").partition("### Weights")[2].partition("\n## ")[0]
    rows = dict(re.findall(r"`(\w+)` ([\d.]+)", table))
    assert {name: float(value) for name, value in rows.items()} == Weights().model_dump()


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", [*PAGES, Path("CHANGELOG.md")], ids=str)
def test_links_lead_somewhere(path):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', path.read_text("utf-8"))
    for name, anchor in links:
        target = path.parent / (name or path.name)
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from search_app.cli.main import worthwalk;"
        "worthwalk(['--help'], standalone_mode=False);"
        "print(sorted({'numpy', 'elasticsearch', 'pydantic', 'flask', 'rich'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]"
