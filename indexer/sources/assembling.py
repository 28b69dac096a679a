"""From what was collected to a catalog: merge the places, filter them, and join the reviews."""

from collections.abc import Callable, Container, Iterable, Sequence

import numpy as np

from indexer.records import Place
from indexer.sources.catalog import Catalog, given_fields
from indexer.sources.collecting import Collector, Reference
from indexer.sources.combining import combined
from indexer.sources.joining import NoMatch, PlaceFinder
from indexer.sources.merging import clusters
from indexer.sources.spool import NO_PLACE

_FILTERED = -2


def assemble(
    collector: Collector,
    is_wanted: Callable[[Sequence[str]], bool],
    known_places: Callable[[], Iterable[Place]],
    known_ids: Container[str],
) -> Catalog:
    entries = collector.entries
    leaders = _merge(collector)
    leading = [entries[number] for number in sorted(set(leaders) - collector.dropped)]
    all_places = [entry.place for entry in leading]
    wanted = [entry for entry in leading if is_wanted(entry.place.categories)]
    wanted.sort(key=lambda entry: entry.place.id)
    places = [entry.place for entry in wanted]
    numbers = dict.fromkeys((place.id for place in all_places), _FILTERED)
    numbers.update((place.id, number) for number, place in enumerate(places))

    # What each target of the spool stands for. References count back from the end.
    owners = np.full(len(entries) + len(collector.references), NO_PLACE, np.int32)
    for number, leader in enumerate(leaders):
        if number not in collector.dropped:
            owners[number] = owner = numbers[entries[leader].place.id]
            entries[number].report.places.filtered += owner == _FILTERED and number == leader

    finder = PlaceFinder(all_places, known_places, known_ids, collector.shared_ids)
    other_ids: list[str] = []
    failures: dict[int, NoMatch] = {}
    for reference, number in collector.references.items():
        found = finder.find(Reference(reference) if isinstance(reference, str) else reference)
        if isinstance(found, NoMatch):
            failures[~number] = found
            continue
        if found not in numbers:
            numbers[found] = len(places) + len(other_ids)
            other_ids.append(found)
        owners[~number] = numbers[found]

    spool = collector.spool
    targets = spool.targets()
    review_owners = owners[targets]
    for unplaced in map(int, np.flatnonzero(review_owners < 0)):
        draft = spool.draft(unplaced)
        report = spool.files[draft.file].report
        if review_owners[unplaced] == _FILTERED:
            report.reviews.filtered += 1
        else:
            cause, detail = failures.get(int(targets[unplaced]), NoMatch("its place was rejected"))
            report.reject(draft.line, "review", cause, draft.given_id, draft.place, detail)
    spool.seal(np.maximum(review_owners, NO_PLACE), len(places) + len(other_ids))
    return Catalog(places, [entry.fields for entry in wanted], other_ids, spool, collector.report)


def _merge(collector: Collector) -> list[int]:
    """The number of each entry's leader, whose place is now the merged one."""
    entries = collector.entries
    leaders = list(range(len(entries)))
    for leader, *others in clusters(entries, collector.dropped, collector.same_ids):
        group = [entries[each] for each in (leader, *others)]
        group[0].fields = frozenset().union(
            *(given_fields(each.place, each.fields) for each in group)
        )
        group[0].place = combined([each.place for each in group])
        for other in others:
            leaders[other] = leader
            entries[other].report.places.merged += 1
    return leaders
