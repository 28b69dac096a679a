"""Whether a bare "Name" or "Title" beside a review's place id names the place.

It may just as well be the reviewer's name or the review's title, which says nothing of the place.
"""

from collections.abc import Callable

from indexer.sources.intake.collector import Collector, Reference

NAMES_TO_TELL_PEOPLE = 1000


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
