"""The real engine, and a data set of its own for each test.

With WORTHWALK_ES_URL (and its credentials) set, the tests run on that cluster. Otherwise one
embedded engine serves the whole session.
"""

import os
import uuid
from contextlib import contextmanager
from dataclasses import replace

import hypothesis
import pytest

from indexer.engine import connect
from indexer.settings import Settings

pytest_plugins = ["tests.specification.plugin"]

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Lets `-m "not engine"` choose the tests that need no engine."""
    for item in items:
        if {"engine_url", "engine"} & {*item.fixturenames}:
            item.add_marker("engine")


@pytest.fixture(scope="session", autouse=True)
def away_from_real_data(tmp_path_factory):
    """A test that forgets its `settings` still cannot touch the developer's own data."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORTHWALK_HOME", str(tmp_path_factory.mktemp("default-home")))
        patch.setenv("WORTHWALK_NAME", unique_name())
        # Storing the model takes two seconds, so only the tests of meaning ask for it.
        patch.setenv("WORTHWALK_SENTENCE_MODEL", "none")
        yield


@pytest.fixture(scope="session")
def engine_url(tmp_path_factory):
    if url := os.environ.get("WORTHWALK_ES_URL"):
        yield url
        return
    from indexer.engine.embedded import EmbeddedEngine

    engine = EmbeddedEngine(Settings.from_environment(home=tmp_path_factory.mktemp("engine")))
    try:
        yield engine.start().secret_url
    finally:
        engine.stop()


@pytest.fixture(scope="session")
def client(engine_url):
    with connect(Settings.from_environment(es_url=engine_url)) as client:
        yield client


def unique_name():
    return f"test-{uuid.uuid4().hex[:12]}"


@contextmanager
def fresh_data_set(client, engine_url, home):
    settings = replace(Settings.from_environment(es_url=engine_url), name=unique_name(), home=home)
    try:
        yield settings
    finally:
        # Elasticsearch refuses to delete by wildcard.
        for index in client.indices.get_alias(index=f"*{settings.name}*", expand_wildcards="all"):
            client.indices.delete(index=index, ignore_unavailable=True)


@pytest.fixture
def settings(client, engine_url, tmp_path_factory):
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        yield settings


@pytest.fixture(scope="module")
def module_settings(client, engine_url, tmp_path_factory):
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        yield settings
