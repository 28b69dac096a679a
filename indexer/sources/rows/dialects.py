"""How one provider's tables differ from a plain one. The general reader does the rest."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from indexer.sources.formats.files import Record
from indexer.sources.formats.headings import column_key


class Derived(NamedTuple):
    """A field that is worked out from some columns, and not just found in one."""

    columns: Sequence[str]
    read: Callable[[Record, Mapping[str, Any]], Any]  # from the row, and the fields found in it


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    # Whose ids the table has. Empty if they may be anyone's, such as its owner's.
    provider: str = ""
    # Its names for our fields, written as in usual_names.py. They go before the usual ones.
    spellings: Mapping[str, str] = field(default_factory=dict)
    derived: Mapping[str, Derived] = field(default_factory=dict)
    # Columns with a usual name and another meaning.
    misleading: Sequence[str] = ()


PLAIN = Dialect()


class Header:
    """A row's column names, to be looked up by what `column_key` leaves of them."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.by_key = {column_key(name): name for name in reversed(names)}

    def named(self, keys: str) -> list[str]:
        """The columns that it has of these keys, which are parted by spaces."""
        return [self.by_key[key] for key in keys.split() if key in self.by_key]

    def under(self, key: str) -> list[str]:
        """A column, and those that its contents were spread over, such as `reviews/0/text`."""
        return [name for name in self.names if column_key(path_of(name)[0]) == key]


@lru_cache(maxsize=16_384)
def path_of(name: str) -> tuple[str, ...]:
    return tuple(re.split("[/.]", name))
