"""Each term's margin in bits before any training, from the lexicon's ratings."""

from indexer.sentiment.lexicon import NEGATED, lexicon_of

BITS_PER_RATING = 1.0
NEGATIVE_EMPHASIS = 1.15  # unhappy reviewers use kind words more than happy ones use harsh words
# "Not good" is nearly as bad as "good" is good, while "not terrible" is faint praise.
NEGATED_PRAISE, NEGATED_BLAME = -0.7, -0.5
NEGATION_RATING = -1.0
_FAINT_RATING = 0.5  # negating a rating this weak says nothing


def prior_margins(language: str) -> dict[str, float]:
    lexicon = lexicon_of(language)
    negations = dict.fromkeys(lexicon.roles["negation"], NEGATION_RATING)
    ratings = dict(negations)
    for term, rating in lexicon.ratings.items():
        if abs(rating) > _FAINT_RATING and not term.startswith(NEGATED):
            # "No problem" has its own negation, and an earlier one does not undo that.
            factor = NEGATED_PRAISE if rating > 0 else NEGATED_BLAME
            ratings[NEGATED + term] = rating * (1 if term.split()[0] in negations else factor)
    ratings = {term: rating for term, rating in (ratings | lexicon.ratings).items() if rating}
    return {
        term: rating * BITS_PER_RATING * (NEGATIVE_EMPHASIS if rating < 0 else 1)
        for term, rating in ratings.items()
    }
