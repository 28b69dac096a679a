import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indexer.text.terms import TEXT_END, TermNumbers, stems_of


def test_case_accents_apostrophes_and_endings_do_not_count():
    assert stems_of("The CAFÉS of Rosie’s—Diners &amp; bars", "english") == stems_of(
        "cafe rosies diner bar", "english"
    )
    assert stems_of("寿司屋", "cjk") == ["寿", "司", "屋"]


@given(st.lists(st.text(st.characters(), max_size=30), max_size=5))
def test_a_stream_holds_each_texts_stems_whatever_the_text(texts):
    vocabulary = TermNumbers("english", limit=1000)
    tokens = vocabulary.tokens(texts)
    terms = list(vocabulary.numbers)
    parts = np.split(tokens, np.flatnonzero(tokens == TEXT_END))[:-1]
    assert [[terms[n] for n in part if n >= 0] for part in parts] == [
        stems_of(text, "english") for text in texts
    ]


def test_a_full_vocabulary_keeps_its_terms_and_takes_no_more():
    vocabulary = TermNumbers("english", ["pizza"], limit=2)
    assert vocabulary.tokens(["sushi ramen pizzas"]).tolist() == [1, 0, TEXT_END]
