"""Gathers the places and reviews of every source, before any are merged or joined."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from indexer import values
from indexer.geometry import straight_line_m
from indexer.kinds.groups import could_be_one_place
from indexer.records import Place, Position
from indexer.sources.intake.spool import EMPTY, Draft, ReviewSpool, SpooledFile
from indexer.sources.merging.duplicates import IdKind, Listing
from indexer.sources.merging.merged_place import combined
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.report import FileReport, Report
from indexer.sources.rows.id_spelling import id_spelling
from indexer.sources.rows.names import SIMILAR, name_key, name_similarity
from indexer.sources.rows.places import MAX_TEXT_LENGTH, is_too_long

# Rows that repeat a place may round its position differently.
REPEAT_TOLERANCE_M = 100
SAME_ID_TOLERANCE_M = 500


class Reference(NamedTuple):
    """How a review in a file of its own names its place."""

    id: str = ""
    name: str = ""
    address: str = ""
    position: Position | None = None


@dataclass(slots=True)
class Origin:
    """One file, sheet, DataFrame or iterable."""

    report: FileReport
    number: int
    first_entry: int
    entries_by_id: dict[str, int] = field(default_factory=dict)


class Collector:
    """A review's target is an entry's number, or below zero the complement of a reference's."""

    def __init__(
        self, scratch: Path | None, scales: Mapping[str, float], pseudonyms: Pseudonyms | None
    ) -> None:
        self.scales = scales
        self.report = Report()
        self.spool = ReviewSpool(scratch, pseudonyms)
        self.entries: list[Listing] = []
        self.dropped: set[int] = set()
        self.references: dict[Reference | str, int] = {}
        self.same_ids: list[tuple[int, int]] = []  # entries of two files that are one place
        self.shared_ids: set[str] = set()  # ids that two files give to different places
        self._entries_by_id: dict[str, int] = {}

    def begin(self, label: str) -> Origin:
        report = self.report.add(label)
        self.spool.files.append(SpooledFile(report))
        return Origin(report, len(self.spool.files) - 1, len(self.entries))

    def add_place(self, origin: Origin, entry: Listing, *, may_repeat: bool = False) -> int | None:
        """The entry's number, which is an earlier one's if it repeats it; None if rejected."""
        place = entry.place
        earlier = origin.entries_by_id.get(place.id)
        if earlier is None:
            origin.entries_by_id[place.id] = len(self.entries)
            self.entries.append(entry)
            return len(self.entries) - 1
        first = self.entries[earlier]
        is_derived = entry.id_kind == IdKind.DERIVED
        if is_derived and not could_be_one_place(first.place.categories, place.categories):
            entry.place = replace(place, id=f"{place.id}-{values.digest(place.categories)[:4]}")
            return self.add_place(origin, entry, may_repeat=may_repeat)
        is_same = is_derived or (
            name_key(first.place.name) == name_key(place.name)
            and _apart_m(first.place, place) <= REPEAT_TOLERANCE_M
        )
        if is_same and (may_repeat or is_derived):
            first.place = combined([first.place, place])
            origin.report.places.merged += 1
            return earlier
        detail = f"first on line {first.line}" if first.line else ""
        origin.report.reject(entry.line, "place", "repeated id", place.id, place.name, detail)
        return earlier if is_same else None

    def drop(self, number: int, cause: str) -> None:
        entry = self.entries[number]
        self.dropped.add(number)
        given_id = "" if entry.id_kind == IdKind.DERIVED else entry.place.id
        entry.report.reject(entry.line, "place", cause, given_id, entry.place.name)

    def end(self, origin: Origin) -> None:
        """Sets this origin's ids beside the earlier ones'. Two files may both count from 1."""
        clashes = 0
        for id, number in origin.entries_by_id.items():
            if number in self.dropped:
                continue
            earlier = self._entries_by_id.setdefault(id, number)
            if earlier == number:
                continue
            entry, first = self.entries[number], self.entries[earlier]
            if _is_one_place(first, entry):
                self.same_ids.append((earlier, number))
            else:
                entry.place = replace(entry.place, id=suffixed_id(entry.place))
                self.shared_ids.add(id)
                clashes += 1
                if (twin := self._entries_by_id.setdefault(entry.place.id, number)) != number:
                    self.same_ids.append((twin, number))
        if clashes:
            origin.report.notes.append(
                f"{clashes:,} ids belong to other places in an earlier file, and gained a suffix."
            )
        origin.entries_by_id.clear()

    def finish(self) -> None:
        """Frees what only collecting needs."""
        self._entries_by_id.clear()

    def target_of(self, reference: Reference | str) -> int:
        return ~self.references.setdefault(reference, len(self.references))

    def add_review(self, origin: Origin, draft: Draft, target: int) -> None:
        if not draft.text and draft.rating is None:
            cause = EMPTY
        elif len(draft.text) > MAX_TEXT_LENGTH:
            cause = "text too long"
        elif is_too_long(draft.id):
            cause = "id too long"
        else:
            self.spool.add(draft, target)
            return
        origin.report.reject(draft.line, "review", cause, draft.given_id, draft.place)


def suffixed_id(place: Place) -> str:
    """The id that a place gets when an earlier file has given its own to another."""
    suffix = values.digest(id_spelling(place.name), round(place.lat, 3), round(place.lon, 3))
    return f"{place.id}-{suffix[:8]}"


def _apart_m(ours: Place, theirs: Place) -> float:
    if (ours.lat, ours.lon) == (theirs.lat, theirs.lon):
        return 0.0
    return float(straight_line_m(ours.lat, ours.lon, theirs.lat, theirs.lon))


def _is_one_place(first: Listing, second: Listing) -> bool:
    ours, theirs = first.place, second.place
    if ours.sample != theirs.sample:
        return False
    if first.family == second.family:  # one provider, whose ids are its own to keep unique
        return True
    return (
        name_similarity(ours.name, theirs.name) >= SIMILAR
        and _apart_m(ours, theirs) <= SAME_ID_TOLERANCE_M
    )
