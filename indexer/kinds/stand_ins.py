"""Where to get a kind's goods in a town that lacks it, as cheese comes from a supermarket."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from indexer.kinds.presets import Kind
from indexer.text.word_lists import sections_of


def stand_ins(absent: Iterable[Kind], held: Collection[Kind]) -> list[Kind]:
    return sorted({each for kind in absent for each in _listed().get(kind, ()) if each in held})


@cache
def _listed() -> dict[Kind, list[Kind]]:
    listed: dict[Kind, list[Kind]] = defaultdict(list)
    for heading, kinds in sections_of("kinds/data/stand_ins.txt").items():
        for kind in kinds:
            listed[kind] += heading.split()
    return listed
