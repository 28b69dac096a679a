"""What the latest updates replaced, kept beside the journal so that they can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Query, Range, Term
from elasticsearch.helpers import scan

from indexer.generations.bulk import bulk_writer
from indexer.generations.journal import NUMBERS, Entry
from indexer.generations.names import control_index

UPDATES_KEPT = 20
_HEADINGS = 0  # in place of an update's position, so that headings are listed without the steps


@dataclass(frozen=True, kw_only=True)
class PastUpdate:
    position: int
    at: str  # ISO 8601, UTC
    files: tuple[str, ...]
    places: int
    reviews: int


@dataclass(frozen=True)
class Step:
    """One place or review of an update."""

    reversal: Entry  # its record is the earlier one, or None if the update added the thing
    was_pinned: tuple[str, ...] = ()  # those of its fields that an earlier update had pinned

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(Entry.from_json(stored["reversal"]), tuple(stored["was_pinned"]))


def read_updates(client: Elasticsearch, name: str) -> list[PastUpdate]:
    """Oldest first."""
    stored = (each["heading"] for each in _read(client, name, Term(update=_HEADINGS)))
    found = [PastUpdate(**each | {"files": tuple(each["files"])}) for each in stored]
    return sorted(found, key=lambda each: each.position)


def read_steps(client: Elasticsearch, name: str, position: int | None = None) -> list[Step]:
    """Of the update at this position, or of all."""
    query = Range(update={"gt": _HEADINGS}) if position is None else Term(update=position)
    return [Step.from_json(each) for each in _read(client, name, query)]


def record_update(
    client: Elasticsearch, name: str, update: PastUpdate, steps: Sequence[Step]
) -> None:
    index = control_index(name)
    client.indices.put_mapping(index=index, properties=NUMBERS)  # format 1 mapped only `position`
    earlier = read_updates(client, name)
    # One with this position or a later one was cut short before it reached the journal.
    stale = [each for each in earlier if each.position >= update.position]
    for each in (*earlier[: 1 - UPDATES_KEPT], *stale):
        forget_update(client, name, each.position)
    heading = {"update": _HEADINGS, "heading": asdict(update)}
    client.index(index=index, id=f"update:{update.position}", document=heading)
    write_steps(client, name, steps)


def write_steps(client: Elasticsearch, name: str, steps: Iterable[Step]) -> None:
    with bulk_writer(client) as writer:
        for step in steps:
            stored = {"reversal": step.reversal.to_json(), "was_pinned": step.was_pinned}
            writer.index(control_index(name), _id(step), stored | {"update": step.reversal.undoes})


def forget_update(client: Elasticsearch, name: str, position: int) -> None:
    forget_steps(client, name, read_steps(client, name, position))
    client.options(ignore_status=404).delete(
        index=control_index(name), id=f"update:{position}", refresh=True
    )


def forget_steps(client: Elasticsearch, name: str, steps: Iterable[Step]) -> None:
    with bulk_writer(client) as writer:
        for step in steps:
            writer.delete(control_index(name), _id(step))


def _id(step: Step) -> str:
    return f"step:{step.reversal.key}"


def _read(client: Elasticsearch, name: str, query: Query) -> Iterable[dict[str, Any]]:
    hits = scan(
        client, {"query": query.to_dict()}, index=control_index(name), ignore_unavailable=True
    )
    return (hit["_source"] for hit in hits)
