"""Needs find the kinds that serve them, and qualities count only where reviews vouch for them."""

import subprocess
import sys
from math import prod

import pytest

from benchmarks.harness import Visitor, serving
from search_app.ranking.meaning import NEEDED_KIND, RELATED_WORDS
from search_app.understanding.meaning import on_one_side
from tests.support.commands import environment_for
from tests.support.meaning import with_model
from tests.support.searching import HERE, facts, found, opened
from tests.support.worlds import place, reviews_of


def of_kind(id, name, category, north_m):
    return place(id, name, north_m=north_m, categories=(category,))


PLACES = [
    of_kind("grill", "Ember", "restaurant", 30),
    of_kind("law", "Marlow Day", "lawyer", 40),
    of_kind("fix", "Fix Coffee", "cafe", 50),
    of_kind("dear", "Gilt", "restaurant", 60),
    of_kind("grubby", "Talon", "beauty", 70),
    of_kind("doctor", "Hale", "doctors", 80),
    of_kind("sick", "Sick Dog Records", "music", 900),
    of_kind("thrifty", "Ladle", "restaurant", 400),
    of_kind("spotless", "Opal", "beauty", 420),
    of_kind("roof", "Eyrie", "bar", 450),
    of_kind("chemist", "Linden", "pharmacy", 500),
    of_kind("vet", "Ashby", "veterinary", 550),
    of_kind("bikes", "Sprocket", "bicycle", 600),
    of_kind("museum", "Athenaeum", "museum", 650),
    of_kind("boutique", "Plume", "clothes shop", 20),
    of_kind("dealer", "Axle", "car dealer", 25),
    of_kind("green", "Elm Green", "park", 35),
    of_kind("hotel", "Dormer", "hotel", 45),
    of_kind("laundry", "Suds", "laundry", 750),
    of_kind("parking", "Northgate", "parking", 760),
    of_kind("pool", "Lido", "swimming pool", 770),
    of_kind("store", "Harrow", "department store", 780),
    of_kind("roofer", "Slate", "roofer", 15),
    place("wc", "Toilets", north_m=700, categories=("toilets",), unnamed=True),
]
REVIEWS = [
    *reviews_of("grill", "Got ill from the ribs, and my puppy did too.", "So noisy."),
    *reviews_of("dear", "Lunches aren't cheap.", "Not cheap, and not quiet at all.", "Nice lunch"),
    *reviews_of("thrifty", "We came on Monday. Lunch was very affordable! Peaceful, too."),
    *reviews_of("grubby", "Unhygienic, and the nail files were not clean."),
    *reviews_of("spotless", "They did my nails, and it was immaculate."),
    *reviews_of("roof", "A pianist and a saxophone every evening."),
]


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(with_model(module_settings), PLACES, REVIEWS) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("need", "winner"),
    [
        ("headache tablets", "chemist"),
        ("something for my runny nose", "chemist"),
        ("my puppy is ill", "vet"),
        ("fix a flat tyre", "bikes"),
        ("rainy day with kids", "museum"),
        ("things to do", "museum"),
        ("I have to urinate", "wc"),
        ("jazz saxophonist", "roof"),
        ("wash my clothes", "laundry"),
        ("rooftop bar", "roof"),
        ("park my car", "parking"),
        ("somewhere to park", "parking"),
        ("somewhere to swim", "pool"),
        ("a place to stay", "hotel"),
        ("place to work", "fix"),
    ],
)
def test_a_need_finds_what_serves_it(town, need, winner):
    assert found(town, need)[0] == winner


def test_a_kind_that_the_need_overrules_is_not_listed_as_understood(town):
    understood = town.search("iron my clothes", **HERE)["understood"]
    assert {each["value"] for each in understood} == {"Laundry"}


def test_a_make_that_the_data_lacks_is_said_to_be_missing(town):
    answer = town.search("Tylenol", **HERE)
    assert facts(answer)[0]["id"] == "chemist"
    assert "is called “Tylenol”" in answer["notes"][0]
    assert not any("called" in each for each in town.search("my puppy is ill", **HERE)["notes"])


def test_the_nearest_that_serves_it_is_not_the_nearest_with_a_stray_word(town):
    assert found(town, "fix a flat tyre", sort="nearest") == ["bikes"]


