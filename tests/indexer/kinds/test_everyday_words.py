import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.kinds.everyday_words import EverydayWords
from indexer.kinds.word_lines import listed_lines, listed_words
from indexer.kinds.words import schema_names
from indexer.text.folding import fold
from tests.support.worlds import place, reviews_of

WORDS = EverydayWords()


def test_a_known_category_brings_its_words_and_stops_all_guessing():
    cinema = place("x", "Church Street Dental", categories=("cinemas",))
    assert "movietheater" in WORDS.kinds(cinema)
    assert WORDS.guessed_kinds(cinema) == []
    assert WORDS.discussed_kinds(cinema, reviews_of("x", "Tacos!", "Tacos!")) == []


def test_the_list_leaves_names_and_aliases_to_the_schema():
    heads = {category for categories, _ in listed_lines() for category in categories}
    for categories, words in listed_lines():
        assert not set(words) & set(schema_names(categories)) - heads, categories
    assert "restroom" not in listed_words()
    assert "restroom" in WORDS.kinds(place("x", categories=("public toilets",)))
    assert "bank" in WORDS.guessed_kinds(place("x", "Elm Credit Union"))


def test_the_longest_phrase_in_a_name_wins():
    guessed = WORDS.guessed_kinds(place("x", "Elm Animal Hospital"))
    assert "vet" in guessed
    assert "hospital" not in guessed


def test_one_review_suggests_no_kind():
    assert WORDS.discussed_kinds(place("x"), reviews_of("x", "Tacos!", "Nice.")) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"# mine\n\ncafe kahvila\n", "line 3"), ("cafe: x".encode("utf-16"), "UTF-8")],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        EverydayWords(path)


@given(st.text(), st.lists(st.text(), max_size=3))
def test_any_name_and_categories_give_single_words(name, categories):
    some = place("x", name or "x", categories=tuple(categories))
    assert not any(" " in word for word in WORDS.kinds(some) + WORDS.guessed_kinds(some))
    assert fold(name) == fold(name).strip()
