"""What a word that no language lists may still mean, going by its parts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from rapidfuzz.distance import Prefix

from indexer.kinds.lexicon import (
    MOST_KINDS_OF_A_PART,
    SHORTEST_PART,
    Lexicon,
    Meanings,
    best_of,
    lexicon,
    strongest,
)
from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.stems import LONGEST_ENDING
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.word_lists import DESCRIBING

SHORTEST_SHARED_START = 6
LONGEST_WORD = 40


def guessed_meanings_of(
    word: str, languages: Sequence[str], among: Collection[Kind], *, loosely: bool = True
) -> Meanings:
    """By the surest guess that leads to any of `among`.

    Unless `loosely`, only by guesses that account for the whole word.
    """
    key = close_up(word)
    guesses = _SURE + _LOOSE if loosely else _SURE
    for guess in guesses if len(key) <= LONGEST_WORD else ():
        able = (each for each in languages if guess not in _BY_A_PART or each not in _ROMANCE)
        found = strongest(guess(lexicon(language), key) for language in able)
        if held := {kind: min(found[kind], Strength.EVERYDAY) for kind in best_of(found, among)}:
            return held
    return {}


def compounds_starting(word: str, languages: Sequence[str], among: Collection[Kind]) -> Meanings:
    """The one guess that is safe for a word which may also be a name."""
    found = strongest(_as_first_part(lexicon(each), close_up(word)) for each in languages)
    return {kind: strength for kind, strength in found.items() if kind in among}


def _with_other_ending(words: Lexicon, key: str) -> Meanings:
    """Stemmers miss many plurals, such as "kirkot" for "kirkko". The closest forms count."""
    start = key[: max(len(key) - LONGEST_ENDING - 1, SHORTEST_PART)]
    by_gap = defaultdict(list)
    for other in words.keys_starting(start) if len(key) > SHORTEST_PART else ():
        shared = Prefix.similarity(key, other)
        ours, theirs = len(key) - shared, len(other) - shared
        if other != key and theirs <= LONGEST_ENDING and ours + theirs < shared:
            by_gap[ours + theirs].append(other)
    return words.of_keys(by_gap[min(by_gap)]) if by_gap else {}


def _by_both_parts(words: Lexicon, key: str) -> Meanings:
    """The last part says what it is, and the first which sort: Schuh|laden."""
    for cut, heads in _heads(words, key):
        # A letter or two may join the parts.
        starts = (key[:end] for end in (cut, cut - 1, cut - 2) if end >= SHORTEST_PART - 1)
        for start in starts:
            longer = words.keys_starting(start) if len(start) > SHORTEST_PART else ()
            for sorts in (words.meanings([start]), words.of_keys(longer)):
                if both := {kind: sorts[kind] for kind in sorts if heads & _broader(kind)}:
                    return both
    return {}


def _as_first_part(words: Lexicon, key: str) -> Meanings:
    """As "Schuhe" is of Schuh|geschäft. Who types the goods most likely wants their shop."""
    for start in (key, key[:-1]):
        found = words.of_keys(
            other
            for other in (words.keys_starting(start) if len(start) > SHORTEST_PART else ())
            if any(_is_word(words, other[len(start) + joint :]) for joint in range(3))
        )
        if found := {kind: each for kind, each in found.items() if each > Strength.TERM}:
            shops = [kind for kind in found if kind.startswith("shop/")]
            return dict.fromkeys(shops or found, Strength.TERM)
    return {}


def _is_word(words: Lexicon, key: str) -> bool:
    return len(key) >= SHORTEST_PART and key in words.exact


def _by_last_part(words: Lexicon, key: str) -> Meanings:
    """A Stadt|bücherei is a library. A Surf|schule is no school."""
    for cut, heads in _heads(words, key):
        meanings = words.meanings([key[cut:]])
        if found := {kind: meanings[kind] for kind in heads if "/" in kind}:
            is_telling = key[:cut] in DESCRIBING or not is_vague(found)
            return found if is_telling and max(found.values()) > Strength.TERM else {}
    return {}


def _as_last_part(words: Lexicon, key: str) -> Meanings:
    """As "haltestelle" is of "bushaltestelle"."""
    longer = words.of_keys(other for other in words.one_word_names if other.endswith(key))
    return longer if len(key) >= SHORTEST_PART and len(longer) <= MOST_KINDS_OF_A_PART else {}


def _by_first_part(words: Lexicon, key: str) -> Meanings:
    """The words that start most like it, as "Teppichhaus" does like "Teppichgeschäft"."""
    shortest = min(len(key), max(SHORTEST_SHARED_START, len(key) // 2))
    for length in range(len(key), max(shortest, SHORTEST_PART - 1) - 1, -1):
        others = (other for other in words.keys_starting(key[:length]) if other != key)
        if found := words.of_keys(others):
            surest = best_of(found)
            return (
                dict.fromkeys(surest, Strength.TERM) if len(surest) <= MOST_KINDS_OF_A_PART else {}
            )
    return {}


def _by_sort(words: Lexicon, key: str) -> Meanings:
    """Its first part starts a listed compound too: Schuh|palast, like Schuh|geschäft."""
    for cut in range(len(key) - SHORTEST_PART, SHORTEST_PART, -1):
        if found := _as_first_part(words, key[:cut]):
            return found
    return {}


_SURE = (_with_other_ending, _by_both_parts, _as_first_part)
_LOOSE = (_by_last_part, _as_last_part, _by_first_part, _by_sort)
# These languages seldom join words, so "poireaux" has nothing to do with "eaux".
_BY_A_PART, _ROMANCE = (_by_last_part, _by_sort), ("fr", "es", "it", "pt", "ca", "ro")


def _heads(words: Lexicon, key: str) -> list[tuple[int, set[Kind]]]:
    """Each place at which a listed last part starts, with that part's kinds. Longest first."""
    cuts = range(SHORTEST_PART - 1, len(key) - SHORTEST_PART + 1)
    return [(cut, set(best_of(head))) for cut in cuts if (head := words.meanings([key[cut:]]))]


@cache
def _broader(kind: Kind) -> frozenset[Kind]:
    return frozenset(with_broader([kind]))
