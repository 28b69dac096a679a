"""The `mdl` model before any training, and code tables from a margin for each code."""

from functools import cache

import numpy as np

from indexer.arrays import Array
from indexer.sentiment.clauses import Grammar
from indexer.sentiment.krimp.code_table import shannon_bits
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.lexicon import NEGATED, lexicon_of
from indexer.sentiment.mdl import Codebook, MdlModel

BITS_PER_RATING = 1.0
NEGATIVE_EMPHASIS = 1.15  # unhappy reviewers use kind words more than happy ones use harsh words
# "Not good" is nearly as bad as "good" is good, while "not terrible" is faint praise.
NEGATED_PRAISE, NEGATED_BLAME = -0.7, -0.3
NEGATION_RATING = -1.0
_FAINT_RATING = 0.5  # negating a rating this weak says nothing


@cache
def prior_model(language: str) -> MdlModel:
    lexicon = lexicon_of(language)
    # With no rated words to weigh against them, negations would make every verdict negative.
    negations = lexicon.roles["negation"] if language == "english" else []
    ratings = dict.fromkeys(negations, NEGATION_RATING)
    for term, rating in lexicon.ratings.items():
        if abs(rating) > _FAINT_RATING and not term.startswith(NEGATED):
            ratings[NEGATED + term] = rating * (NEGATED_PRAISE if rating > 0 else NEGATED_BLAME)
    ratings = {term: rating for term, rating in (ratings | lexicon.ratings).items() if rating}
    phrases = sorted({term.removeprefix(NEGATED) for term in lexicon.ratings if " " in term})
    book = Codebook(Grammar(lexicon.roles, phrases), list(ratings), Itemsets.of([]))
    margins = np.array(list(ratings.values())) * BITS_PER_RATING
    margins[margins < 0] *= NEGATIVE_EMPHASIS
    return tilted_model(language, book, np.zeros((2, len(book)), np.int64), margins, 0.0)


def tilted_model(
    language: str, book: Codebook, usages: Array, code_margins: Array, class_margin: float
) -> MdlModel:
    """Split each code's probability between the classes so that its lengths differ by its margin.

    Neither class gets more than the whole, so both tables satisfy Kraft's inequality.
    """

    def split_bits(margins: Array) -> Array:
        return np.asarray(np.logaddexp2(0, np.array([margins, -margins])))

    code_bits = shannon_bits(usages.sum(axis=0) + 1) + split_bits(code_margins)
    class_bits = split_bits(np.array(class_margin))
    return MdlModel(language, book, usages, code_bits.round(5), class_bits.round(5))
