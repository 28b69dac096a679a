"""What a build will hold, worked out and checked before anything is written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from indexer.building.ground import Ground
from indexer.building.guard import loss_from
from indexer.errors import InputError
from indexer.generations.journal import Changes
from indexer.generations.manifest import Manifest
from indexer.progress import Progress
from indexer.records import Place, Review
from indexer.sources.merging.counterparts import counterparts
from indexer.streets.anchors import Anchors, snap_places
from indexer.writing.descriptions import Placed
from indexer.writing.slots import in_slot_order, positions_of
from indexer.writing.summary import BuildSummary


class Source(Protocol):
    """A catalog read from files, or a generation being reindexed."""

    @property
    def places(self) -> list[Place]: ...

    @property
    def review_count(self) -> int: ...

    def starred_sample(self, limit: int) -> list[Review]: ...

    def reviews_of(self, place_ids: Sequence[str]) -> Iterator[list[Review]]: ...


@dataclass(frozen=True)
class Plan:
    source: Source
    changes: Changes
    places: list[Place]  # by slot
    positions: NDArray[np.float64]
    ground: Ground | None
    anchors: Anchors | None

    @property
    def uncovered_count(self) -> int | None:
        return None if self.anchors is None else self.anchors.uncovered

    def placed(self) -> Iterator[Placed]:
        reviews = self.source.reviews_of([place.id for place in self.places])
        for slot, (place, its_reviews) in enumerate(zip(self.places, reviews, strict=True)):
            yield slot, place, self.changes.on_reviews(place, its_reviews)

    def starred_sample(self, limit: int) -> list[Review]:
        """Reviews to learn from, less those that the journal takes down or rewrites."""
        sample, by_place = self.source.starred_sample(limit), defaultdict(list)
        for review in sample:
            by_place[review.place_id].append(review)
        kept = {
            (place.id, review.text)
            for place in self.places
            if place.id in by_place
            for review in self.changes.on_reviews(place, by_place[place.id])
        }
        return [each for each in sample if (each.place_id, each.text) in kept]

    def refusal(self, name: str, live: Manifest | None) -> str | None:
        """Why this should not be built without being forced."""
        if self.uncovered_count == len(self.places):
            return (
                "The streets reach none of the places, so no search would find one: check that "
                "both are of one city, or leave the streets out, or go on with --force."
            )
        written = sum(isinstance(each.record, Review) for each in self.changes.entries)
        most_reviews = self.source.review_count + written
        if live and (loss := loss_from(live, self.positions, most_reviews, self.uncovered_count)):
            return (
                f"This build of '{name}' would {loss}: check the files, "
                "or build under another --name, or go on with --force."
            )
        return None

    def summary(self, name: str) -> BuildSummary:
        return BuildSummary(
            name=name,
            generation=None,
            places=len(self.places),
            closed_places=sum(place.closed for place in self.places),
            reviews=self.source.review_count,
            streets=dict(self.ground.streets.summary) if self.ground else None,
            uncovered_places=self.uncovered_count,
            journal_entries=len(self.changes.entries),
        )


def make_plan(source: Source, changes: Changes, ground: Ground | None, progress: Progress) -> Plan:
    if not source.places:
        raise InputError("The input holds no place, so there is nothing to index.")
    places = in_slot_order(changes.on_places(_with_journalled_ids(source.places, changes)))
    if not places:
        raise InputError(
            "Every place in the input has been deleted: see `worthwalk journal list`, "
            "and bring them back with `worthwalk journal clear`."
        )
    anchors = None
    if ground is not None:
        with progress("Joining places to streets"):
            anchors = snap_places(ground.streets, places)
    return Plan(source, changes, places, positions_of(places), ground, anchors)


def _with_journalled_ids(places: list[Place], changes: Changes) -> list[Place]:
    """Files that have caught up with an update may have its new place under another id."""
    written = [each for each in changes.entries if isinstance(each.record, Place)]
    if not written:
        return places
    ids = {id for place in places for id in (place.id, *place.other_ids)}
    absent = [
        each.record
        for each in written
        if isinstance(each.record, Place) and ids.isdisjoint(each.place_ids)
    ]
    # A hundredth of a degree of latitude is far wider than any merge.
    bands = {round(place.lat * 100) + step for place in absent for step in (-1, 0, 1)}
    near = [place for place in places if round(place.lat * 100) in bands]
    gained = {place.id: id for id, place in counterparts(absent, near).items()}
    return [
        replace(place, other_ids=tuple(sorted({*place.other_ids, gained[place.id]})))
        if place.id in gained
        else place
        for place in places
    ]
