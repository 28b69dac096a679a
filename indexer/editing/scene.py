"""The places round those that a command is about, and the journal's entries for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from indexer.following.marks import SAME_ADDRESS_M, Mark
from indexer.following.places import PlaceIndex
from indexer.following.reviews import ReviewIndex
from indexer.generations.history import Step
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import reviews_in
from indexer.generations.stored import StoredCatalog
from indexer.geometry import on_sphere_m
from indexer.records import Place


@dataclass
class Edit:
    """What one command does to the journal and its history."""

    entries: list[Entry] = field(default_factory=list)  # to be applied
    revised: list[Entry] = field(default_factory=list)  # applied before, and now better traced
    dropping: list[Entry] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    forgetting: list[Step] = field(default_factory=list)

    def stamped(self, journal: Iterable[Entry], position: int, at: str) -> "Edit":
        """Ready to be written, with no new entry under the key of one that stays."""
        dropped = {each.key for each in self.dropping}
        taken, entries = {each.key for each in journal} - dropped, []
        for entry in self.entries:
            entries.append(replace(entry, position=position, at=at).with_key_outside(taken))
            taken.add(entries[-1].key)
        steps = [replace(s, reversal=replace(s.reversal, undoes=position)) for s in self.steps]
        revised = [each for each in self.revised if each.key not in dropped]
        return replace(self, entries=entries, revised=revised, steps=steps)


class Scene:
    def __init__(
        self,
        stored: StoredCatalog,
        entries: Sequence[Entry],
        about: Sequence[Place | Mark],
        new: Sequence[Place] = (),
    ) -> None:
        """`new` are places that the command is about to add."""
        concerned = [*about, *new]
        self.index = PlaceIndex([*stored.around([*concerned, *_rivals(entries, concerned)]), *new])
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            if (entry.kind, entry.action) != ("place", "delete"):
                for place in entry.places_in(self.index)[:1]:
                    self._entries[place.id].append(entry)

    def entries_at(self, place: Place) -> list[Entry]:
        """Those of the place itself and those of its reviews."""
        return self._entries.get(place.id, [])

    def pin_of(self, place: Place) -> Entry | None:
        pins = (e for e in self.entries_at(place) if (e.kind, e.action) == ("place", "update"))
        return next(pins, None)

    def review_pins(self, place: Place, reviews: ReviewIndex) -> dict[str, Entry]:
        """By the id that each one's review has now."""
        return {
            review.id: entry
            for entry in self.entries_at(place)
            if (entry.kind, entry.action) == ("review", "update")
            for review in reviews_in(entry, reviews)[:1]
        }


def _rivals(entries: Sequence[Entry], concerned: Sequence[Place | Mark]) -> list[Mark]:
    """The sightings of entries that could mean one of these places, or else one further on."""
    marks = list({mark for e in entries if e.place_trace for mark in e.place_trace.sightings})
    if not marks or not concerned:
        return []
    from scipy.spatial import KDTree

    tree = KDTree(on_sphere_m([p.lat for p in concerned], [p.lon for p in concerned]))
    apart_m, _ = tree.query(on_sphere_m([m.lat for m in marks], [m.lon for m in marks]))
    return list(compress(marks, apart_m <= 2 * SAME_ADDRESS_M))
