"""The broad groups that categories fall into."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from indexer.kinds.everyday_words import singular
from indexer.text.folding import loose_words
from indexer.text.word_lists import sections_of

_FOOD_AND_DRINK = ("food and drink", "eat and drink", "dining and drinking")


def _stems(phrase: str) -> str:
    """The singular without a last e, so that "bakeries" is "bakery" and "beaches" is "beach"."""
    return re.sub(r"e\b", "", re.sub(r"ie\b", "y", singular(" ".join(loose_words(phrase)))))


_GROUPS_OF = {_stems(name): {"food", "drink"} for name in _FOOD_AND_DRINK}
_GROUPS_NAMED = _GROUPS_OF | {"attraction": {"culture", "sights", "outdoors"}}
for _group, _members in sections_of("kinds/data/groups.txt").items():
    _GROUPS_NAMED[_stems(_group)] = {_group}
    for _member in _members:
        _GROUPS_OF.setdefault(_stems(_member), set()).add(_group)


@lru_cache(maxsize=65_536)
def groups_of(categories: tuple[str, ...]) -> frozenset[str]:
    found: frozenset[str] = frozenset()
    for stems in map(_stems, categories):
        found |= _GROUPS_OF.get(stems) or _GROUPS_OF.get(stems.rpartition(" ")[2], set())
    return found


def could_be_one_place(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """False when the categories tell two places apart, as a statue's and a kiosk's do."""
    # One source's bar is another's restaurant.
    our_groups, their_groups = (
        {"food" if group == "drink" else group for group in groups_of(each)}
        for each in (ours, theirs)
    )
    return not our_groups or not their_groups or not our_groups.isdisjoint(their_groups)


def category_filter(wanted: Iterable[str]) -> Callable[[Sequence[str]], bool]:
    """Keeps a place in one of the wanted groups, or with a wanted phrase in a category."""
    phrases = [stems for entry in wanted for stems in map(_stems, entry.split(",")) if stems]
    groups = frozenset().union(*(_GROUPS_NAMED.get(phrase, ()) for phrase in phrases))

    @lru_cache(maxsize=65_536)
    def keeps(categories: tuple[str, ...]) -> bool:
        if not phrases or not groups.isdisjoint(groups_of(categories)):
            return True
        stems = [f" {_stems(category)} " for category in categories]
        return any(
            each == f" {phrase} " if phrase in _GROUPS_NAMED else f" {phrase} " in each
            for phrase in phrases
            for each in stems
        )

    return lambda categories: keeps(tuple(categories))
