"""Every journey runs at a phone's width and a desktop's, against `worthwalk serve`."""

import pytest

from benchmarks.browser import chromium
from benchmarks.harness import serving
from tests.conftest import fresh_data_set
from tests.support.town import index_town
from tests.support.visits import Visit


# Not for the session: Playwright's event loop would be in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def town(client, engine_url, tmp_path_factory):
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        index_town(settings, tmp_path_factory.mktemp("streets"))
        yield settings


@pytest.fixture(scope="session")
def site(town):
    with serving(town) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(params=[390, 1440])
def new_visit(request, browser, site):
    """Each visit fails its test if it logged an error or reached another host."""
    visits = []

    def begin(site=site, **options):
        visits.append(Visit(browser, site, request.param, **options))
        return visits[-1]

    yield begin
    for each in visits:
        each.finish()


@pytest.fixture
def visit(new_visit):
    return new_visit()
