"""The chains that people ask for by name, whether or not a town has them."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from indexer.kinds.presets import Kind
from indexer.text.folding import close_up
from indexer.text.word_lists import sections_of


class Chain(NamedTuple):
    name: str
    kind: Kind


def chain_opening(words: Sequence[str]) -> tuple[Chain, int] | None:
    """The chain that the words begin with, as in "Tesco Express", and how many words it takes."""
    starts = enumerate(accumulate(map(close_up, words)), start=1)
    return next(((_chains()[start], count) for count, start in starts if start in _chains()), None)


@cache
def _chains() -> dict[str, Chain]:
    return {
        close_up(spelling): Chain(name, kind)
        for kind, names in sections_of("kinds/data/chains.txt").items()
        for name in names
        for spelling in (name, name.replace("&", " "), f"{name}s")
    }
