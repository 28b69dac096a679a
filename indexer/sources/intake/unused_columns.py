"""The columns of a table that no field was read from, named briefly."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from indexer import values
from indexer.sources.formats.headings import NOT_A_HEADING
from indexer.sources.rows.dialects import path_of

# JSON may have new keys in every record.
MAX_REMEMBERED = 20_000
MAX_NAME_LENGTH = 40
_MANY_UNDER_ONE = 4
_INDEX = re.compile(r"[/.]\d+(?=[/.]|$)")


class UnusedColumns:
    def __init__(self) -> None:
        self._is_used: dict[str, bool] = {}

    def see(self, names: Collection[str], used: Iterable[str], prefix: str = "") -> None:
        # A pair is offered both whole and as `position.0` and `position.1`.
        for name in names if len(self._is_used) < MAX_REMEMBERED else ():
            if not (name.endswith((".0", ".1")) and name[:-2] in names):
                self._is_used.setdefault(prefix + name, False)
        for name in used:
            self._is_used[prefix + name] = True
            if name.endswith((".0", ".1")):
                self._is_used[prefix + name[:-2]] = True

    def names(self) -> list[str]:
        """`images/0` and `images/1` are `images`, and a whole unused branch is `owner…`."""
        unused = [name for name, is_used in self._is_used.items() if not is_used]
        used_roots = {path_of(name)[0] for name, is_used in self._is_used.items() if is_used}
        branches = Counter(path_of(name)[0] for name in unused)

        def brief(name: str) -> str:
            root = path_of(name)[0]
            if branches[root] >= _MANY_UNDER_ONE and root not in used_roots:
                return f"{root}…"
            # A JSON object may be keyed by data, such as e-mail addresses.
            return f"{root}…" if NOT_A_HEADING.search(name) else _INDEX.sub("", name)

        shown = (values.label(brief(name))[:MAX_NAME_LENGTH] for name in unused)
        return values.distinct("…" if NOT_A_HEADING.search(name) else name for name in shown)
