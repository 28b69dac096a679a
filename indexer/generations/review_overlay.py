"""The journal's entries for reviews, laid over those of one place at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from indexer import values
from indexer.following.prints import Print
from indexer.following.reviews import ReviewIndex
from indexer.generations.journal import Entry
from indexer.records import Place, Review
from indexer.sources.merging.review_ids import content_of, id_at, key_of, newest_first, twins

SAID = ("text", "stars", "date", "reviewer")


def reviews_in(entry: Entry, index: ReviewIndex) -> list[Review]:
    """The entry's review among those of its place, followed by any copies."""
    if entry.review_trace is not None:
        return index.find(entry.review_trace, widely=entry.action == "delete")
    found = [each for each in index.reviews if key_of(each.id) == key_of(entry.id)]
    if found or not isinstance(entry.record, Review):
        return found
    same_ids = twins(index.reviews, [entry.record])
    return [each for each in index.reviews if each.id in same_ids][:1]


def is_taken_down_anywhere(entry: Entry, review: Review) -> bool:
    """Its words and an id that is no row number name a review, whatever place it is given to."""
    if entry.review_trace is None:
        return review.id == entry.id
    theirs = Print.of(review)
    return not review.id.isdecimal() and any(
        each.is_telling and each.has_own_id and (each.key, each.text) == (theirs.key, theirs.text)
        for each in entry.review_trace.versions
    )


class ReviewOverlay:
    def __init__(self) -> None:
        self.held_back = 0
        self.added = 0
        self.revised: list[Entry] = []
        self.agreed: list[Entry] = []
        self.overruled: list[tuple[Review, Review, list[str]]] = []  # ours, theirs, the fields
        self._outcomes: dict[str, dict[str, Review | None]] = defaultdict(dict)
        self._additions: dict[str, list[Review]] = defaultdict(list)
        self._added_ids: set[str] = set()
        self._watched: dict[str, list[Entry]] = defaultdict(list)

    def watch_for(self, take_down: Entry) -> None:
        self._watched[take_down.id].append(take_down)

    def settle(self, place_id: str, entries: Sequence[Entry], reviews: Sequence[Review]) -> None:
        """Work out what these entries make of their place's reviews."""
        left = {each.id: each for each in reviews}
        for reversal in (each for each in entries if each.undoes):
            for found in reviews_in(reversal, ReviewIndex(left.values()))[:1]:
                if isinstance(reversal.record, Review):
                    left[found.id] = replace(reversal.record, id=found.id, place_id=place_id)
                else:
                    del left[found.id]
        index = ReviewIndex(left.values())
        for entry in (each for each in entries if each.action == "delete"):
            self._take_down(entry, index, left)
        free = set(left)
        for entry in (each for each in entries if each.action == "update"):
            assert isinstance(entry.record, Review)
            ours = replace(entry.record, id=id_at(entry.record.id, place_id), place_id=place_id)
            if theirs := next((r for r in reviews_in(entry, index) if r.id in free), None):
                free.remove(theirs.id)
                left[theirs.id] = self._pinned(entry, ours, theirs)
            else:
                self._add(ours)
                self.revised.append(replace(entry, instead_of=None))
        self._outcomes[place_id] = {r.id: left.get(r.id) for r in reviews if left.get(r.id) != r}

    def on(self, place: Place, reviews: Iterable[Review]) -> list[Review]:
        """The place's reviews in a fixed order, so that a build and an update agree."""
        outcomes, kept = self._outcomes.get(place.id, {}), list(self._additions.get(place.id, ()))
        for given in reviews:
            review = outcomes.get(given.id, given)
            if review is None or any(
                is_taken_down_anywhere(each, review) for each in self._watched.get(review.id, ())
            ):
                continue
            kept.append(_renamed(review) if review.id in self._added_ids else review)
        return newest_first(kept)

    def _take_down(self, entry: Entry, index: ReviewIndex, left: dict[str, Review]) -> None:
        found = reviews_in(entry, index)
        self.held_back += sum(left.pop(each.id, None) is not None for each in found)
        if found:
            rest = ReviewIndex(each for each in index.reviews if each not in found)
            entry = entry.followed_to(None, rest.trace_of(found[0], widely=True))
        self.revised.append(entry)

    def _pinned(self, entry: Entry, ours: Review, theirs: Review) -> Review:
        differing = [n for n in SAID if getattr(ours, n) not in (getattr(theirs, n), None, "")]
        if differing:
            self.overruled.append((ours, theirs, [n for n in differing if n != "reviewer"]))
            self.revised.append(replace(entry, instead_of=theirs))
        else:
            self.agreed.append(entry)
        return replace(theirs, **{name: getattr(ours, name) for name in differing})

    def _add(self, review: Review) -> None:
        review = _renamed(review) if review.id in self._added_ids else review
        self._additions[review.place_id].append(review)
        self._added_ids.add(review.id)
        self.added += 1


def _renamed(review: Review) -> Review:
    """Two reviews that have come by one id are both kept."""
    suffix = values.digest(review.place_id, review.text, review.id)
    if content := content_of(review.id):
        return replace(review, id=id_at(f"{content}-{int(suffix[:6], 16)}", review.place_id))
    return replace(review, id=f"{review.id}-{suffix[:8]}")
