import json

import pytest

from indexer.errors import InputError
from search_app.evaluation import read_run
from search_app.suggestions.batch import batch_run
from tests.support.commands import run_worthwalk
from tests.support.suggestions import request, track_id, track_world, write_lines

ATTRACTIONS, REQUESTS = track_world()
SUSHI, BANK, MUSEUM, PUB = (track_id(kind, 0, 2) for kind in ("sushi", "bank", "museum", "pub"))


@pytest.fixture
def run(tmp_path):
    def run(requests=REQUESTS, attractions=ATTRACTIONS, **options):
        asked = write_lines(tmp_path / "requests.jsonl", requests)
        return batch_run(asked, write_lines(tmp_path / "places.jsonl", attractions), **options)

    return run


@pytest.mark.parametrize("model", ["default", "irkm1", "irkm2", "end", "smo"])
def test_each_model_finds_each_persons_taste_in_another_city(run, model):
    answers = run(model=model)
    assert set(answers[1][:2]) == {SUSHI, MUSEUM}
    assert set(answers[2][:2]) == {SUSHI, PUB}


def test_someone_with_no_ratings_gets_what_people_like_in_general(run):
    ranked = run([*REQUESTS, request("new", candidates=REQUESTS[0]["candidates"])])["new"]
    assert (ranked[0], ranked[-1]) == (SUSHI, BANK)


def test_the_order_of_attractions_and_candidates_changes_nothing(run):
    turned = [each | {"candidates": each["candidates"][::-1]} for each in REQUESTS]
    assert run(turned, ATTRACTIONS[::-1]) == run()


def test_2016_candidates_are_ranked_by_their_tags_even_when_unknown(run):
    preferences = [
        {"documentId": "elsewhere-1", "rating": 4, "tags": ["Jazz"]},
        {"documentId": "elsewhere-2", "rating": 0, "tags": ["Golf"]},
        {"documentId": SUSHI, "rating": -1, "tags": None},
    ]
    tags = {"a": ["Golf"], "b": [], "c": ["jazz"], BANK: []}
    candidates = [{"documentId": key, "tags": value} for key, value in tags.items()]
    asked = request(7, None, candidates, {"id": "P001", "preferences": preferences}, season=None)
    assert run([asked])[7] == ["c", BANK, "a", "b"]
    assert run([asked], model="irkm1")[7] == [BANK, "a", "b", "c"]


def test_without_candidates_the_citys_good_unrated_places_are_suggested(run):
    extra = [
        {"id": "poor", "context": 3, "name": "Poor", "rating": 2.9},
        {"id": "fair", "context": 3, "name": "Fair", "rating": 3.0},
        {"id": "seen", "context": 3, "name": "Seen"},
        {"id": "news", "context": 3, "name": "News", "url": "http://news.example/a/b/c"},
    ]
    assert run([request(1, {"seen": 2}, location={"id": 3})], ATTRACTIONS + extra) == {1: ["fair"]}


def test_a_file_of_places_with_reviews_serves_as_attractions(run):
    said = {"a": "Awful, rude and dirty.", "b": "Wonderful, I loved it."}
    places = [
        {"id": key, "name": f"Cafe {key}", "lat": 48.1, "lon": 11.5, "reviews": [{"text": text}]}
        for key, text in said.items()
    ]
    assert run([request(1, location={"lat": 48.1, "lng": 11.6})], places) == {1: ["b", "a"]}


@pytest.mark.parametrize(
    ("requests", "complaint"),
    [
        ([REQUESTS[0], REQUESTS[0]], "an id of its own"),
        ([REQUESTS[0], request(2, {SUSHI: 5})], "line 2, body.person.preferences.0.rating"),
        ([request(1, {SUSHI: 4}, season="monsoon")], "body.season"),
        ([request(1, {"x": 4}, ["y"])], "holds none of the attractions"),
        ([request(1, {SUSHI: 4})], "body.location needs"),
    ],
)
def test_mistakes_are_named(run, requests, complaint):
    with pytest.raises(InputError, match=complaint):
        run(requests)


@pytest.mark.parametrize("form", ["json", "trec"])
def test_the_command_writes_a_run_that_evaluate_reads(run, settings, tmp_path, form):
    expected = {str(key): ids for key, ids in run().items()}
    files = "--requests", tmp_path / "requests.jsonl", "--attractions", tmp_path / "places.jsonl"
    done = run_worthwalk(settings, "trec", "run", *files, "--format", form, "--run-id", "mine")
    (tmp_path / "run.txt").write_text(done.stdout)
    assert {key: list(ids) for key, ids in read_run(tmp_path / "run.txt").items()} == expected
    first = done.stdout.partition("\n")[0]
    if form == "trec":
        assert first == f"1 Q0 {expected['1'][0]} 1 6 mine"
    else:
        body = {"suggestions": expected["1"]}
        assert json.loads(first) == {"id": 1, "groupid": "worthwalk", "runid": "mine", "body": body}
