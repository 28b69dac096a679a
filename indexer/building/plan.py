"""What a build will hold, worked out and checked before anything is written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from indexer.addresses.gazetteer import Gazetteer
from indexer.building.ground import Ground
from indexer.building.guard import loss_from
from indexer.crawling.facts import PagesSummary
from indexer.errors import InputError
from indexer.generations.journal import Entry
from indexer.generations.manifest import Manifest
from indexer.generations.overlay import Overlay
from indexer.progress import Progress
from indexer.records import Place, Review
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
    overlay: Overlay
    places: list[Place]  # by slot
    positions: NDArray[np.float64]
    ground: Ground | None
    anchors: Anchors | None
    addresses: Gazetteer | None
    pages: PagesSummary | None = None

    @property
    def uncovered_count(self) -> int | None:
        return None if self.anchors is None else self.anchors.uncovered

    def placed(self, slots: Sequence[int] | None = None) -> Iterator[Placed]:
        """The places in these slots, or else in all."""
        slots = range(len(self.places)) if slots is None else slots
        places = [self.places[slot] for slot in slots]
        reviews = self.source.reviews_of([place.id for place in places])
        for slot, place, its_reviews in zip(slots, places, reviews, strict=True):
            yield slot, place, self.overlay.on_reviews(place, its_reviews)

    def starred_sample(self, limit: int) -> list[Review]:
        """Reviews to learn from, less those that the journal takes down or rewrites."""
        sample, by_place = self.source.starred_sample(limit), defaultdict(list)
        for review in sample:
            by_place[review.place_id].append(review)
        kept = {
            (place.id, review.text)
            for place in self.places
            if place.id in by_place
            for review in self.overlay.on_reviews(place, by_place[place.id])
        }
        return [each for each in sample if (each.place_id, each.text) in kept]

    def refusal(self, name: str, live: Manifest | None) -> str | None:
        """Why this should not be built without being forced."""
        if self.uncovered_count == len(self.places):
            return (
                "The streets reach none of the places, so no search would find one: check that "
                "both are of one city, or leave the streets out, or go on with --force."
            )
        reviews = self.source.review_count, self.overlay.reviews.added
        if live and (loss := loss_from(live, self.positions, *reviews, self.uncovered_count)):
            return (
                f"This build of '{name}' would {loss}: check the files, "
                "or build under another --name, or go on with --force."
            )
        return None

    def summary(self, name: str) -> BuildSummary:
        overlay, gone = self.overlay, [place.id for place in self.overlay.held_back]
        reviews_held = overlay.reviews.held_back + sum(map(len, self.source.reviews_of(gone)))
        return BuildSummary(
            name=name,
            generation=None,
            places=len(self.places),
            closed_places=sum(place.closed for place in self.places),
            reviews=self.source.review_count + overlay.reviews.added - reviews_held,
            streets=dict(self.ground.streets.summary) if self.ground else None,
            uncovered_places=self.uncovered_count,
            journal_entries=len(overlay.entries),
            held_back={"places": len(gone), "reviews": reviews_held},
            conflicts=tuple(overlay.conflicts),
            pages=self.pages,
        )


def make_plan(
    source: Source,
    journal: Sequence[Entry],
    ground: Ground | None,
    progress: Progress,
    addresses: Gazetteer | None = None,
    pages: Sequence[Path] = (),
) -> Plan:
    if not source.places:
        raise InputError("The input holds no place, so there is nothing to index.")
    # A reversal is for the generations that had its update, and a new one has none.
    lasting = [each for each in journal if not each.undoes]
    overlay = Overlay(lasting, source.places, source.reviews_of)
    summary = None
    if pages:
        overlay, summary = _with_pages(pages, source, overlay, progress)
    places = in_slot_order(overlay.places)
    if not places:
        raise InputError(
            "Every place in the input has been deleted: see `worthwalk journal list`, "
            "and bring them back with `worthwalk journal clear ID`."
        )
    anchors = None
    if ground is not None:
        with progress(
            "Joining places to streets", len(places) * len(ground.streets.modes)
        ) as advance:
            anchors = snap_places(ground.streets, places, advance)
    return Plan(source, overlay, places, positions_of(places), ground, anchors, addresses, summary)


def _with_pages(
    pages: Sequence[Path], source: Source, overlay: Overlay, progress: Progress
) -> tuple[Overlay, PagesSummary]:
    """Pages are matched to places as updates left them, but updates overrule what they say."""
    from indexer.crawling.learning.reading import learn_from_pages  # slow to import

    learnt = learn_from_pages(pages, overlay.places, progress)
    overlay = Overlay(overlay.entries, map(learnt.on, source.places), source.reviews_of)
    given = {place.id for place in source.places}
    overlay.places = [each if each.id in given else learnt.on(each) for each in overlay.places]
    return overlay, learnt.summary(overlay.places)
