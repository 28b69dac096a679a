"""Browsers and sites. By default a test runs in Chromium, on a phone and on a desktop."""

from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import launch_chromium, launch_firefox
from benchmarks.harness import serving
from tests.conftest import fresh_data_set
from tests.support.town import index_town
from tests.support.visits import DESKTOP, UPRIGHT, Visit


# Not for the session: Playwright's event loop would be in the way of other tests' own.
@pytest.fixture(scope="package")
def browsers():
    """Gives a browser by its name, and starts it the first time."""
    launchers = {"chromium": launch_chromium, "firefox": launch_firefox}
    with sync_playwright() as playwright, ExitStack() as running:
        yield cache(lambda name: running.enter_context(launchers[name](playwright)))


@pytest.fixture(scope="session")
def town(client, engine_url, tmp_path_factory):
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        index_town(settings, tmp_path_factory.mktemp("streets"))
        yield settings


@pytest.fixture(scope="session")
def site(town):
    with serving(town) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def browser(browsers, browser_name):
    return browsers(browser_name)


@pytest.fixture(params=[UPRIGHT, DESKTOP])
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
