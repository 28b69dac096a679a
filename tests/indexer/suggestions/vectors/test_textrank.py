import math

import networkx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indexer.suggestions.vectors.textrank import sentence_scores, summarize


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
