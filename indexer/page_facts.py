"""One thing that a web page says of a place, written as a line that people can read too."""

import re
from typing import Any, NamedTuple, Self

from indexer import values

MOST_FACTS, LONGEST_FACT = 8, 5000
WIKIPEDIA_LICENCE = "CC BY-SA 4.0"
NO_URL = "a saved page"

_LINE = re.compile(
    rf"(description|opening_hours|features|lacks) from (https?://\S+|{NO_URL})"
    rf"(?: \(({re.escape(WIKIPEDIA_LICENCE)})\))?: (.+)"
)


class PageFact(NamedTuple):
    field: str
    value: str  # features are parted by spaces
    url: str | None
    licence: str | None = None

    def line(self) -> str:
        licence = f" ({self.licence})" if self.licence else ""
        return f"{self.field} from {self.url or NO_URL}{licence}: {self.value}"

    @classmethod
    def parse(cls, line: str) -> Self | None:
        if len(line) > LONGEST_FACT or (found := _LINE.fullmatch(line)) is None:
            return None
        return cls(found[1], found[4], None if found[2] == NO_URL else found[2], found[3])


def fact_lines_of(value: Any) -> tuple[str, ...]:
    return tuple(filter(PageFact.parse, values.listed(value, "\n")[:MOST_FACTS]))
