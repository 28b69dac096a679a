"""Reads a short text as the kind that it resembles, where the vocabulary explains it badly."""

from collections.abc import Collection, Sequence

from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import LONGEST_PHRASE_WORDS, meanings_of
from indexer.kinds.likeness import likeness_to_kinds
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength, kind_by_category
from search_app.dataset.vocabulary import Word
from search_app.understanding.kinds import Mention
from search_app.understanding.real_words import is_common, is_real_word

# Of a text's letters, the share that a kind's words must have for the text to be read so.
LEAST_LIKENESS, SURE_LIKENESS = 0.38, 0.6
# What a kind gains if one of the words already gives it. A term's kinds share its part.
BY_A_TERM, BY_A_NAME = 0.15, 0.28
# Where the text looks this much more like a kind that the data lacks, no other kind is an answer.
CLEAR_LEAD = 0.12


def by_likeness(
    text: str,
    words: Sequence[Word],
    known: Sequence[Mention],
    languages: tuple[str, ...],
    held: Collection[Kind],
) -> list[Mention]:
    """The mentions to take the place of those `known`, or none to keep them."""
    if not _is_unexplained(text, words, known, languages, held):
        return []
    likeness = likeness_to_kinds(text, languages, {*held, *kind_by_category().values()})
    named = (kind for each in known if each.strength >= Strength.ALIAS for kind in each.foremost)
    read = dict.fromkeys(named, BY_A_NAME) or {
        kind: BY_A_TERM / len(each.kinds) for each in known for kind in each.foremost
    }
    likeness.update(read)
    ranked = likeness.most_common()
    kind, best = next((each for each in ranked if each[0] in held), ("", 0))
    if best < LEAST_LIKENESS or best < ranked[0][1] - CLEAR_LEAD:
        return []
    least = Strength.EVERYDAY if len(known) == 1 else Strength.ALIAS
    if any(kind in each.foremost for each in known if each.strength >= least):
        # The "public" of "public toilets" is also a term for public transport.
        return [each for each in known if each.strength > Strength.TERM]
    is_sure = best - read.get(kind, 0) >= SURE_LIKENESS
    strength = Strength.EVERYDAY if is_sure else Strength.TERM
    return [Mention(range(len(words)), {kind: strength}, is_as_listed=False)]


def _is_unexplained(
    text: str,
    words: Sequence[Word],
    known: Sequence[Mention],
    languages: tuple[str, ...],
    held: Collection[Kind],
) -> bool:
    """English is left to the sentence model, and words that places have to those places."""
    is_a_name = len(words) > 1 and text.istitle()
    if languages[0] == ENGLISH or len(words) > LONGEST_PHRASE_WORDS or is_a_name:
        return False
    # The schema also names things that no visitor seeks, such as a fuel pump for a fuel station.
    if any(
        kind in held or (strength >= Strength.ALIAS and kind in kind_by_category().values())
        for kind, strength in meanings_of(text, languages).items()
    ):
        return False
    if any(each.is_as_listed and _is_goods(each) and 0 in each.rows for each in known):
        return False  # "Pain complet" is bread, whatever its second word looks like.
    read = {row for each in known if each.strength >= Strength.ALIAS for row in each.rows}
    strange = (word for row, word in enumerate(words) if row not in read and not word.findable)
    # A common word for a kind is listed, so any other looks like one by chance.
    return not all(
        is_real_word(w.typed, [ENGLISH]) or is_common(w.typed, languages) for w in strange
    )


def _is_goods(mention: Mention) -> bool:
    is_sold = any(kind.startswith("shop/") for kind in mention.foremost)
    return is_sold and mention.strength == Strength.EVERYDAY
