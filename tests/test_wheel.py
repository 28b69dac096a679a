"""The wheel, installed away from the checkout, as its users get it."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.specification.plugin import STARTUP
from tests.support.commands import environment_for

CHECKOUT = Path(__file__).parents[1]
PACKAGES = ("es_mappings", "indexer", "painless_scripts", "search_app")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", target, CHECKOUT], check=True)
    return target


def files_under(root):
    return {
        path.relative_to(root)
        for package in PACKAGES
        for path in (root / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


def test_it_holds_every_file_and_the_map_library(installed):
    assert files_under(installed) == files_under(CHECKOUT)
    assert (installed / "search_app/web/static/vendor/maplibre-gl.mjs").exists()


def test_it_indexes_and_searches(installed, settings, tmp_path):
    # With -S no .pth file is read, so the editable install cannot supply what the wheel lacks.
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib"), str(STARTUP)])
    # Nor is the recorder of requests started, so this does it.
    run = "import runpy, sitecustomize, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')"

    def worthwalk(*arguments):
        return subprocess.check_output(
            [sys.executable, "-S", "-P", "-c", run, installed / "bin" / "worthwalk", *arguments],
            env=environment_for(settings) | {"PYTHONPATH": path},
            cwd=tmp_path,
        )

    (tmp_path / "places.csv").write_text("name,lat,lon\nJuniper Pizza,48.137,11.575\n")
    worthwalk("index", "--places", "places.csv")
    answer = worthwalk("search", "pizza", "--lat", "48.138", "--lon", "11.575", "--json")
    [feature] = json.loads(answer)["features"]
    assert feature["properties"]["name"] == "Juniper Pizza"
