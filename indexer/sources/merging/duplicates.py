"""One place that several sources know becomes one; two places that look alike stay two."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.geometry import EARTH_RADIUS_M, on_sphere_m
from indexer.kinds.groups import could_be_one_place, groups_of
from indexer.kinds.of_places import is_minor
from indexer.records import Place
from indexer.sources.report import FileReport
from indexer.sources.rows import names
from indexer.sources.rows.positions import is_rounded

# How far apart two sources may put one place: the less alike the names, the nearer they must be.
WITHIN_M = {names.SAME: 100.0, names.SAME_BUT_GENERIC_WORDS: 60.0, names.SIMILAR: 30.0}
# For rows of one file, and for places whose house numbers differ.
DOUBTFUL_WITHIN_M = 30.0
# Where both give the same street address, one geocoder may still be this far out.
SAME_ADDRESS_WITHIN_M = 200.0
NEVER = -1.0
NEIGHBOURS = 8
BLOCK_LETTERS = 3
NAMES_COMPARED = 4


class IdKind(IntEnum):
    """A merged place takes the id that comes first here: the one its operator most likely uses."""

    OWN = 0
    PROVIDER = 1
    OPENSTREETMAP = 2
    DERIVED = 3


@dataclass(slots=True)
class Listing:
    """A place as one source has it."""

    place: Place
    id_kind: IdKind
    family: str | int  # a provider's name, or else the file's number
    report: FileReport
    line: int
    # Its source has not told it apart from the others by an id, so it may repeat one of them.
    is_loose: bool = False
    # The fields that its source speaks of, even if blank. None: those that it has a value for.
    fields: frozenset[str] | None = None
    # Its source says that it trades, so an update ends a temporary closure.
    is_said_to_trade: bool = False


def clusters(
    entries: Sequence[Listing], dropped: Collection[int], same: Iterable[tuple[int, int]]
) -> list[list[int]]:
    """Groups of two or more entries that are one place, each with its leading entry first."""
    members: dict[int, list[int]] = {}

    def join(one: int, other: int, *, is_certain: bool) -> None:
        ours, theirs = members.get(one, [one]), members.get(other, [other])
        if ours is theirs or not (is_certain or _may_join(entries, ours, theirs)):
            return
        smaller, larger = sorted((ours, theirs), key=len)
        larger += smaller
        members.update(dict.fromkeys([larger[0], *smaller], larger))

    for one, other in same:
        join(one, other, is_certain=True)
    for *_, one, other in sorted(_matches(entries, dropped)):
        join(one, other, is_certain=False)
    groups = (group for number, group in members.items() if group[0] == number)
    return [
        sorted(group, key=lambda each: (entries[each].id_kind, entries[each].place.id, each))
        for group in groups
    ]


def _may_join(entries: Sequence[Listing], ours: list[int], theirs: list[int]) -> bool:
    """Not if that would join two places which one source tells apart, by id, address or kind."""
    return all(
        _could_match(entries[one], entries[other])
        for one in ours[:NEIGHBOURS]
        for other in theirs[:NEIGHBOURS]
    )


def _could_match(one: Listing, other: Listing) -> bool:
    if one.family == other.family and not (one.is_loose or other.is_loose):
        return False
    ours, theirs = one.place, other.place
    # A stop is named after what it stands beside, so only its kind can show that it is the same.
    if is_minor(ours) != is_minor(theirs) and set(ours.categories).isdisjoint(theirs.categories):
        return False
    # Two sources may give a corner shop two addresses, but then its exact position says so.
    is_vague = one.family == other.family or is_rounded(ours) or is_rounded(theirs)
    if is_vague and names.addresses_differ(ours.address, theirs.address):
        return False
    return could_be_one_place(ours.categories, theirs.categories)


def _matches(
    entries: Sequence[Listing], dropped: Collection[int]
) -> Iterator[tuple[float, float, str, str, int, int]]:
    """Pairs that look like one place, as keys that sort the surest first."""
    for one, other, apart_m in _neighbours(entries, dropped):
        if _could_match(entries[one], entries[other]):
            ours, theirs = entries[one].place, entries[other].place
            similarity = max(
                names.name_similarity(our_name, their_name)
                for our_name in _names(ours)
                for their_name in _names(theirs)
            )
            if similarity and apart_m <= _within_m(entries[one], entries[other], similarity):
                first_id, second_id = sorted((ours.id, theirs.id))
                yield -similarity, round(apart_m, 3), first_id, second_id, one, other


def _within_m(one: Listing, other: Listing, similarity: float) -> float:
    """How far apart two entries may lie and still be one place."""
    ours, theirs = one.place, other.place
    numbers = {names.house_number(ours.address), names.house_number(theirs.address)}
    numbers_differ = "" not in numbers and len(numbers) == 2
    is_close_name = similarity > names.SIMILAR
    if one.family == other.family:
        return DOUBTFUL_WITHIN_M if similarity == names.SAME and not numbers_differ else NEVER
    if numbers_differ:
        return DOUBTFUL_WITHIN_M if is_close_name else NEVER
    # "Grand Plaza Lobby Bar" is in the Grand Plaza, but it is not the hotel.
    if not is_close_name and _is_lodging(ours) != _is_lodging(theirs):
        return NEVER
    if "" not in numbers and names.same_address(ours.address, theirs.address):
        return SAME_ADDRESS_WITHIN_M if is_close_name else WITHIN_M[names.SAME]
    return WITHIN_M.get(similarity, NEVER)


def _is_lodging(place: Place) -> bool:
    return "lodging" in groups_of(place.categories)


def _names(place: Place) -> tuple[str, ...]:
    return (place.name, *place.other_names)[:NAMES_COMPARED]


def _neighbours(
    entries: Sequence[Listing], dropped: Collection[int]
) -> Iterator[tuple[int, int, float]]:
    """Pairs that are near each other and whose names start alike, with the metres between them."""
    if len({each.family for each in entries}) < 2 and not any(each.is_loose for each in entries):
        return
    from scipy.spatial import KDTree

    blocks: dict[str, int] = {}
    rows: NDArray[Any] = np.fromiter(
        (
            (number, entry.place.lat, entry.place.lon, blocks.setdefault(start, len(blocks)))
            for number, entry in enumerate(entries)
            if not (entry.place.sample or entry.place.unnamed) and number not in dropped
            for start in {
                "".join(names.core_words(name))[:BLOCK_LETTERS] for name in _names(entry.place)
            }
        ),
        dtype=np.dtype((np.float64, 4)),
    )
    if len(rows) < 2:
        return
    owners = rows[:, 0].astype(np.int64)
    # A fourth axis sets the blocks far apart, so one search finds the neighbours within each.
    points = np.column_stack((on_sphere_m(rows[:, 1], rows[:, 2]), rows[:, 3] * EARTH_RADIUS_M))
    tree, seen = KDTree(points), set()
    for start in range(0, len(points), 100_000):
        apart_m, found = tree.query(
            points[start : start + 100_000], NEIGHBOURS, distance_upper_bound=SAME_ADDRESS_WITHIN_M
        )
        row, column = np.nonzero(np.isfinite(apart_m))
        ones, others = owners[start + row], owners[found[row, column]]
        keep = ones != others
        pairs = np.minimum(ones, others)[keep].tolist(), np.maximum(ones, others)[keep].tolist()
        for one, other, metres in zip(*pairs, apart_m[row, column][keep].tolist(), strict=True):
            if (one, other) not in seen:
                seen.add((one, other))
                yield one, other, metres
