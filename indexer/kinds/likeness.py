"""The kinds whose words look most like a phrase that no language lists.

This is the last resort. It finds unlisted compounds, paraphrases such as "public telephone", and
words that one language shares with others, by the runs of letters that they have in common.
"""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import accumulate

from indexer.kinds.lexicon import SHORTEST_PART, best_of, lexicon, meanings_of
from indexer.kinds.presets import Kind, names_in_any_language
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.folding import words_of

RUN_LENGTHS = (3, 4)
MOST_LETTERS = 50
OPENING_LETTERS = 5
# What a run of letters counts for, by where in the kind's words it is found.
IN_A_NAME, IN_A_TERM, IN_ANOTHER_LANGUAGE, IN_ANY_LANGUAGE = 1.0, 0.8, 0.6, 0.4
# Inflection often doubles a letter or undoes that: "kirkko", "kirkot".
_DOUBLED = re.compile(r"(\w)(?=\1)")


def likeness_to_kinds(
    phrase: str, languages: tuple[str, ...], among: Collection[Kind]
) -> Counter[Kind]:
    """The share of its runs of letters that each kind's words have. Rare runs weigh more."""
    words = [word for word in words_of(phrase) if len(word) >= SHORTEST_PART]
    if not words or sum(map(len, words)) > MOST_LETTERS:
        return Counter()
    names, terms = _words_in(languages[0])
    others = [(texts, IN_ANOTHER_LANGUAGE) for each in languages[1:] for texts in _words_in(each)]
    # The last that has a run says what it counts for.
    sources = [(_every_name(), IN_ANY_LANGUAGE), *others, (terms, IN_A_TERM), (names, IN_A_NAME)]
    found: dict[Kind, float] = defaultdict(float)
    total = 0.0
    for run in _runs(words):
        # Some language or other has any three letters in a kind's name.
        searched = sources if len(run) == max(RUN_LENGTHS) else sources[1:]
        having = {k: worth for texts, worth in searched for k in texts.having(run) if k in among}
        rarity = math.log((len(among) + 1) / max(sum(having.values()), 1))
        total += rarity
        for kind, worth in having.items():
            found[kind] += rarity * worth
    # A shared ending is too little: a Wein|stube is no Wechsel|stube. Nor will "shop" do.
    telling = [word for word in words if not is_vague(best_of(meanings_of(word, languages)))]
    openings = [_DOUBLED.sub("", word)[:OPENING_LETTERS] for word in telling]
    opened = {kind for each in openings for texts, _ in sources for kind in texts.having(each)}
    return Counter({kind: each / total for kind, each in found.items() if kind in opened})


def _runs(words: Iterable[str]) -> list[str]:
    """With the spaces around each word, so that starts and ends count."""
    spaced = (f" {_DOUBLED.sub('', word)} " for word in words)
    runs = (each[at : at + n] for each in spaced for n in RUN_LENGTHS for at in range(len(each)))
    return sorted({run for run in runs if len(run) in RUN_LENGTHS})


class _Texts:
    """All kinds' phrases in one string, which is searched sooner than an index could be built."""

    def __init__(self, phrases: Iterable[tuple[str, Kind]]) -> None:
        by_kind = defaultdict(list)
        for phrase, kind in phrases:
            by_kind[kind].append(phrase)
        texts = [_DOUBLED.sub("", f" {' '.join(each)} ") for each in by_kind.values()]
        self._kinds, self._text = list(by_kind), "".join(texts)
        self._ends = list(accumulate(map(len, texts)))

    def having(self, run: str) -> Iterator[Kind]:
        start = 0
        while (at := self._text.find(run, start)) >= 0:
            row = bisect_right(self._ends, at)
            yield self._kinds[row]
            start = self._ends[row]


@cache
def _words_in(language: str) -> tuple[_Texts, _Texts]:
    """Its names and aliases, and its looser words."""
    listed = list(lexicon(language).phrases())
    return (
        _Texts((phrase, kind) for phrase, kind, each in listed if each >= Strength.ALIAS),
        _Texts((phrase, kind) for phrase, kind, each in listed if each < Strength.ALIAS),
    )


@cache
def _every_name() -> _Texts:
    return _Texts(each for each in names_in_any_language().items() if each[0].isascii())
