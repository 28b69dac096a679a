"""Reviews wait on disk, in the order they were read, until their place's turn comes."""

import marshal
import os
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer import values
from indexer.records import Review
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.merging.review_ids import (
    COINCIDENCE_LENGTH,
    content_of,
    id_at,
    key_of,
    newest_first,
    tie_breaker,
)
from indexer.sources.report import FileReport
from indexer.sources.rows.dates import chosen_date
from indexer.sources.rows.ratings import Rating, stars

NO_PLACE = -1
EMPTY = "no text or stars"


class Draft(NamedTuple):
    """A review as its row has it, before its file's scale and order of dates are known."""

    id: str
    place: str  # the id or name that the row gives
    text: str
    rating: Rating | None
    reviewer: str | None
    date: str | None
    line: int
    file: int
    is_nested: bool

    @property
    def given_id(self) -> str:
        return "" if content_of(self.id) else self.id


@dataclass(slots=True)
class SpooledFile:
    report: FileReport
    top_rating: float = 5
    day_first: bool = False


class ReviewSpool:
    """Takes about 30 bytes of memory a review. The file has no name, so a crash leaves none."""

    def __init__(self, folder: Path | None, pseudonyms: Pseudonyms | None = None) -> None:
        self._pseudonyms = pseudonyms
        self.files: list[SpooledFile] = []
        self._stream = tempfile.TemporaryFile(dir=folder, buffering=1 << 20)  # noqa: SIM115
        self._ends = array("q", [0])
        self._id_hashes = array("q")
        self._targets = array("i")
        self._is_starred = array("b")
        self._is_derived = array("b")
        self._without_text = array("i")
        self._suffixes: dict[int, str] = {}
        self._owners = self._order = np.empty(0, np.int32)
        self._starts = np.zeros(1, np.intp)

    def add(self, draft: Draft, target: int) -> None:
        """`target` stands for the place, and is looked up when the spool is sealed."""
        id, place, text, rating, reviewer, date, line, file, is_nested = draft
        if keys := self._pseudonyms:
            id, reviewer = keys.review_id(id), keys.reviewer(reviewer)
        if not text:
            self._without_text.append(len(self._targets))
        stored = marshal.dumps((id, place, text, rating, reviewer, date, line, file, is_nested))
        self._ends.append(self._ends[-1] + self._stream.write(stored))
        content = content_of(id)
        self._id_hashes.append(hash(content or id))
        self._is_derived.append(content is not None)
        self._targets.append(target)
        self._is_starred.append(rating is not None and bool(text))

    def targets(self) -> NDArray[np.int32]:
        self._stream.flush()
        return np.frombuffer(self._targets, np.int32)

    def seal(self, owners: NDArray[np.int32], place_count: int) -> None:
        """Gives each review its place's number, or NO_PLACE, and drops empty and repeated ones."""
        self._owners = owners
        for number in self._without_text:
            draft = self.draft(number)
            source = self.files[draft.file]
            if owners[number] != NO_PLACE and stars(draft.rating, source.top_rating) is None:
                owners[number] = NO_PLACE
                source.report.reject(draft.line, "review", EMPTY, draft.given_id, draft.place)
        for alike in self._with_equal_ids():
            (self._settle_derived if self._is_derived[alike[0]] else self._settle)(alike)
        self._id_hashes = self._is_derived = self._targets = array("i")
        self._order = np.argsort(owners, kind="stable").astype(np.int32)
        self._starts = np.searchsorted(owners[self._order], np.arange(place_count + 1))

    def __len__(self) -> int:
        return int(self._starts[-1] - self._starts[0])

    def draft(self, number: int) -> Draft:
        return Draft._make(self._read(number))

    def reviews_of(self, place_number: int, place_id: str) -> list[Review]:
        numbers = self._order[self._starts[place_number] : self._starts[place_number + 1]]
        return newest_first(self._review(number, place_id) for number in numbers.tolist())

    def starred_sample(self, limit: int, place_ids: Sequence[str]) -> list[Review]:
        """Places take turns in an order set by their ids, whatever the order of the rows."""
        starred = np.frombuffer(self._is_starred, np.bool_) & (self._owners != NO_PLACE)
        counts = np.bincount(self._owners[starred], minlength=len(place_ids))
        share = min(1.0, limit / max(1, counts.sum()))
        sample: list[Review] = []
        for place in sorted(
            np.flatnonzero(counts).tolist(), key=lambda each: values.digest(place_ids[each])
        ):
            reviews = self.reviews_of(place, place_ids[place])
            usable = [review for review in reviews if review.stars is not None and review.text]
            usable.sort(key=lambda review: values.digest(tie_breaker(review)))
            # A few much-reviewed places must not fill a small sample.
            sample += usable[: max(20, int(np.ceil(share * len(usable))))] if share < 1 else usable
            if len(sample) >= limit:
                break
        return sample[:limit]

    def close(self) -> None:
        self._stream.close()

    def _read(self, number: int) -> Any:
        start = self._ends[number]
        return marshal.loads(os.pread(self._stream.fileno(), self._ends[number + 1] - start, start))

    def _review(self, number: int, place_id: str) -> Review:
        id, _, text, rating, reviewer, date, _, file, _ = self._read(number)
        source = self.files[file]
        return Review(
            id=id_at(id + self._suffixes.get(number, ""), place_id),
            place_id=place_id,
            text=text,
            stars=stars(rating, source.top_rating),
            reviewer=reviewer,
            date=chosen_date(date, source.day_first),
        )

    def _with_equal_ids(self) -> Iterator[list[int]]:
        placed = np.flatnonzero(self._owners != NO_PLACE).astype(np.int32)
        hashes = np.frombuffer(self._id_hashes, np.int64)[placed]
        # A derived key tells reviews apart only within their place.
        hashes ^= self._owners[placed] * np.frombuffer(self._is_derived, np.bool_)[placed]
        order = np.argsort(hashes, kind="stable")
        hashes = hashes[order]
        repeats = np.concatenate(([False], hashes[1:] == hashes[:-1], [False]))
        for first, last in np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2):
            yield placed[order[first : last + 1]].tolist()

    def _settle(self, numbers: list[int]) -> None:
        """Drops a review whose id its own table repeats. An id from elsewhere gains a suffix."""
        scopes: set[tuple[str, int, int]] = set()
        contents: set[tuple[str, int, int]] = set()
        ids: set[str] = set()
        for number in numbers:
            draft, owner = self.draft(number), int(self._owners[number])
            scope = draft.id, draft.file, owner if draft.is_nested else NO_PLACE
            content = draft.id, owner, hash(draft.text)
            if content in contents or scope in scopes:
                self._drop(number, draft, "repeated id")
                continue
            if draft.id in ids:
                self._suffixes[number] = f"-{values.digest(draft.place, draft.text)[:8]}"
            ids.add(draft.id)
            scopes.add(scope)
            contents.add(content)

    def _settle_derived(self, numbers: list[int]) -> None:
        """Drops the repeats among reviews of one place that say the same and have no id.

        Two people may both write "Great!", so short ones with no reviewer all stay, numbered, as
        long as they come from one file.
        """
        first_file, twin = self.draft(numbers[0]).file, 1
        keys: set[str] = set()
        for number in numbers:
            draft = self.draft(number)
            key = key_of(draft.id)
            is_exported = key != draft.id
            is_coincidence = (
                draft.reviewer is None
                and not (draft.is_nested and draft.date)
                and len(draft.text) <= COINCIDENCE_LENGTH
            )
            if draft.file != first_file or (key in keys and (is_exported or not is_coincidence)):
                self._drop(number, draft, "repeated review")
                continue
            while key in keys:
                twin += 1
                self._suffixes[number] = f"-{twin}"
                key = f"{draft.id}-{twin}"
            keys.add(key)

    def _drop(self, number: int, draft: Draft, cause: str) -> None:
        self._owners[number] = NO_PLACE
        self.files[draft.file].report.reject(
            draft.line, "review", cause, draft.given_id, draft.place
        )
