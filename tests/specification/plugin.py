"""Fails a test that sent the engine a request outside Elasticsearch's specification.

The requests of its fixtures, and of the Python processes that it starts, count too.
"""

import os
import tempfile
from pathlib import Path

import elastic_transport
import orjson
import pytest

from tests.specification.requests import violations
from tests.specification.startup.sitecustomize import record

STARTUP = Path(__file__).with_name("startup")
REQUESTS = pytest.StashKey()
SHOWN_VIOLATIONS = 6


def pytest_configure(config):
    requests = config.stash[REQUESTS] = tempfile.NamedTemporaryFile(prefix="requests-")  # noqa: SIM115
    config.add_cleanup(requests.close)
    os.environ["ENGINE_REQUESTS"] = requests.name
    inherited = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join([str(STARTUP), *inherited])
    record(elastic_transport)


def new_violations(config):
    """Those of the requests that were noted since the last call."""
    requests, found = config.stash[REQUESTS], []
    for line in requests:
        if not line.endswith(b"\n"):
            # A server that outlives the test is still writing it.
            requests.seek(-len(line), os.SEEK_CUR)
            break
        found += violations(*orjson.loads(line))
    return list(dict.fromkeys(found))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    result = yield
    found = new_violations(item.config)
    if found and not item.get_closest_marker("outside_specification"):
        pytest.fail("\n".join(found[:SHOWN_VIOLATIONS]), pytrace=False)
    return result
