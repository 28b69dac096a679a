"""From what was collected to a catalog: merge the places, filter them, and join the reviews."""

from array import array
from collections.abc import Callable, Container, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from indexer.records import Place
from indexer.sources.intake.catalog import Catalog, given_fields
from indexer.sources.intake.collector import Collector, Reference
from indexer.sources.intake.references import PLACE_REJECTED, NoMatch, PlaceFinder
from indexer.sources.intake.spool import NO_PLACE, ReviewSpool
from indexer.sources.merging.duplicates import clusters
from indexer.sources.merging.merged_place import combined

_FILTERED = -2


def assemble(
    collector: Collector,
    is_wanted: Callable[[Sequence[str]], bool],
    known_places: Callable[[], Iterable[Place]],
    known_ids: Container[str],
) -> Catalog:
    collector.finish()
    entries = collector.entries
    leaders = _merge(collector)
    leading = [
        entry
        for number, entry in enumerate(entries)
        if leaders[number] == number and number not in collector.dropped
    ]
    all_places = [entry.place for entry in leading]
    wanted = [entry for entry in leading if is_wanted(entry.place.categories)]
    wanted.sort(key=lambda entry: entry.place.id)
    places = [entry.place for entry in wanted]
    numbers = dict.fromkeys((place.id for place in all_places), _FILTERED)
    numbers.update((place.id, number) for number, place in enumerate(places))

    # The place's number for each target of the spool. References count back from the end.
    owners = np.full(len(entries) + len(collector.references), NO_PLACE, np.int32)
    for number, leader in enumerate(leaders):
        if number not in collector.dropped:
            owners[number] = owner = numbers[entries[leader].place.id]
            entries[number].report.places.filtered += owner == _FILTERED and number == leader

    finder = PlaceFinder(all_places, known_places, known_ids, collector.shared_ids)
    other_ids: list[str] = []
    failures: dict[int, NoMatch] = {}
    for reference, number in collector.references.items():
        asked = Reference(reference) if isinstance(reference, str) else reference
        found = finder.find(asked, may_name_person=~number in collector.naming_people)
        if isinstance(found, NoMatch):
            failures[~number] = found
            continue
        if found not in numbers:
            numbers[found] = len(places) + len(other_ids)
            other_ids.append(found)
        owners[~number] = numbers[found]

    # The largest tables go before the reviews' arrays are made.
    del finder, numbers
    collector.references.clear()
    spool = collector.spool
    spool.seal(_owners_of_reviews(spool, owners, failures), len(places) + len(other_ids))
    fields = [entry.fields for entry in wanted]
    said_to_trade = bytes(entry.is_said_to_trade for entry in wanted)
    return Catalog(places, fields, said_to_trade, other_ids, spool, collector.report)


def _owners_of_reviews(
    spool: ReviewSpool, owners: NDArray[np.int32], failures: dict[int, NoMatch]
) -> NDArray[np.int32]:
    """Each review's place, with those that have none reported."""
    targets = spool.targets()
    review_owners = owners[targets]
    for unplaced in map(int, np.flatnonzero(review_owners < 0)):
        draft = spool.draft(unplaced)
        report = spool.files[draft.file].report
        if review_owners[unplaced] == _FILTERED:
            report.reviews.filtered += 1
        else:
            cause, detail = failures.get(int(targets[unplaced]), NoMatch(PLACE_REJECTED))
            report.reject(draft.line, "review", cause, draft.given_id, draft.place, detail)
    return np.maximum(review_owners, NO_PLACE)


def _merge(collector: Collector) -> Sequence[int]:
    """The number of each entry's leader, whose place is now the merged one."""
    entries = collector.entries
    leaders = array("i", range(len(entries)))
    shared: dict[frozenset[str], frozenset[str]] = {}  # a set is as large as a place
    for leader, *others in clusters(entries, collector.dropped, collector.same_ids):
        group = [entries[each] for each in (leader, *others)]
        fields = frozenset().union(*(given_fields(each.place, each.fields) for each in group))
        group[0].fields = shared.setdefault(fields, fields)
        group[0].place = combined([each.place for each in group])
        for other in others:
            leaders[other] = leader
            entries[other].report.places.merged += 1
    return leaders
