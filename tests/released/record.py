"""Makes data/COMMIT.tar.xz with a release's own code. Run it once for each release, never again.

WORTHWALK_ES_URL=... PYTHONPATH=CHECKOUT:. python -P -m tests.released.record
"""

import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import indexer
from indexer.engine import connect
from tests.released.archives import RECORDED_NAME, Release, pack, requests_sent
from tests.released.facts import facts_of, labels_by
from tests.released.scenarios import SCENARIOS
from tests.released.town import operate, write_inputs
from tests.support.commands import run_worthwalk


@contextmanager
def empty_data_set():
    with tempfile.TemporaryDirectory() as home:
        settings = indexer.Settings.from_environment(name=RECORDED_NAME, home=home)
        with connect(settings) as client:
            try:
                yield client, settings
            finally:
                for index in client.indices.get_alias(index=f"{RECORDED_NAME}.*"):
                    client.indices.delete(index=index)


def lasting(requests):
    """Those that leave something behind. Locks are released, and scripts are stored alike twice."""
    kept = []
    for request in requests:
        method, target, _ = request
        writes = method in ("PUT", "DELETE") or target.startswith(("/_bulk", "/_aliases"))
        passing = "/_doc/lock" in target or target.startswith("/_search")
        if writes and not passing and not (target.startswith("/_scripts") and request in kept):
            kept.append(request)
    return kept


def record(release):
    release.inputs.mkdir()
    release.outputs.mkdir()
    write_inputs(release.inputs)
    with empty_data_set() as (_, settings):
        with requests_sent() as sent:
            operate(settings, release.inputs)
        (release.folder / "requests.json").write_text(json.dumps(lasting(sent)))
        shutil.copytree(settings.home / "data-sets" / settings.name, release.folder / "home")
        facts = {"stored": facts_of(settings), "labels": {}}
        for ending in ("geojson", "jsonl", "csv", "parquet"):
            indexer.export_index(settings, release.outputs / f"export.{ending}")
        for method in ("mdl", "paper"):
            model = release.outputs / f"{method}.json"
            options = (release.inputs / "labelled.csv", "--method", method, "--output", model)
            run_worthwalk(settings, "sentiment", "train", *options).check_returncode()
            facts["labels"][method] = labels_by(settings, model)
    for name, scenario in SCENARIOS.items():
        with empty_data_set() as (client, settings):
            release.restore(client, settings)
            assert facts_of(settings) == facts["stored"], "The replay differs from the original."
            scenario(settings, release.inputs)
            facts[name] = facts_of(settings)
    (release.folder / "facts.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    checkout = Path(indexer.__file__).parent
    commit = subprocess.check_output(["git", "log", "-1", "--format=%h"], cwd=checkout, text=True)
    with tempfile.TemporaryDirectory() as folder:
        record(Release(commit.strip(), Path(folder)))
        pack(commit.strip(), Path(folder))
