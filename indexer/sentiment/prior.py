"""Each term's margin in bits before any training, from the lexicon's ratings."""

from indexer.sentiment.lexicon import NEGATED, lexicon_of

BITS_PER_RATING = 1.0
NEGATIVE_EMPHASIS = 1.15  # unhappy reviewers use kind words more than happy ones use harsh words
# "Not good" is nearly as bad as "good" is good, while "not terrible" is faint praise.
NEGATED_PRAISE, NEGATED_BLAME = -0.7, -0.3
NEGATION_RATING = -1.0
_FAINT_RATING = 0.5  # negating a rating this weak says nothing


def prior_margins(language: str) -> dict[str, float]:
    lexicon = lexicon_of(language)
    ratings = dict.fromkeys(lexicon.roles["negation"], NEGATION_RATING)
    for term, rating in lexicon.ratings.items():
        if abs(rating) > _FAINT_RATING and not term.startswith(NEGATED):
            ratings[NEGATED + term] = rating * (NEGATED_PRAISE if rating > 0 else NEGATED_BLAME)
    ratings = {term: rating for term, rating in (ratings | lexicon.ratings).items() if rating}
    return {
        term: rating * BITS_PER_RATING * (NEGATIVE_EMPHASIS if rating < 0 else 1)
        for term, rating in ratings.items()
    }
