"""Journal entries, laid over the places and reviews of files or of a generation.

Reversals come first, in their order, then take-downs, and then pins, which are the latest word.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from indexer.following.places import PlaceIndex
from indexer.following.prints import Print
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import ReviewOverlay
from indexer.generations.stored import StoredCatalog
from indexer.place_values import value_at, with_values
from indexer.records import Place, Review
from indexer.sources.intake.collector import suffixed_id

ReviewsOf = Callable[[Sequence[str]], Iterator[list[Review]]]


@dataclass(frozen=True)
class Conflict:
    """A field that an update has pinned, and for which the files have another value."""

    kind: str
    id: str
    field: str
    pinned: Any
    in_files: Any


class Overlay:
    """`places` are the outcome, and `on_reviews` gives that of each one's reviews.

    If what lies beneath is a build's files, `revised` and `agreed` are what the journal learns
    from them: entries that now know their thing better, and pins that are no longer needed.
    """

    def __init__(
        self, entries: Sequence[Entry], places: Iterable[Place], reviews_of: ReviewsOf
    ) -> None:
        self.entries = entries
        self.held_back: list[Place] = []
        self.touched: set[str] = set()  # the ids of the places that some entry concerns
        self.conflicts: list[Conflict] = []
        self.revised: list[Entry] = []
        self.agreed: list[Entry] = []
        self._by_id = {place.id: place for place in places}
        of_places = [each for each in entries if each.kind == "place"]
        reversals = (each for each in of_places if each.undoes)
        for _, together in groupby(reversals, lambda each: each.position):
            self._reverse(together)
        index = PlaceIndex(self._by_id.values())
        self._take_down([each for each in of_places if each.action == "delete"], index)
        self._pin([each for each in of_places if each.action == "update"], index)
        self.places = list(self._by_id.values())
        self.reviews = ReviewOverlay()
        self._lay_over_reviews([each for each in entries if each.kind == "review"], reviews_of)

    def on_reviews(self, place: Place, reviews: Iterable[Review]) -> list[Review]:
        return self.reviews.on(place, reviews)

    def _reverse(self, entries: Iterable[Entry]) -> None:
        index = PlaceIndex(self._by_id.values())
        for entry in entries:
            for found in (p for p in entry.places_in(index)[:1] if p.id in self._by_id):
                self.touched.add(found.id)
                if entry.record is None:
                    del self._by_id[found.id]
                    continue
                assert isinstance(entry.record, Place)
                assert isinstance(entry.instead_of, Place)
                # A value that has come from other files since is not the update's to take back.
                earlier = {
                    name: value_at(entry.record, name)
                    for name in entry.fields
                    if value_at(found, name) == value_at(entry.instead_of, name)
                }
                self._by_id[found.id] = with_values(found, earlier)

    def _take_down(self, entries: Sequence[Entry], index: PlaceIndex) -> None:
        for entry in entries:
            found = entry.places_in(index)
            self.held_back += [self._by_id.pop(p.id) for p in found if p.id in self._by_id]
            self.touched.update(each.id for each in found)
            if found:
                seen = index.trace_of(found[0], apart_from=[each.id for each in found])
                self.revised.append(entry.followed_to(seen))

    def _pin(self, entries: Sequence[Entry], index: PlaceIndex) -> None:
        free, absent = set(self._by_id), []
        for entry in entries:
            assert isinstance(entry.record, Place)
            found = next((each for each in entry.places_in(index) if each.id in free), None)
            if found is None:
                absent.append((entry, entry.record))
            else:
                free.remove(found.id)
                self.touched.add(found.id)
                self._pin_to(found, entry, index)
        for entry, place in absent:
            # The files may have given its ids to others meanwhile.
            ids = (place.id, *place.other_ids)
            held = {id for id in ids if id in self._by_id or index.with_ids([id])}
            id = suffixed_id(place) if place.id in held else place.id
            other_ids = tuple(each for each in place.other_ids if each not in held)
            self._by_id[id] = replace(place, id=id, other_ids=other_ids)
            self.touched.add(id)
            self.revised.append(replace(entry, instead_of=None))

    def _pin_to(self, found: Place, entry: Entry, index: PlaceIndex) -> None:
        assert isinstance(entry.record, Place)
        pinned = {name: value_at(entry.record, name) for name in entry.fields}
        differing = {name for name, value in pinned.items() if value != value_at(found, name)}
        self.conflicts += [
            Conflict("place", found.id, name, pinned[name], value_at(found, name))
            for name in sorted(differing)
        ]
        # The ids that an update used stay valid for the next one, but a row number does not.
        used = {*entry.other_ids, *([] if entry.id.isdecimal() else [entry.id])}
        gained = {each for each in used if not index.with_ids([each])}
        other_ids = tuple(sorted({*found.other_ids, *gained})) if gained else found.other_ids
        self._by_id[found.id] = with_values(found, pinned | {"other_ids": other_ids})
        if not differing and gained.isdisjoint(entry.other_ids):
            self.agreed.append(entry)
            return
        if differing & {"lat", "lon"}:
            differing |= {"lat", "lon"}
        self.revised.append(
            replace(
                entry.followed_to(index.trace_of(found)),
                record=self._by_id[found.id],
                fields=tuple(sorted(differing)),
                instead_of=found,
            )
        )

    def _lay_over_reviews(self, entries: Sequence[Entry], reviews_of: ReviewsOf) -> None:
        index, by_place = PlaceIndex(self.places if entries else ()), defaultdict(list)
        for entry in entries:
            for place in (entry.places_in(index) or _heirs_of_review(entry, index, reviews_of))[:1]:
                by_place[place.id].append(entry)
            if entry.action == "delete":
                self.reviews.watch_for(entry)
        for id, reviews in zip(by_place, reviews_of(list(by_place)), strict=True):
            seen = index.trace_of(self._by_id[id])
            self.reviews.settle(id, [each.followed_to(seen) for each in by_place[id]], reviews)
        self.touched.update(by_place)
        self.revised += self.reviews.revised
        self.agreed += self.reviews.agreed
        self.conflicts += [
            Conflict("review", theirs.id, name, getattr(ours, name), getattr(theirs, name))
            for ours, theirs, names in self.reviews.overruled
            for name in names
        ]


def _heirs_of_review(entry: Entry, index: PlaceIndex, reviews_of: ReviewsOf) -> list[Place]:
    """A deleted review's own words show which place its place has become."""
    if entry.action != "delete" or entry.place_trace is None or entry.review_trace is None:
        return []
    texts = {each.text for each in entry.review_trace.versions if each.is_telling}
    places = index.successors(entry.place_trace)
    said = zip(places, reviews_of([each.id for each in places]), strict=True)
    return [place for place, some in said if any(Print.of(each).text in texts for each in some)]


def overlay_on(stored: StoredCatalog, entries: Sequence[Entry], position: int) -> Overlay:
    """Over as much as the entries concern of a generation, which has those up to `position`."""
    entries = [each for each in entries if each.undoes <= position]
    traces = {each.place_trace for each in entries if each.place_trace}
    holders = stored.find_reviews({each.id for each in entries if each.kind == "review"})
    owner_ids = {each.place_id for each in holders.values()}
    ids = {id for each in entries for id in each.place_ids}
    named = [place for _, place in stored.find_places(ids | owner_ids).values()]
    near = stored.around([mark for each in traces for mark in each.sightings])
    overlay = Overlay(
        entries, {each.id: each for each in (*near, *named)}.values(), stored.reviews_of
    )
    # A delete that was cut short may have left the reviews of a place that is gone.
    overlay.touched |= owner_ids | (ids - {each.id for each in named})
    return overlay