@pytest.mark.parametrize(
    "text", ["xqzt", "asdf qwer", "lorem ipsum", "quantum chromodynamics", "toothache relief"]
)
def test_nonsense_and_what_no_place_serves_find_nothing(town, text):
    assert found(town, text) == []


@pytest.mark.parametrize(("name", "id"), [("Sick Dog Records", "sick"), ("sick dog", "sick")])
def test_a_name_is_no_need(town, name, id):
    assert found(town, name)[0] == id


def test_paper_knows_no_meaning(town):
    assert found(town, "headache tablets", ranker="paper") == []
    assert found(town, "cheap", ranker="paper") == ["dear"]


@pytest.mark.parametrize(
    ("need", "part"), [("my puppy is limping", NEEDED_KIND), ("jazz saxophonist", RELATED_WORDS)]
)
def test_explain_shows_the_part_of_meaning(town, need, part):
    places = facts(town.search(need, **HERE, explain=True))
    assert part in [each["term"] for each in places[0]["explain"]["terms"]]
    for each in places:
        product = prod(factor["value"] for factor in each["explain"]["factors"])
        assert product == pytest.approx(each["score"], rel=1e-4)


def highlighted(town, query):
    places = facts(town.search(query, **HERE, passages=True))
    shown = {each["id"]: each["passage"] for each in places if each["passage"]}
    return {
        id: (passage["text"], [passage["text"][start:end] for start, end in passage["highlights"]])
        for id, passage in shown.items()
    }


def test_a_quality_counts_only_where_it_is_vouched_for(town):
    assert found(town, "cheap") == found(town, "quiet") == ["thrifty"]
    assert found(town, "cheap lunch")[0] == "thrifty"
    assert found(town, "clean nail salon")[0] == "spotless"


def test_places_with_no_word_on_a_quality_follow_where_every_word_must_match(town):
    ids = found(town, "clean beauty salon or museum")
    assert ids.index("spotless") < ids.index("grubby")


def test_an_english_word_is_no_kind_with_another_ending(town):
    assert "sick" not in found(town, "musing")


def test_the_passage_backs_the_match(town):
    shown = highlighted(town, "cheap lunch")
    assert shown["thrifty"] == ("Lunch was very affordable!", ["affordable"])
    assert shown["dear"] == ("Nice lunch", ["lunch"])
    assert "saxophone" in highlighted(town, "jazz saxophonist")["roof"][1]


def test_related_words_keep_to_one_side_of_a_quality():
    related = {"loud": 0.4, "quiet": 0.3, "pricey": 0.2, "bargain": 0.1, "crowd": 0.1}
    assert on_one_side(related, {"cheap"}) == ({"loud": 0.4, "crowd": 0.1}, {"cheap": 0.1})


def test_only_a_need_loads_the_model(town, module_settings):
    code = f"""
import sys
from search_app import Worthwalk
worthwalk = Worthwalk()
for text in ("pharmacy", "cheap restaurant", "fix coffee", "ribs", "headache tablets"):
    worthwalk.search(text, **{HERE})
    print("onnxruntime" in sys.modules)
"""
    environment = environment_for(module_settings)
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stdout.split() == [b"False"] * 4 + [b"True"], done.stderr


def test_no_search_waits_for_a_module_or_a_dictionary_after_warming_up(town, module_settings):
    code = f"""
import sys
from search_app import Worthwalk
from search_app.understanding.real_words import dictionary
worthwalk = Worthwalk()
worthwalk.warm_up()
modules, dictionaries = set(sys.modules), dictionary.cache_info().currsize
for text in ("pharmacy open now", "headache tablets", "cafe near the pharmacy", "xqzzyk"):
    worthwalk.search(text, **{HERE})
worthwalk.autocomplete("pha")
print(sorted(set(sys.modules) - modules), dictionary.cache_info().currsize - dictionaries)
"""
    environment = environment_for(module_settings)
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stdout.strip() == b"[] 0", done.stderr


def test_forked_workers_answer_a_need(town, module_settings):
    with serving(module_settings) as port:
        visitor = Visitor(port)
        assert b"Linden" in visitor.get("/api/search", q="headache tablets", limit=1, **HERE)
        visitor.close()
