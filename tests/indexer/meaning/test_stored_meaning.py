"""How the model gets into a generation, and how the reviews' words follow changes."""

import subprocess
from dataclasses import replace

import pytest

from indexer import delete_from_index, update_index
from indexer.errors import InputError
from indexer.generations import live_generation
from indexer.kinds.presets import taggings
from indexer.meaning.part import WORDS_PART
from indexer.meaning.purposes import listed_purposes
from indexer.meaning.review_words import TEXTS_READ, ReviewWords, WordCounter
from search_app import Worthwalk
from tests.support.commands import WORTHWALK
from tests.support.meaning import model_folder, with_hub, with_model
from tests.support.searching import found
from tests.support.stored_bytes import holding
from tests.support.worlds import index_world, place, reviews_of

PLACES = [
    place("vet", "Ashby", categories=("veterinary",), description="Run by Quillfeather"),
    place("inn", "Bellwether", north_m=200, categories=("pub",)),
]
REVIEWS = [
    *reviews_of("inn", "Zorblatt poured the ale", "A fine terrace"),
    *reviews_of("vet", "Waited on the terrace"),
]


def run(environment, *arguments):
    command = [WORTHWALK, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_every_purpose_is_of_a_known_kind():
    assert listed_purposes().keys() <= taggings().keys()


def test_a_large_build_reads_an_even_sample():
    counter = WordCounter(3 * TEXTS_READ)
    for number in range(0, 24, 3):
        counter.add([f"w{each}" for each in range(number, number + 3)])
    assert set(counter.places_by_word) == {f"w{each}" for each in range(0, 24, 4)}


def test_words_follow_updates_and_take_downs(client, settings):
    index_world(settings := with_model(settings), PLACES, REVIEWS)

    def words():
        return set(ReviewWords.load(live_generation(client, settings).folder(WORDS_PART)).words)

    assert {"zorblatt", "quillfeather", "terrace"} <= words()
    update_index(settings, reviews=reviews_of("vet", "Waited on the terrace", "A violinist played"))
    with Worthwalk(settings) as worthwalk:
        assert found(worthwalk, "violin recital") == ["vet"]
    delete_from_index(settings, reviews=["inn-0"], places=["vet"])
    assert words() == {"fine", "terrace"}
    assert holding(client, settings, "zorblatt") == holding(client, settings, "quillfeather") == []


def test_a_folder_serves_for_the_hub_and_a_reindex_needs_neither(settings, tmp_path):
    (folder := tmp_path / "model").mkdir()
    index_world(replace(settings, sentence_model=model_folder(folder)), PLACES)
    asked = []

    def hub(request, body):
        asked.append(request.path)
        return 503, {}, b""

    other_host = replace(settings, sentence_model=None, home=tmp_path / "home")
    with with_hub(other_host, hub, tmp_path / "cache") as environment:
        assert run(environment, "reindex").returncode == 0
    assert not asked
    with Worthwalk(settings) as worthwalk:
        assert found(worthwalk, "my kitten keeps sneezing") == ["vet"]


def test_with_no_hub_the_build_says_so_once_and_words_still_match(settings, tmp_path):
    (places := tmp_path / "places.csv").write_text("id,name,lat,lon\ninn,Bellwether,60.17,24.94\n")
    asked = []

    def hub(request, body):
        asked.append(request.path)
        return 503, {}, b""

    with with_hub(replace(settings, sentence_model=None), hub, tmp_path / "cache") as environment:
        done = run(environment, "index", "--places", places)
    assert done.returncode == 0
    assert (done.stdout + done.stderr).count("could not be fetched") == 1
    assert len([path for path in asked if "MiniLM" in path]) == 1
    with Worthwalk(settings) as worthwalk:
        assert found(worthwalk, "bellwether tonight", lat=60.17, lon=24.94) == ["inn"]


def test_a_folder_with_another_model_is_refused(settings, tmp_path):
    (model_folder(tmp_path) / "tokenizer.json").write_text("{}")
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        index_world(replace(settings, sentence_model=tmp_path), PLACES, dry_run=True)
