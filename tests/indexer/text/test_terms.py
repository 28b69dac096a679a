import math

import networkx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indexer.suggestions.vectors.textrank import sentence_scores, summarize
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


@given(st.lists(st.lists(st.integers(1, 9), max_size=6), min_size=2, max_size=8))
def test_sentence_scores_are_pagerank(sentences):
    sentences = [[0, *each] for each in sentences]  # a shared term keeps the graph whole
    graph = networkx.Graph()
    for one, ours in enumerate(sentences):
        for other, theirs in enumerate(sentences[:one]):
            lengths = math.log1p(len(ours)) + math.log1p(len(theirs))
            graph.add_edge(one, other, weight=len({*ours} & {*theirs}) / lengths)
    expected = networkx.pagerank(graph, tol=1e-9, max_iter=1000)
    starts = np.cumsum([0, *map(len, sentences)])
    scores = sentence_scores(np.concatenate(sentences).astype(np.int32), starts, np.full(10, -1))
    np.testing.assert_allclose(scores / len(scores), [*map(expected.get, sorted(graph))], atol=0.01)


def test_a_summary_keeps_the_central_sentences_in_order():
    central = [
        "The museum shows old ships.",
        "Children climb the ships in the museum yard.",
        "A museum guide explains how ships were built.",
    ]
    text = f"Cookies help us. {central[0]} {central[1]}\nSign up today! {central[2]}"
    assert summarize(text) == " ".join(central)
    assert summarize("") == summarize("?! ...") == ""
