"""Every name that a release's manual or --help offered is still there."""

import inspect
import json
import pkgutil
from contextlib import suppress

import pytest

from search_app import Worthwalk
from search_app.cli.main import worthwalk as command_line
from search_app.web.app import create_app
from tests.released.archives import ARCHIVES


def listed(release, *kinds):
    text = (ARCHIVES / f"{release.commit}.names.txt").read_text("utf-8")
    lines = [line.split() for line in text.splitlines() if line.startswith(kinds)]
    assert lines
    return lines


def keywords_of(function):
    if hasattr(function, "model_fields"):
        return set(function.model_fields)
    parameters = inspect.signature(function).parameters.values()
    return {each.name for each in parameters if each.kind is not each.POSITIONAL_ONLY}


def test_python_names_and_their_keywords(release):
    lost = []
    for _, name, *keywords in listed(release, "python"):
        named = pkgutil.resolve_name(name)
        lost += [f"{name}({each}=)" for each in keywords if each not in keywords_of(named)]
    assert lost == []


def test_commands_and_their_options(release):
    lost = []
    for _, path, *options in listed(release, "command"):
        command = command_line
        context = command.make_context("worthwalk", [], resilient_parsing=True)
        for name in path.split("/")[1:]:
            command = command.get_command(context, name)
            assert command is not None, path
        offered = {
            o for each in command.get_params(context) for o in each.opts + each.secondary_opts
        }
        lost += [f"{path} {each}" for each in options if each not in offered]
    assert lost == []


def decoded(text):
    with suppress(ValueError):
        return json.loads(text)
    return text


@pytest.fixture
def worthwalk(restored):
    with Worthwalk(restored) as worthwalk:
        yield worthwalk


def test_requests_over_http_and_in_python(release, worthwalk):
    http = create_app(worthwalk).test_client()
    for verb, path, method, *pairs in listed(release, "GET", "POST"):
        texts = dict(pair.split("=", 1) for pair in pairs)
        values = {name: decoded(text) for name, text in texts.items()}
        if verb == "POST":
            response = http.post(path, json=values)
        else:
            query = {name: text for name, text in texts.items() if f"{{{name}}}" not in path}
            response = http.get(path.format(**texts), query_string=query)
        assert response.status_code == 200, (path, response.text)
        if method != "-":
            call = getattr(worthwalk, method)
            answer = call(values) if method == "trec" else call(**values)
            if response.is_json:
                assert answer.keys() == response.json.keys(), path
            else:
                assert answer == response.text
