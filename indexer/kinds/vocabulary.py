"""The vocabulary's lists, and the one singular form under which a kind is looked up."""

import re
from importlib.resources import files

from indexer.text.word_lists import sections_of

_PLURAL = re.compile(r"(?<=\w\w[^s\W])s\b")


def lists_in(name: str) -> dict[str, list[str]]:
    return sections_of(files(__package__) / "data" / name)


def singular(folded: str) -> str:
    """Each word without a plural s. "Bus" and "glass" stay whole."""
    return _PLURAL.sub("", folded)
