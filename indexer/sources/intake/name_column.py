"""Whether a bare "Name" or "Title" beside a review names its place.

It may just as well be the reviewer's name or the review's title, which says nothing of the place.
"""

from collections.abc import Callable

from indexer.sources.formats.headings import column_key
from indexer.sources.intake.collector import Collector, Reference
from indexer.sources.rows.layout import Layout
from indexer.sources.usual_names import ANYONES_NAME

NAMES_TO_TELL_PEOPLE = 1000


def is_bare_name(layout: Layout) -> bool:
    key = column_key(layout.columns["name"])
    return key in ANYONES_NAME or key == "title"


class NameAlone:
    """The column by which reviews find or add their place, with no id to check it against."""

    def __init__(self, is_unknown: Callable[[Reference], bool]) -> None:
        self._is_unknown, self._column = is_unknown, ""
        self._sample: dict[str, bool] = {}  # whether some place has the name

    def see(self, column: str, name: str) -> None:
        self._column = column
        if len(self._sample) < NAMES_TO_TELL_PEOPLE:
            self._sample[name] = not self._is_unknown(Reference("", name))

    def column_of_people(self) -> str | None:
        """The column, if hardly any place has one of its names."""
        known = self._sample.values()
        return self._column if 10 * sum(known) < len(known) else None


class NameBesideId:
    def __init__(self, collector: Collector, is_unknown: Callable[[Reference], bool]) -> None:
        self._collector, self._is_unknown = collector, is_unknown
        self._sample: dict[Reference, bool] = {}  # whether some place has the name
        self._known = 0

    def reference(self, given: Reference) -> Reference | str:
        """What to look the review's place up by. The first rows are taken on trust."""
        if len(self._sample) == NAMES_TO_TELL_PEOPLE:
            if self._names_places():
                return given
            if not given.address:
                return given.id
            self._collector.naming_people.add(self._collector.target_of(given))
            return given
        if given not in self._sample:
            self._sample[given] = not self._is_unknown(Reference("", given.name))
            self._known += self._sample[given]
        return given

    def settle(self) -> None:
        """Takes that trust back, if the column turned out to name something else."""
        if not self._names_places():
            self._collector.naming_people.update(map(self._collector.target_of, self._sample))

    def _names_places(self) -> bool:
        return 2 * self._known >= len(self._sample)
