"""Updates and deletes, kept so that builds and rollbacks can apply them again.

The journal holds the latest entry for each place and review. Applying one twice changes nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Range
from elasticsearch.helpers import scan

from indexer.generations.bulk import bulk_writer
from indexer.generations.names import control_index
from indexer.records import Place, Review, place_from_json
from indexer.sources.merging.review_ids import key_of, newest_first, twins

MAPPINGS = {"dynamic": False, "properties": {"position": {"type": "long"}}}


@dataclass(frozen=True, kw_only=True)
class Entry:
    kind: Literal["place", "review"]
    id: str
    place_id: str
    record: Place | Review | None = None  # None: deleted
    fields: tuple[str, ...] = ()  # of a place: those that were changed, and so outlast a build
    other_ids: tuple[str, ...] = ()  # of a place: its ids in the sources it was merged from
    position: int = 0  # shared by the entries of one command
    at: str = ""  # ISO 8601, UTC

    @classmethod
    def deleting(cls, record: Place | Review) -> Self:
        if isinstance(record, Review):
            return cls(kind="review", id=record.id, place_id=record.place_id)
        return cls(kind="place", id=record.id, place_id=record.id, other_ids=record.other_ids)

    @classmethod
    def writing(cls, record: Place | Review) -> Self:
        return replace(cls.deleting(record), record=record)

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"

    @property
    def action(self) -> str:
        return "delete" if self.record is None else "update"

    @property
    def place_ids(self) -> tuple[str, ...]:
        return self.place_id, *self.other_ids

    def to_json(self) -> dict[str, Any]:
        stored = asdict(self)
        if isinstance(self.record, Place):
            stored["record"]["entrances"] = [list(each) for each in self.record.entrances]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        record = stored["record"]
        if record is not None:
            record = Review(**record) if stored["kind"] == "review" else place_from_json(record)
        lists = {name: tuple(stored[name]) for name in ("fields", "other_ids")}
        return cls(**{**stored, **lists, "record": record})


class Changes:
    """Journal entries, laid over places and reviews from files or from a generation."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.review_ids = {each.id for each in entries if each.kind == "review"}
        self._places = [each for each in entries if each.kind == "place"]
        self._written: dict[str, list[Review]] = defaultdict(list)
        self._review_keys: dict[str, set[str]] = defaultdict(set)
        for each in entries:
            if each.kind == "review":
                self._review_keys[each.place_id].add(key_of(each.id))
            if isinstance(each.record, Review):
                self._written[each.place_id].append(each.record)

    def on_places(self, places: Iterable[Place]) -> list[Place]:
        """An entry finds its place under any of its ids, which merging a new source may change."""
        by_id = {place.id: place for place in places}
        merged_into = {other: each.id for each in by_id.values() for other in each.other_ids}
        for entry in self._places:
            ids = (each if each in by_id else merged_into.get(each) for each in entry.place_ids)
            found = list(dict.fromkeys(each for each in ids if each in by_id))
            if not isinstance(entry.record, Place):
                for place_id in found:
                    del by_id[place_id]
            elif found:
                changed = {name: getattr(entry.record, name) for name in entry.fields}
                place = by_id[found[0]]
                # The ids that an update used stay valid, as its reviews and the next one use them.
                if gained := set(entry.place_ids) - {*found, *place.other_ids}:
                    changed["other_ids"] = tuple(sorted({*place.other_ids, *gained}))
                by_id[place.id] = replace(place, **changed)
            else:
                by_id[entry.id] = entry.record
        return list(by_id.values())

    def on_reviews(self, place: Place, reviews: Iterable[Review]) -> list[Review]:
        """The place's reviews in a fixed order, so that a build and an update agree."""
        kept = [review for review in reviews if review.id not in self.review_ids]
        for place_id in sorted(self._review_keys.keys() & {place.id, *place.other_ids}):
            kept = [each for each in kept if key_of(each.id) not in self._review_keys[place_id]]
            written = self._written.get(place_id, [])
            caught_up = twins(written, kept)
            kept += [replace(r, place_id=place.id) for r in written if r.id not in caught_up]
        return newest_first(kept)


def read_entries(client: Elasticsearch, name: str, *, after: int = 0) -> list[Entry]:
    query = {"query": _after(after)}
    hits = scan(client, query, index=control_index(name), ignore_unavailable=True)
    entries = [Entry.from_json(hit["_source"]) for hit in hits]
    return sorted(entries, key=lambda each: (each.position, each.key))


def write_entries(
    client: Elasticsearch, name: str, entries: Iterable[Entry], *, dropping: Iterable[Entry] = ()
) -> None:
    with bulk_writer(client) as writer:
        for entry in entries:
            writer.index(control_index(name), entry.key, entry.to_json())
        for entry in dropping:
            writer.delete(control_index(name), entry.key)
    client.indices.refresh(index=control_index(name))


def count_entries(client: Elasticsearch, name: str, *, after: int = 0) -> int:
    answer = client.count(index=control_index(name), query=_after(after), ignore_unavailable=True)
    return int(answer["count"])


def _after(position: int) -> dict[str, Any]:
    return Range(position={"gt": position}).to_dict()
