"""A parameter that is written once, in its model, reaches Python, type checkers and commands."""

import inspect
import re
import subprocess
import sys

import click
import pytest

from indexer.errors import InputError
from indexer.settings import Settings
from search_app import Worthwalk
from search_app.cli.main import COMMANDS, worthwalk
from search_app.parameters import parse
from search_app.suggestions.requests import SuggestRequest
from search_app.web.endpoints import ENDPOINTS

MODELS = {each.call.__name__: each.question for each in ENDPOINTS}

PROGRAM = """
from datetime import datetime
from pathlib import Path

import indexer
import search_app

settings = indexer.Settings.from_environment()
indexer.build_index(settings, places="a.csv", reviews=[Path("b.csv")], synonyms="words.txt")
w = search_app.Worthwalk(settings)
w.search(lat=1, lon=2)["features"][0]["properties"]["name"].upper()
w.search("pizza", lat=1, lon=2, category="bar", open_at="2030-05-17T19:30", algorithm="yen")
w.search(q="pizza", lat=1, lon=2, category=["bar", "pub"], open_at=datetime.now())
w.suggest(lat=1, lon=2)
w.suggest(like=["a"], tags="seafood", lat=1, lon=2, duration="night out")
w.autocomplete("pi", kind="place")
w.place("a", limit=3)
w.compare("pizza", lat=1, lon=2)
w.route(from_lat=1, from_lon=2, to_place="a")
w.reach(lat=1, lon=2)
w.sentiment_map()
w.search("pizza", lat=1, lon=2, radious_m=5)  # wrong
w.search("pizza", lat=1, lon=2, mode="fly")  # wrong
w.reach(lat=1)  # wrong
w.search("pizza", lat=1, lon=2, open_at=5)  # wrong
w.suggest(lat=1, lon=2, like=[1])  # wrong
w.autocomplete("pi", kind=["planet"])  # wrong
w.reach(lat=1, lon=2)["featurs"]  # wrong
indexer.build_index(settings, places=5)  # wrong
indexer.bild_index(settings)  # wrong
search_app.Worthwak()  # wrong
"""


def test_mypy_refuses_the_wrong_lines_of_a_program_and_no_others(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", tmp_path / "program.py"]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    refused = {int(number) for number in re.findall(r"program\.py:(\d+): error", report)}
    wrong = {at for at, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert refused == wrong, report


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"trec"}))
def test_a_method_shows_every_parameter_of_its_model(name):
    assert inspect.signature(getattr(Worthwalk, name)).parameters.keys() >= {
        *MODELS[name].model_fields
    }


def test_a_method_shows_types_and_defaults_and_checks_its_input(tmp_path):
    search = Worthwalk(Settings(home=tmp_path)).search
    signature = inspect.signature(search)
    assert str(signature).startswith("(q: str = '', *, lat: ")
    latitude = signature.parameters["lat"]
    assert (latitude.annotation, latitude.default) == (float | None, None)
    with pytest.raises(InputError, match="did you mean radius_m"):
        search("pizza", lat=1, lon=2, radious_m=5)
    with pytest.raises(TypeError, match="by name"):
        search("pizza", 1, 2)
    with pytest.raises(TypeError, match="multiple values"):
        search("pizza", q="pasta", lat=1, lon=2)


# These three commands only share a name with an endpoint.
@pytest.mark.parametrize(
    "name", sorted(MODELS.keys() & COMMANDS.keys() - {"compare", "status", "trec"})
)
def test_a_command_takes_every_parameter_of_its_model(name):
    command = worthwalk.get_command(None, name)
    taken = {each.name for each in command.get_params(click.Context(command))}
    assert MODELS[name].model_fields.keys() - taken == set()


def test_other_spellings_of_options_and_choices_mean_the_same():
    typed = "--lat 1 --lon 2 --radius 50 --tag a b --tags c"
    typed += " --duration night-out --season Fall --model SMO"
    given = worthwalk.get_command(None, "suggest").make_context("suggest", typed.split()).params
    request = parse(SuggestRequest, {name: given[name] for name in SuggestRequest.model_fields})
    assert request.model_dump(exclude_defaults=True) == {
        "lat": 1,
        "lon": 2,
        "radius_m": 50,
        "tags": ("a", "b", "c"),
        "duration": "night out",
        "season": "autumn",
        "model": "smo",
    }
