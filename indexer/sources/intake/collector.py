"""Gathers the places and reviews of every source, before any are merged or joined."""

from collections.abc import Iterable, Mapping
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
from indexer.sources.rows.names import SIMILAR, addresses_differ, name_key, name_similarity
from indexer.sources.rows.places import MAX_TEXT_LENGTH, is_too_long
from indexer.sources.rows.positions import is_rounded

# Rows that repeat a place may round its position differently.
REPEAT_TOLERANCE_M = 100
SAME_ID_TOLERANCE_M = 500
# An id that more places than this share, such as a chain's, no longer narrows the choice.
MAX_CLAIMS = 50
REPEATED_ID = "repeated id"


class Reference(NamedTuple):
    """How a review in a file of its own names its place."""

    id: str = ""
    name: str = ""
    address: str = ""
    position: Position | None = None


class Claim(NamedTuple):
    """One of several places that were given one id."""

    listing: Listing
    is_kept: bool


@dataclass(slots=True)
class Origin:
    """One file, sheet, DataFrame or iterable."""

    report: FileReport
    number: int
    first_entry: int
    entries_by_id: dict[str, int] = field(default_factory=dict)
    countries: dict[int, str] = field(default_factory=dict)  # as written, by entry
    crowded: set[int] = field(default_factory=set)  # entries with a namesake at their position
    contested: set[int] = field(default_factory=set)  # entries whose id a later row has too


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
        self.shared_ids: dict[str, list[Claim]] = {}  # ids that were given to different places
        self.naming_people: set[int] = set()  # targets whose reference may have a reviewer's name
        self._unplaced: dict[tuple[str, str, str], Listing] = {}  # rejected rows that have ids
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
        is_elsewhere = addresses_differ(first.place.address, place.address)
        if is_derived and is_elsewhere:
            origin.crowded.add(earlier)
            entry.place = replace(place, id=_addressed_id(place))
            return self.add_place(origin, entry, may_repeat=may_repeat)
        is_same = is_derived or (
            name_key(first.place.name) == name_key(place.name)
            and _apart_m(first.place, place) <= REPEAT_TOLERANCE_M
            and not (is_elsewhere and is_rounded(place))
        )
        if is_same and (may_repeat or is_derived):
            first.place = combined([first.place, place])
            origin.report.places.merged += 1
            return earlier
        detail = f"first on line {first.line}" if first.line else ""
        origin.report.reject(entry.line, "place", REPEATED_ID, place.id, place.name, detail)
        # A provider's ids are its own to keep unique, so there the place was renamed or moved.
        if isinstance(entry.family, int) and not (
            _are_alike(first.place, place) and _apart_m(first.place, place) <= REPEAT_TOLERANCE_M
        ):
            origin.contested.add(earlier)
            self._share(place.id, first, Claim(entry, is_kept=False))
        return earlier if is_same else None

    def add_unplaced(self, origin: Origin, line: int, reference: Reference) -> None:
        """Notes a rejected row, so that its reviews do not go to another place with its id."""
        id, name, address, _ = reference
        place = Place(id=id, name=name, address=address, lat=0, lon=0)
        listing = Listing(place, IdKind.OWN, origin.number, origin.report, line)
        self._unplaced.setdefault((id, name, address), listing)

    def _share(self, id: str, first: Listing, claim: Claim) -> None:
        claims = self.shared_ids.setdefault(id, [Claim(first, is_kept=True)])
        if len(claims) <= MAX_CLAIMS:
            claims.append(claim)

    def positions(self, numbers: Iterable[int]) -> list[tuple[float, float]]:
        places = (self.entries[number].place for number in numbers)
        return [(place.lat, place.lon) for place in places]

    def drop(self, number: int, cause: str) -> None:
        entry = self.entries[number]
        self.dropped.add(number)
        given_id = "" if entry.id_kind == IdKind.DERIVED else entry.place.id
        if given_id:
            self._unplaced.setdefault((given_id, entry.place.name, entry.place.address), entry)
        entry.report.reject(entry.line, "place", cause, given_id, entry.place.name)

    def end(self, origin: Origin) -> None:
        """Sets this origin's ids beside the earlier ones'. Two files may both count from 1."""
        # The first of several branches gains a suffix too, or the order of rows would decide ids.
        for number in origin.crowded:
            entry = self.entries[number]
            del origin.entries_by_id[entry.place.id]
            entry.place = replace(entry.place, id=_addressed_id(entry.place))
            origin.entries_by_id[entry.place.id] = number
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
                self._share(id, first, Claim(entry, is_kept=True))
                clashes += 1
                if (twin := self._entries_by_id.setdefault(entry.place.id, number)) != number:
                    self.same_ids.append((twin, number))
        if clashes:
            origin.report.notes.append(
                f"{clashes:,} ids belong to other places in an earlier file, and gained a suffix."
            )
        origin.entries_by_id.clear()

    def finish(self) -> None:
        """Sets the rejected rows' ids beside the others, and frees what only collecting needs."""
        for (id, _, _), listing in self._unplaced.items():
            if (number := self._entries_by_id.get(id)) is not None:
                first = self.entries[number]
                if not _are_alike(first.place, listing.place):
                    self._share(id, first, Claim(listing, is_kept=False))
        self._unplaced.clear()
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


def _addressed_id(place: Place) -> str:
    """For one of several branches that a rounded position puts on one spot."""
    return f"{place.id}-{values.digest(id_spelling(place.address.partition(',')[0]))[:8]}"


def _are_alike(ours: Place, theirs: Place) -> bool:
    is_elsewhere = addresses_differ(ours.address, theirs.address)
    return name_similarity(ours.name, theirs.name) >= SIMILAR and not is_elsewhere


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
    if second.id_kind == IdKind.DERIVED and is_rounded(theirs):
        return _are_alike(ours, theirs)
    return (
        name_similarity(ours.name, theirs.name) >= SIMILAR
        and _apart_m(ours, theirs) <= SAME_ID_TOLERANCE_M
    )
