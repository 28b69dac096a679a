"""A row's features: from a list of those it has, a list of those it lacks, and a column each."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from indexer import values
from indexer.kinds.feature_rules import features_of_attributes
from indexer.kinds.features import feature_called, phrases, with_consequences
from indexer.sources.formats.headings import column_key
from indexer.values import Cell

# The cell in which a reader hands over what it has worked out: whether the place has each feature.
KNOWN = "known_features"
_WITHOUT = re.compile("(?:no|not|without|keine?|ohne|sans|pas de|sin|senza|sem|geen) (.+)", re.I)
_ASKING = re.compile("^(has|is|offers|serves|allows|accepts)|(available|offered)$")


def features_from(cell: Cell) -> dict[str, bool]:
    if not _says_any(cell):
        return {}
    worked_out, answers = cell(KNOWN), cell("features.")
    known = dict(worked_out) if isinstance(worked_out, Mapping) else {}
    known |= {name: has for name, has in _listed(cell) if name}
    for name, answer in (answers or {}).items():
        if (has := _answer(name, answer)) is not None:
            known[name] = has
    return with_consequences(known) if known else known


def has_unread_features(cell: Cell) -> bool:
    if not _says_any(cell):
        return False
    answers = (cell("features.") or {}).items()
    return any(name is None for name, _ in _listed(cell)) or any(
        values.optional(answer) and _answer(name, answer) is None for name, answer in answers
    )


def feature_columns_in(names: Iterable[str], taken: Container[str]) -> dict[str, str]:
    """The columns that are headed by a feature, such as "Wi-Fi" or "has_terrace"."""
    found: dict[str, str] = {}
    for name in names:
        if name not in taken and (feature := _feature_of_column(column_key(name))):
            found.setdefault(f"features.{feature}", name)
    return found


@lru_cache(maxsize=4096)
def _feature_of_column(key: str) -> str | None:
    """The feature that a column with this key would say yes or no to."""
    return phrases().get(key) or phrases().get(_ASKING.sub("", key))


def _says_any(cell: Cell) -> bool:
    """The quick answer for most tables, which have none of these columns."""
    return not (cell(KNOWN) is cell("features.") is cell("features") is cell("lacks") is None)


def _answer(name: str, cell: Any) -> bool | None:
    """Yes or no in any language, or a value that the map has for it, such as "free" for wifi."""
    answer = values.flag(cell)
    if answer is None and (word := values.optional(cell)):
        return features_of_attributes([(name, word)]).get(name)
    return answer


def _listed(cell: Cell) -> Iterator[tuple[str | None, bool]]:
    for field, has in (("lacks", False), ("features", True)):
        for phrase in values.listed(cell(field), r"[;,|\n]"):
            name = feature_called(phrase[:100])
            if name is None and (negated := _WITHOUT.fullmatch(phrase[:100])):
                yield feature_called(negated[1]), False
            else:
                yield name, has
