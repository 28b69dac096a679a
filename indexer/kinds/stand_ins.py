"""Where to get a kind's goods in a town that lacks it, as cheese comes from a supermarket."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from indexer.kinds.presets import Kind
from indexer.text.word_lists import sections_of


def stand_ins(absent: Iterable[Kind], held: Collection[Kind]) -> list[Kind]:
    found: set[Kind] = set()
    for kind in absent:
        choices = ([each for each in some if each in held] for some in _listed().get(kind, ()))
        found.update(next(filter(None, choices), ()))
    return sorted(found)


@cache
def _listed() -> dict[Kind, list[list[Kind]]]:
    """For each kind its stand-ins, the likeliest first."""
    listed = defaultdict(list)
    for heading, kinds in sections_of("kinds/data/stand_ins.txt").items():
        for kind in kinds:
            listed[kind].append(heading.split())
    return listed
