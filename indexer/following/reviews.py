"""Finding a review again among those of its place, whatever has become of its id."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from indexer import values
from indexer.following.claims import SOUGHT, Claim, left_to_the_sought
from indexer.following.prints import SAME_ID, Print, doubt, letters_of, opening_of
from indexer.following.sightings import remembered
from indexer.records import Review
from indexer.sources.merging.review_ids import key_of

LOOK_ALIKES_KEPT = 50
TWINS_COMPARED = 40
WITNESSES_EACH_SIDE = 3
RESPELT_SHARE = 0.1  # of its length, by which a respelt text may differ


@dataclass(frozen=True)
class ReviewTrace:
    versions: tuple[Print, ...]  # the latest last
    # Other reviews of the place: its look-alikes, and a few whose ids show any renumbering.
    others: tuple[Print, ...] = ()

    def joined(self, later: "ReviewTrace | None") -> "ReviewTrace":
        if later is None:
            return self
        seen = remembered(self.versions, later.versions)
        texts = {each.text for each in later.others}
        missed = [each for each in self.others if each.text not in texts]
        return ReviewTrace(seen, (*later.others, *missed)[:LOOK_ALIKES_KEPT])

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(*(tuple(Print(**p) for p in stored[name]) for name in ("versions", "others")))


class ReviewIndex:
    """Reviews of one place. `is_whole` says that they are all of them, and not just the news."""

    def __init__(self, reviews: Iterable[Review], *, is_whole: bool = True) -> None:
        self.reviews, self._is_whole = list(reviews), is_whole
        self._prints: dict[int, Print] = {}
        self._by_key = {key_of(each.id): number for number, each in enumerate(self.reviews)}
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        self._lengths = []
        for number, review in enumerate(self.reviews):
            letters = letters_of(review.text)
            self._by_text[values.digest(letters)].append(number)
            self._by_opening[opening_of(letters)].append(number)
            self._lengths.append(len(letters))

    def find(self, trace: ReviewTrace, *, widely: bool) -> list[Review]:
        """The review, followed by any copies of it.

        A take-down looks `widely`: also for the text respelt, cut or added to, and for the id
        with a new text.
        """
        candidates = {n for each in trace.versions for n in self._candidates(each, widely)}
        # Files that catch up with an update may give its review any id, but keep its day.
        changed = self._ids_have_changed(trace) if widely else bool(trace.versions[-1].date)
        claims = [
            Claim(cost, claimant, number, known.key != self._print(number).key)
            for claimant, known in (
                *((SOUGHT, v) for v in trace.versions),
                *enumerate(trace.others),
            )
            for number in candidates
            if (cost := doubt(known, self._print(number), ids_have_changed=changed)) is not None
            and (cost < SAME_ID or (widely and claimant == SOUGHT))
        ]
        if widely and self._is_whole and not changed and self._could_be_renumbered(trace):
            claims += [
                Claim(cost + 2, SOUGHT, number)
                for number in candidates
                for known in trace.versions
                if (cost := doubt(known, self._print(number), ids_have_changed=True)) is not None
            ]
        found = left_to_the_sought(claims)
        texts = {each.text for each in trace.versions if each.is_telling}
        copies = [each for each in found[1:] if self._print(each).text in texts]
        return [self.reviews[each] for each in found[:1] + copies]

    def trace_of(self, review: Review, *, widely: bool) -> ReviewTrace:
        ours = Print.of(review)
        others = sorted(
            number
            for number in self._candidates(ours, widely)
            if doubt(ours, self._print(number), ids_have_changed=True) is not None
        )[: LOOK_ALIKES_KEPT - 2 * WITNESSES_EACH_SIDE]
        if widely:
            at = bisect_left(self._in_id_order, (len(ours.key), ours.key))
            beside = self._in_id_order[max(0, at - WITNESSES_EACH_SIDE) :]
            others += [self._by_key[key] for _, key in beside[: 2 * WITNESSES_EACH_SIDE + 1]]
        prints = (self._print(each) for each in dict.fromkeys(others))
        return ReviewTrace((ours,), tuple(each for each in prints if each.key != ours.key))

    def _candidates(self, known: Print, widely: bool) -> set[int]:
        alike = self._by_text.get(known.text, [])
        if len(alike) > TWINS_COMPARED and not widely:
            # An update may bring thousands of bare stars, which must not each meet every other.
            alike = self._by_saying[known.text, known.date, known.reviewer][:TWINS_COMPARED]
        found = set(alike)
        if known.key in self._by_key:
            found.add(self._by_key[known.key])
        if widely and known.opening:
            found.update(self._by_opening.get(known.opening, ()))
        if widely and known.is_telling:
            slack = 3 + RESPELT_SHARE * known.letters
            found |= {n for n, e in enumerate(self._lengths) if abs(e - known.letters) <= slack}
        return found

    def _witnesses(self, trace: ReviewTrace) -> list[bool]:
        """For each other review that is here again, whether it still has its id."""
        return [
            self._by_key.get(each.key) in self._by_text[each.text]
            for each in trace.others
            if each.has_own_id and each.text in self._by_text
        ]

    def _could_be_renumbered(self, trace: ReviewTrace) -> bool:
        """Whether the same few words under another id are more likely this review than another's.

        They are if its day can confirm it, if its id has gone to another, or if no other review
        shows that ids have stayed.
        """
        latest = trace.versions[-1]
        return bool(latest.date) or latest.key in self._by_key or not self._witnesses(trace)

    def _ids_have_changed(self, trace: ReviewTrace) -> bool:
        return not all(self._witnesses(trace))

    def _print(self, number: int) -> Print:
        if number not in self._prints:
            self._prints[number] = Print.of(self.reviews[number])
        return self._prints[number]

    @cached_property
    def _by_saying(self) -> dict[tuple[str, str | None, str | None], list[int]]:
        found = defaultdict(list)
        for number, each in enumerate(map(self._print, range(len(self.reviews)))):
            found[each.text, each.date, each.reviewer].append(number)
        return found

    @cached_property
    def _in_id_order(self) -> list[tuple[int, str]]:
        return sorted((len(key), key) for key in self._by_key)
