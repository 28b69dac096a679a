import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.sentiment.clauses import item_keys
from indexer.sentiment.mdl import prior_model


def read(*texts, language="english"):
    return prior_model(language).codebook.grammar.read(texts)


def names(text, language="english"):
    clauses = read(text, language=language)
    return [clauses.name(item) for item in range(len(clauses.keys))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Not very fresh, nice view", ["not", "very", "¬fresh", "nice", "view"]),
        ("not fresh and pricey", ["not", "¬fresh", "and", "pricey"]),
        ("no red green blue pink", ["no", "¬red", "¬green", "¬blue", "pink"]),
        ("You CAN’T go wrong", ["you", "can't go wrong"]),
        ("top-notch 4.5 :)", ["top notch", "4.5", ":)"]),
        ("很好吃", ["很", "好", "很 好", "吃", "好 吃"]),
        ("👍🏽ok", ["👍", "ok"]),
    ],
)
def test_items(text, expected):
    assert names(text) == expected


def test_another_language_has_its_own_negations():
    assert names("Nicht sehr lecker", "german") == ["nicht", "sehr", "¬lecker"]


def test_spellings_of_one_word_share_a_key():
    assert len(set(read("good GOOD goooood ｇｏｏｄ").keys)) == 1
    assert len(set(read("café", "cafe\u0301").keys)) == 1


def test_what_follows_but_outweighs_what_precedes_it_in_the_sentence():
    clauses = read("Big room. Nice view, good wine but slow. If it rains, stay.")
    assert clauses.weights.tolist() == [1, 0.5, 0.5, 1.5, 0.5, 1]


@settings(deadline=None)
@given(
    st.lists(st.text(st.characters() | st.sampled_from("not go back :-) 4.5 好'\n")), max_size=4)
)
def test_any_text_reads_alike_in_a_batch_and_alone_and_names_give_back_keys(texts):
    clauses = read(*texts)
    assert clauses.keys.tolist() == [key for text in texts for key in read(text).keys.tolist()]
    spelt = [clauses.name(item) for item in range(len(clauses.keys))]
    assert item_keys(spelt).tolist() == clauses.keys.tolist()
