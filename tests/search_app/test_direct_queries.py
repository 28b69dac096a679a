"""Every example in the analysts' page, sent to the engine as it is printed."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from indexer.records import Review
from tests.support.searching import HERE, ids, opened
from tests.support.worlds import place, reviews_of

PAGE = Path("docs/direct-queries.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```http\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def town(module_settings):
    places = [
        place(
            "forno",
            "Forno Pizza",
            rating=4.5,
            north_m=1500,
            brand="Forno",
            categories=("restaurant",),
            opening_hours="Sa 18:00-23:00",
        ),
        place("slice", "Vegan Slice", rating=3.2, north_m=400, categories=("pizza",)),
        place("cup", "The Cup", categories=("cafe",), east_m=300),
        place("far", "Pizza Far", north_m=5200),
        place("shut", "Pizza Past", closed=True),
    ]
    moans = reviews_of("slice", "The service was slow.", "Cold pizza and slow service.", stars=1)
    reviews = [replace(each, date="2020-02-03") for each in moans]
    said = {"2019-05-01": "Rude waiters.", "2021-05-01": "Friendly waiters."}
    for place_id, days in {"forno": [*said] * 3, "cup": ["2019-05-01"] * 5}.items():
        reviews += [
            Review(id=f"{place_id}{n}", place_id=place_id, text=f"{said[day]} {n}", date=day)
            for n, day in enumerate(days)
        ]
    with opened(module_settings, places, reviews, shards=2) as worthwalk:
        yield worthwalk


def paste(client, town, text):
    first_line, _, body = text.partition("\n")
    path = re.sub(r"^places\b", town.settings.name, first_line.removeprefix("GET "))
    headers = {"accept": "application/json", "content-type": "application/json"}
    return client.perform_request("POST", f"/{path}", headers=headers, body=json.loads(body))


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_finds_something(client, town, example):
    answer = paste(client, town, example)
    buckets = [each["buckets"] for each in answer.get("aggregations", {}).values()]
    assert all(buckets) if buckets else answer["hits"]["hits"]


def answer_to(client, town, words):
    (example,) = [each for each in EXAMPLES if words in each]
    (aggregation,) = paste(client, town, example)["aggregations"].values()
    return aggregation["buckets"]


def test_the_kinds_with_the_worst_service_come_first(client, town):
    buckets = answer_to(client, town, "service.avg")
    assert [each["service"]["avg"] for each in buckets] == [-1, 0]
    assert buckets[0]["key"] == "amenity/cafe"


def test_a_chain_is_followed_over_the_years(client, town):
    years = {each["key_as_string"]: each for each in answer_to(client, town, '"chain"')}
    assert [each["service"]["value"] for each in years.values()] == [-1, None, 1]
    assert years["2021"]["overall"]["value"] == pytest.approx(0.7)


def test_a_chain_with_no_brand_goes_by_its_name(client, town):
    (example,) = [each for each in EXAMPLES if '"chain"' in each]
    assert paste(client, town, example.replace("Forno", "The Cup"))["hits"]["total"]["value"] == 5


def test_the_curl_example(client, town):
    _, url, *_, body = shlex.split(re.search(r"curl \"\$ES.*", PAGE)[0])
    assert paste(client, town, f"GET {url.removeprefix('$ES/')}\n{body}")["hits"]["hits"]


def test_the_template_orders_as_the_paper_ranker_does(client, town):
    hits = paste(
        client, town, EXAMPLES[0].replace("template", "template?search_type=dfs_query_then_fetch")
    )
    ours = town.search("vegan pizza", ranker="paper", **HERE)
    assert [hit["_id"] for hit in hits["hits"]["hits"]] == ids(ours) == ["slice", "forno"]


def test_a_word_stays_a_word_in_the_template(client, town):
    params = {"words": ['pizza"}}, {"match_all": {', "\\"], **HERE}
    answer = client.search_template(index=town.settings.name, id="worthwalk-search", params=params)
    assert {hit["_id"] for hit in answer["hits"]["hits"]} == {"forno", "slice"}


@pytest.mark.parametrize("ranker", ["tuned", "paper", "distance"])
def test_a_shown_query_gives_the_same_order_when_pasted(client, town, ranker):
    answer = town.search("vegan pizza", ranker=ranker, show_query=True, **HERE)
    hits = paste(client, town, answer["engine_query"])["hits"]["hits"]
    assert [hit["_id"] for hit in hits] == ids(answer) != []


def test_every_field_is_documented():
    for kind in ("places", "reviews"):
        mapping = json.loads(Path(f"es_mappings/{kind}.json").read_bytes())["mappings"]
        assert [each for each in mapping["properties"] if f"`{each}`" not in PAGE] == []
