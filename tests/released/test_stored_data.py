"""What a release stored opens whole, and behaves as it did for that release."""

import copy
import json
import re

import pytest

import indexer
from indexer.engine import connect, schema
from indexer.generations.secret import read_pseudonyms
from search_app.dataset import clauses
from tests.released.facts import catalog_of, facts_of, labels_by
from tests.released.scenarios import SCENARIOS
from tests.released.town import BLAME, PRAISE

# A better ranker may find more for these, but must not find less, nor what was taken down.
OPEN_ENDED = ("tuned", "autocomplete")


def keyed(settings, facts):
    """The release's facts, with derived review ids as this data set's secret keys them."""
    with connect(settings) as client:
        pseudonyms = read_pseudonyms(client, settings.name)
    text = re.sub(r"rv-[0-9a-f]{16}", lambda id: pseudonyms.review_id(id[0]), json.dumps(facts))
    facts = json.loads(text)
    # A reviewer is known by the least id among their reviews, which may be another one now.
    reviews = sorted(
        each for place in facts["export"].values() for each in place["reviews"].items()
    )
    least = {review["reviewer"]: id for id, review in reversed(reviews) if review["reviewer"]}
    for _, review in reviews:
        review["reviewer"] = least.get(review["reviewer"])
    return facts


def with_todays_streets(facts):
    """Streets that are built anew hold bikes to the town's banned turn, as they do cars."""
    facts = copy.deepcopy(facts)
    facts["searches"][str({"mode": "bike"})]["kettle"] = [250, 60]
    facts["routes"]["bike"] = [250, 60, facts["routes"]["drive"][2]]
    return facts


def assert_holds(settings, expected):
    facts = facts_of(settings)
    expected = keyed(settings, expected)
    for place in (*facts["places"].values(), *expected["places"].values()):
        # The release also made a remark of a bare verdict, such as "It was florpish".
        if not any(each["text"] in (PRAISE[0], BLAME[0]) for each in place["reviews"]):
            del place["has_remarks"]
    # The release also suggested errands.
    (pharmacy,) = (id for id, each in expected["export"].items() if "Pharmacy" in str(each))
    del expected["suggestions"]["default"]["distances_m"][pharmacy]
    deleted = {id for _, id, _ in expected["journal"].values() if id not in expected["export"]}
    for topic, answers in expected.items():
        for question, answer in answers.items():
            given = facts[topic].get(question)
            if topic in OPEN_ENDED:
                given = {key: value for key, value in given.items() if key in {*answer, *deleted}}
            assert given == answer, f"{topic}: {question}"
        assert facts[topic].keys() == answers.keys(), topic
    assert indexer.diagnose(settings) == []


@pytest.fixture
def unseen_scripts(client, settings, monkeypatch):
    """Other tests store today's scripts in this cluster, but an operator's has only the old."""
    for module in (schema, clauses):
        monkeypatch.setattr(module, "script_id", lambda name: f"{settings.name}-{name}")
    monkeypatch.setattr(schema, "_templates", dict)
    yield
    for id in schema.stored_script_ids():
        client.delete_script(id=id)


@pytest.mark.parametrize("local_files", [True, False], ids=["same host", "fresh host"])
def test_it_answers_as_it_did(release, client, settings, local_files, unseen_scripts):
    release.restore(client, settings, local_files=local_files)
    assert_holds(settings, release.facts["stored"])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_writing_to_it_keeps_ids_pins_and_take_downs(release, restored, scenario):
    SCENARIOS[scenario](restored, release.inputs)
    facts = release.facts[scenario]
    is_built = scenario == "build"
    assert_holds(restored, with_todays_streets(facts) if is_built else facts)


def test_todays_build_rolls_back_to_the_releases(release, restored):
    SCENARIOS["build"](restored, release.inputs)
    SCENARIOS["change"](restored, release.inputs)
    indexer.rollback_index(restored)
    assert_holds(restored, release.facts["change"])


@pytest.mark.parametrize("ending", ["geojson", "jsonl", "csv", "parquet"])
def test_its_exports_import_whole(release, settings, ending):
    indexer.build_index(settings, places=release.outputs / f"export.{ending}")
    assert catalog_of(settings) == keyed(settings, release.facts["stored"])["export"]


@pytest.mark.parametrize("method", ["mdl", "paper"])
def test_its_sentiment_models_label_as_they_did(release, method):
    labels = labels_by(indexer.Settings.from_environment(), release.outputs / f"{method}.json")
    assert labels == release.facts["labels"][method]
