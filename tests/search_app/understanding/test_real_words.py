import pytest
from spellchecker import SpellChecker

from search_app.understanding.real_words import is_rare_in_english, is_real_word


@pytest.mark.parametrize("word", ["tablets", "Seating", "tyre", "colour", "centre", "organised"])
def test_english_words_are_real_in_either_spelling(word):
    assert is_real_word(word, ["fi", "en"])


@pytest.mark.parametrize("word", ["piza", "coffe", "resturant", "hotell", "", '"', "zzzzzz"])
def test_mistakes_are_not(word):
    assert not is_real_word(word, ["en", "de"])


def test_a_famous_name_is_real_but_rare():
    assert is_real_word("louvre", ["en"])
    assert list(map(is_rare_in_english, ["louvre", "window", "qzx"])) == [True, False, False]


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "it", "pt", "nl"])
def test_the_search_of_a_file_agrees_with_its_library(language):
    words = sorted(word for word in SpellChecker(language=language) if word.isalpha())
    sample = [*words[::499], words[-1]]
    assert [word for word in sample if not is_real_word(word, [language])] == []
