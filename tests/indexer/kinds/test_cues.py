import pytest

from indexer.kinds.chains import chain_opening
from indexer.kinds.cues import errand_in, rules
from indexer.kinds.lexicon import kinds_starting
from indexer.kinds.presets import taggings
from indexer.text.word_lists import sections_of


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("en", "somebody has smashed my iphone", "shop/mobile_phone"),
        ("en", "the cat has been vomiting", "amenity/veterinary"),
        ("en", "been vomiting", "amenity/pharmacy"),
        ("de", "Fahrradreparatur", "shop/bicycle"),
        ("de", "der Zahn tut weh", "amenity/dentist"),
        ("fr", "faire raccourcir une jupe", "shop/tailor"),
        ("fr", "besoin d'envoyer de l'argent", "amenity/money_transfer"),
        ("es", "el portátil no enciende", "shop/computer"),
        ("it", "ho perso le chiavi", "shop/locksmith"),
        ("pt", "comida para o gato", "shop/pet"),
        ("nl", "enkel gebroken", "amenity/hospital"),
    ],
)
def test_cues_make_an_errand_among_other_words(language, text, kind):
    for words in (text.split(), ["well", *text.split(), "then"]):
        assert errand_in(words, [language]).kinds[0] == kind


def test_only_two_cues_show_a_language():
    assert errand_in(["alquilar", "moto"], ["de"]).kinds == ["amenity/motorcycle_rental"]
    assert errand_in(["tos"], ["es"]).kinds == ["amenity/pharmacy"]
    assert errand_in(["tos"], ["de"]) is None
    assert errand_in(["broken", "Fahrrad"], ["de", "en"]) is None


def test_the_first_word_of_a_listed_errand_starts_no_kind():
    assert "tourism/museum" not in kinds_starting("schlecht", ["de"])
    assert "tourism/museum" in kinds_starting("schlechtes Wet", ["de"])


def test_rules_and_chains_are_for_real_kinds():
    assert {kind for kinds in rules().values() for kind in kinds} <= taggings().keys()
    assert sections_of("kinds/data/chains.txt").keys() <= taggings().keys()


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        ("wendys", "Wendy's", 1),
        ("marks and spencers food", "Marks & Spencer", 3),
        ("h m", "H&M", 2),
    ],
)
def test_a_chain_is_known_however_it_is_written(text, name, count):
    chain, taken = chain_opening(text.split())
    assert (chain.name, taken) == (name, count)
    assert chain_opening(["the", *text.split()]) is None
