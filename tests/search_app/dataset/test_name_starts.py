"""The stored starts of names may spare the engine a call, but never hide a name that it has."""

from itertools import product

import pytest

from indexer import build_index, delete_from_index, update_index
from indexer.records import Place
from indexer.text.folding import close_up
from search_app import Worthwalk
from search_app.dataset.clauses import all_of, any_of, term
from search_app.dataset.name_starts import may_be_a_name
from search_app.dataset.vocabulary import Vocabulary

NAMED = {
    "Happy Bakeries": "4 Poststraße",
    "Müller's Brew House": "9 Saint Anne Road",
    "St Olaf Theatre": "1 Hauptstr.",
    "Flying Skies & Dying Stars": "",
    "Brewhouse Café": "Königsweg 2",
    "Пекарня Садовая": "",
    "Fifth Avenue Cycling": "North Quay",
}
TYPING = """happy happiness bakery bakeries poststr poststrasse mueller muller müllers brew brewing
house brewhouse saint st olaf theater hauptstrasse fly sky die stars cafe koenigsweg pekarnya
пекарня sadovaya 5th fifth ave cycle quay n pizza"""
TYPED = TYPING.split()


def place(name, address=""):
    return Place(id=close_up(name), name=name, address=address, lat=60.17, lon=24.94)


def may_be(snapshot, text, with_address=False):
    words = snapshot.cached(Vocabulary).words(text)
    return may_be_a_name(snapshot, words, [close_up(text)], with_address=with_address)


@pytest.fixture(scope="module")
def worthwalk(module_settings):
    build_index(module_settings, places=[place(*each) for each in NAMED.items()])
    with Worthwalk(module_settings) as opened:
        yield opened


@pytest.mark.parametrize("fields", [["name_variants"], ["name_variants", "address_variants"]])
def test_only_words_that_the_engine_finds_in_no_name_are_ruled_out(worthwalk, fields):
    snapshot, pairs = worthwalk.snapshot(), list(product(TYPED, repeat=2))
    holding = (
        any_of(
            [
                all_of(any_of({"match": {field: word}} for field in fields) for word in pair),
                term("whole_names", close_up(" ".join(pair))),
            ]
        )
        for pair in pairs
    )
    found = {pair for pair, n in zip(pairs, snapshot.counts(list(holding)), strict=True) if n}
    ruled_out = {pair for pair in pairs if not may_be(snapshot, " ".join(pair), len(fields) > 1)}
    assert len(found) > 2 * len(TYPED)
    assert not found & ruled_out
    assert len(ruled_out) > len(pairs) / 5


def test_updates_and_take_downs_are_followed(settings):
    build_index(settings, places=[place("Juniper Anvil"), place("Copper Lantern")])
    renamed = Place(id="juniperanvil", name="Walnut Anvil", lat=60.17, lon=24.94)
    update_index(settings, places=[renamed, place("Marble Orchard")])
    delete_from_index(settings, places=["copperlantern"])
    with Worthwalk(settings) as worthwalk:
        texts = ("anvil walnut", "orchard marble", "anvil juniper", "lantern copper")
        assert [may_be(worthwalk.snapshot(), each) for each in texts] == [True, True, False, False]
