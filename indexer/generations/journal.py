"""Updates and deletes, kept so that builds and rollbacks can apply them again.

The journal holds the latest entry for each place and review. Applying one twice changes nothing.
"""

from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal, Self

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Range
from elasticsearch.helpers import scan

from indexer.following.places import PlaceIndex, PlaceTrace
from indexer.following.reviews import ReviewTrace
from indexer.generations.bulk import bulk_writer
from indexer.generations.names import control_index
from indexer.records import Place, Review, place_from_json

NUMBERS = {name: {"type": "long"} for name in ("position", "undoes", "update")}
MAPPINGS = {"dynamic": False, "properties": NUMBERS}


@dataclass(frozen=True, kw_only=True)
class Entry:
    kind: Literal["place", "review"]
    id: str  # as it was when the entry was made
    place_id: str
    record: Place | Review | None = None  # None: deleted
    fields: tuple[str, ...] = ()  # of a place: those that were changed, and so outlast a build
    other_ids: tuple[str, ...] = ()  # of a place: its ids in the sources it was merged from
    position: int = 0  # shared by the entries of one command
    at: str = ""  # ISO 8601, UTC
    serial: int = 0  # tells apart the entries of things that had one id at different times
    # How the place, or the review and its place, are known again. Without them, ids must do.
    place_trace: PlaceTrace | None = None
    review_trace: ReviewTrace | None = None
    # What `record` stands in for: the files' version, or in a reversal the update's.
    instead_of: Place | Review | None = None
    seen_in: str = ""  # the generation whose files `instead_of` is from, if a build has seen it
    # A reversal takes the update at this position out of the generations that have it.
    undoes: int = 0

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
        suffix = f"~{self.serial}" if self.serial else ""
        return f"{f'undo-{self.undoes}-' if self.undoes else ''}{self.kind}{suffix}:{self.id}"

    @property
    def action(self) -> str:
        return "undo" if self.undoes else "delete" if self.record is None else "update"

    @property
    def place_ids(self) -> tuple[str, ...]:
        return self.place_id, *self.other_ids

    def places_in(self, index: PlaceIndex) -> list[Place]:
        """The entry's place, or the place of its review, followed by any copies."""
        if self.place_trace is None:
            return index.with_ids(self.place_ids)
        return index.find(self.place_trace)

    def followed_to(self, place: PlaceTrace | None, review: ReviewTrace | None = None) -> Self:
        """With these later sightings added to what is known."""
        return replace(
            self,
            place_trace=self.place_trace.joined(place) if self.place_trace else place,
            review_trace=self.review_trace.joined(review) if self.review_trace else review,
        )

    def with_key_outside(self, keys: Container[str]) -> Self:
        entry = replace(self, serial=0)
        while entry.key in keys:
            entry = replace(entry, serial=entry.serial + 1)
        return entry

    def to_json(self) -> dict[str, Any]:
        stored = asdict(self)
        for name in ("record", "instead_of"):
            if isinstance(record := getattr(self, name), Place):
                stored[name]["entrances"] = [list(each) for each in record.entrances]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        given = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        record_from = place_from_json if given["kind"] == "place" else lambda each: Review(**each)
        readers: dict[str, Any] = {
            "record": record_from,
            "instead_of": record_from,
            "fields": tuple,
            "other_ids": tuple,
            "place_trace": PlaceTrace.from_json,
            "review_trace": ReviewTrace.from_json,
        }
        read = {n: reader(given[n]) for n, reader in readers.items() if given.get(n) is not None}
        return cls(**given | read)


def read_entries(client: Elasticsearch, name: str, *, after: int = 0) -> list[Entry]:
    query = {"query": Range(position={"gt": after}).to_dict()}
    hits = scan(client, query, index=control_index(name), ignore_unavailable=True)
    entries = [Entry.from_json(hit["_source"]) for hit in hits]
    return sorted(entries, key=lambda each: (each.position, each.key))


def write_entries(
    client: Elasticsearch, name: str, entries: Iterable[Entry], *, dropping: Iterable[Entry] = ()
) -> None:
    written = set()
    with bulk_writer(client) as writer:
        for entry in entries:
            written.add(entry.key)
            writer.index(control_index(name), entry.key, entry.to_json())
        writer.flush()
        for key in {each.key for each in dropping} - written:
            writer.delete(control_index(name), key)
    client.indices.refresh(index=control_index(name))


def count_entries(client: Elasticsearch, name: str, *, after: int = 0) -> int:
    """All that come after a position, or with none given, those that outlast builds."""
    query = Range(position={"gt": after})
    wanted = query if after else query & ~Range(undoes={"gt": 0})
    index = control_index(name)
    return int(client.count(index=index, query=wanted.to_dict(), ignore_unavailable=True)["count"])
