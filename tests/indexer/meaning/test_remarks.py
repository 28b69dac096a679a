"""Which side of a quality a review takes."""

import pytest

from indexer.meaning.qualities import qualities_asked
from indexer.meaning.remarks import MOST_VOTES, remark_reader


def verdicts(text, language="english"):
    reader = remark_reader(language)
    row = reader.verdicts([text])[0].tolist()
    return {quality: each for quality, each in zip(reader.qualities, row, strict=True) if each}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The noodles are cheap.", {"cheap": 1}),
        ("The noodles aren’t cheap.", {"cheap": -1}),
        ("I wouldn't call it cheap", {"cheap": -1}),
        ("Cheap it is not.", {"cheap": -1}),
        ("Not too expensive", {"cheap": 1}),
        ("No frills cheap eats, so why not", {"cheap": 1}),
        ("Not quiet at all", {"quiet": -1}),
        ("Noisy, but SPOTLESS", {"quiet": -1, "clean": 1}),
        ("Neither clean nor quiet", {"clean": -1, "quiet": -1}),
        ("Not fancy but clean", {"clean": 1}),
        ("We sat outside. No Wi-Fi.", {"outdoor_seating": 1, "wifi": -1}),
        ("They don't deliver. No reservations.", {"delivery": -1, "reservations": -1}),
        ("The food always delivers", {}),
        ("I wish they had a patio", {}),
        ("Kosher salt, and patio furniture as seen on TV", {}),
        ("Unhygienic tools", {"clean": -1}),
        ("I have never seen such a dirty room", {"clean": -1}),
        ("I wish it were cheaper. It used to be quiet.", {}),
        ("Although it is noisy, we stayed", {"quiet": -1}),
        ("Fast food and a dirty martini", {}),
        ("Dog friendly", {"dog-friendly": 1}),
        ("Dogs are not allowed", {"dog-friendly": -1}),
        ("", {}),
    ],
)
def test_a_review_is_for_or_against(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("german", "Sauber, aber nicht günstig.", {"clean": 1, "cheap": -1}),
        ("german", "It is not cheap", {"cheap": -1}),
        ("french", "Pas cher mais bruyant", {"cheap": 1, "quiet": -1}),
        ("portuguese", "Almoço no terraço barato", {"cheap": 1}),
    ],
)
def test_other_languages_have_their_own_words(language, text, expected):
    assert verdicts(text, language) == expected


def test_texts_keep_their_own_verdicts_across_batches():
    reader = remark_reader("english")
    texts = ["Cheap. " + "So it goes. " * 50, "", "Not cheap"] * 800
    assert reader.vouched(reader.verdicts(texts)) == [["cheap"], [], []] * 800


def test_votes_are_the_lead_of_those_for():
    reader = remark_reader("english")
    reviews = reader.verdicts(["quiet", "loud", "noisy", "cheap cheap cheap", *["clean"] * 20])
    description = reader.verdicts(["Affordable"])[0]
    assert reader.votes(reviews, description) == ["cheap"] * 2 + ["clean"] * MOST_VOTES


def test_the_backing_words_include_their_negation():
    said = "Cafe\u0301 cre\u0300me isn't cheap. Lunch is not too pricey, and quiet."
    text, spans = remark_reader("english").backing(said, {"cheap"})
    assert [text[start:end] for start, end in spans] == ["not too pricey"]


def test_a_query_asks_by_its_longest_phrase():
    asked = qualities_asked(["cheap", "dog", "friendly", "fast", "food"], "english")
    assert list(asked) == [(range(1), "cheap"), (range(1, 3), "dog-friendly")]
