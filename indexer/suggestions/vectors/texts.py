"""The text fields of places, as term counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexer.records import Place, Review
from indexer.suggestions.vectors.textrank import in_summary
from indexer.text.terms import TEXT_END, TermNumbers

MAX_TITLE_CHARS = 200
MAX_DESCRIPTION_CHARS = 1_500
MAX_REVIEW_CHARS = 300  # of each, so that several have a say
MAX_POSITIVE_CHARS, MAX_NEGATIVE_CHARS = 1_200, 600
MAX_COUNT = 255
NEUTRAL_STARS = 3


class Texts(NamedTuple):
    orititle: str
    title: str
    categories: str
    description: str
    positive: str
    negative: str


def texts_of(place: Place, reviews: Sequence[Review], labels: NDArray[np.int8]) -> Texts:
    """Reviews are split by their stars, or by their sentiment label where they have none."""
    positive = negative = ""
    for review, label in zip(reviews, labels.tolist(), strict=True):
        leaning = label if review.stars is None else review.stars - NEUTRAL_STARS
        if leaning > 0 and len(positive) < MAX_POSITIVE_CHARS:
            positive += review.text[:MAX_REVIEW_CHARS] + "\n"
        elif leaning < 0 and len(negative) < MAX_NEGATIVE_CHARS:
            negative += review.text[:MAX_REVIEW_CHARS] + "\n"
    return Texts(
        (place.other_names[0] if place.other_names else place.name)[:MAX_TITLE_CHARS],
        place.name[:MAX_TITLE_CHARS],
        " ".join(place.categories)[:MAX_DESCRIPTION_CHARS],
        place.description[:MAX_DESCRIPTION_CHARS],
        positive,
        negative,
    )


def count_terms(places: Sequence[Texts], vocabulary: TermNumbers) -> dict[str, csr_array]:
    """For each field, how often each term stands in each place.

    Content is the categories with a summary of the description, or else of the reviews.
    Categories also stand in for positive reviews, so that tags have something to match.
    """
    tokens = vocabulary.tokens(text for texts in places for text in texts)
    is_term = tokens >= 0
    terms, sentence = tokens[is_term], np.cumsum(~is_term)[is_term]
    place, source = np.divmod(np.cumsum(tokens == TEXT_END)[is_term], len(Texts._fields))
    orititle, title, categories, description, positive, negative = (
        source == number for number in range(len(Texts._fields))
    )

    def lacks(chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.bincount(place[chosen], minlength=len(places)) == 0)[place]

    def count(chosen: NDArray[np.bool_]) -> csr_array:
        starts = np.searchsorted(place[chosen], np.arange(len(places) + 1)).astype(np.int32)
        shape = len(places), len(vocabulary.numbers)
        counts = csr_array((np.ones(starts[-1], np.float32), terms[chosen], starts), shape)
        counts.sum_duplicates()
        np.minimum(counts.data, MAX_COUNT, out=counts.data)
        return counts

    summary = description | ((positive | negative) & lacks(description))
    summary[summary.copy()] = in_summary(terms[summary], sentence[summary], place[summary])
    titles = count(title)
    return {
        "orititle": count(orititle),
        "title": titles,
        "content": count(categories | summary),
        "positive": count(positive | (categories & lacks(positive))),
        "negative": count(negative),
        # What a place is counts for more than what it is called.
        "kind": titles.sign() + 2 * count(categories).sign(),
    }
