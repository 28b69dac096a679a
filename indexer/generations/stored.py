"""Places and reviews read back from a generation's indices."""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Any

from elasticsearch import Elasticsearch
from elasticsearch.dsl.function import RandomScore
from elasticsearch.dsl.query import (
    Bool,
    Exists,
    FunctionScore,
    GeoDistance,
    Match,
    MatchAll,
    Query,
    Terms,
)
from elasticsearch.helpers import scan

from indexer.errors import EngineError
from indexer.following.marks import SAME_ADDRESS_M, SAME_SPOT_M, Mark
from indexer.generations.documents import Document, place_of, review_of
from indexer.generations.manifest import Manifest
from indexer.generations.names import Kind, index_name
from indexer.records import Place, Review
from indexer.sources.merging.review_ids import newest_first

IDS_AT_ONCE = 500
IDS_ONE_BY_ONE = 2_000
HITS_AT_ONCE = 5_000
# The engine takes 1,024 clauses. A circle is one, and each letter of a name may be.
CIRCLES_AT_ONCE, NAMES_AT_ONCE, LONGEST_NAME = 200, 10, 100


class StoredCatalog:
    """Offers a build what a catalog of files does, and an update what it is about to change."""

    def __init__(self, client: Elasticsearch, name: str, manifest: Manifest) -> None:
        self._client, self._name, self._id = client, name, manifest.id
        self.review_count = manifest.review_count
        # Asking about one place costs as much as reading some 200.
        self._most_to_ask_about = max(20, manifest.place_count // 200)
        self._outlines: list[Place] | None = None
        self._has: dict[object, bool] = {}
        self._searched: set[tuple[float, float]] = set()  # the positions that `around` has met
        self._near: list[Place] = []

    @cached_property
    def places(self) -> list[Place]:
        """In slot order."""
        return [place_of(each) for each in self.place_documents()]

    def place_documents(self) -> list[Document]:
        sources = [hit["_source"] for hit in self._scan("places", MatchAll())]
        return sorted(sources, key=lambda each: each["slot"])

    def extra_names(self) -> set[str]:
        """The operator's own columns that any place has had in this generation."""
        index = index_name(self._name, self._id, "places")
        fields = self._client.indices.get_mapping(index=index)[index]["mappings"]["properties"]
        return set(fields["extra"].get("properties", ()))

    def outlines(self) -> list[Place]:
        """Every place, with only the fields by which a review may name it."""
        if self._outlines is None:
            fields = ["id", "other_ids", "name", "other_names", "address", "location"]
            hits = self._scan("places", MatchAll(), source_includes=fields)
            self._outlines = [place_of(hit["_source"]) for hit in hits]
            self._has = {key: True for p in self._outlines for key in (p.id, *p.other_ids)}
        return self._outlines

    def __contains__(self, place_id: object) -> bool:
        """Asks the engine about a few ids, and reads them all once there are many."""
        if len(self._has) >= IDS_ONE_BY_ONE:
            self.outlines()
        elif place_id not in self._has:
            self._has[place_id] = bool(self.find_places([str(place_id)]))
        return self._has.get(place_id, False)

    def reviews_of(self, place_ids: Sequence[str]) -> Iterator[list[Review]]:
        for documents in self.review_documents_of(place_ids):
            yield newest_first([review_of(each) for each in documents])

    def review_documents_of(self, place_ids: Sequence[str]) -> Iterator[list[Document]]:
        for some in _in_batches(place_ids):
            found = defaultdict(list)
            for hit in self._scan("reviews", Terms(place_id=some)):
                found[hit["_source"]["place_id"]].append(hit["_source"])
            yield from (found[each] for each in some)

    def starred_sample(self, limit: int) -> list[Review]:
        shuffle = RandomScore(seed=0, field="_seq_no")
        draw = FunctionScore(query=Exists(field="stars"), functions=[shuffle])
        hits = self._scan("reviews", draw, preserve_order=True)
        with closing(hits):
            return [review_of(hit["_source"]) for hit in islice(hits, limit)]

    def find_places(self, ids: Collection[str]) -> dict[str, tuple[int, Place]]:
        """The slot and record of each place that is stored under, or was merged from, an id."""
        found = {key: (each["slot"], place_of(each)) for key, each in self._get("places", ids)}
        missing = set(ids) - found.keys()
        for some in _in_batches(list(missing)):
            for hit in self._scan("places", Terms(other_ids=some)):
                place = place_of(hit["_source"])
                found |= dict.fromkeys(
                    missing & {*place.other_ids}, (hit["_source"]["slot"], place)
                )
        return found

    def places_near(self, places: Sequence[Place | Mark], within_m: float) -> list[Place]:
        positions = sorted({(each.lon, each.lat) for each in places})
        return self._any_of(
            [GeoDistance(distance=f"{within_m}m", location=[*e]) for e in positions]
        )

    def around(self, places: Sequence[Place | Mark]) -> list[Place]:
        """Every place that could be one of these, or be taken for one, and perhaps more."""
        places = list(dict.fromkeys(places))
        if len(places) > min(self._most_to_ask_about, IDS_ONE_BY_ONE):
            return self.places
        whole = [each for each in places if isinstance(each, Place)]
        ids = {id for each in places if isinstance(each, Mark) for id in each.ids}
        ids |= {id for each in whole for id in (each.id, *each.other_ids)}
        names = {each.name for each in whole if len(each.name) <= LONGEST_NAME}
        fresh = [each for each in places if (each.lat, each.lon) not in self._searched]
        self._searched |= {(each.lat, each.lon) for each in fresh}
        # The margin is for the engine, which rounds positions.
        self._near += self.places_near(fresh, SAME_ADDRESS_M + SAME_SPOT_M)
        found = [
            *self._near,
            *self._any_of(
                [Match(name={"query": each, "operator": "and"}) for each in names], NAMES_AT_ONCE
            ),
            *(place for _, place in self.find_places(ids).values()),
        ]
        return list({each.id: each for each in found}.values())

    def _any_of(self, queries: Sequence[Query], at_once: int = CIRCLES_AT_ONCE) -> list[Place]:
        found = {}
        for first in range(0, len(queries), at_once):
            for hit in self._scan("places", Bool(should=queries[first : first + at_once])):
                found[hit["_id"]] = place_of(hit["_source"])
        return [found[id] for id in sorted(found)]

    def find_reviews(self, ids: Collection[str]) -> dict[str, Review]:
        return {key: review_of(each) for key, each in self._get("reviews", ids)}

    def _get(self, kind: Kind, ids: Collection[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        index = index_name(self._name, self._id, kind)
        for some in _in_batches(list(ids)):
            for document in self._client.mget(index=index, ids=some)["docs"]:
                if "error" in document:
                    raise EngineError(f"A shard of {index} cannot be read: run `worthwalk doctor`.")
                if document["found"]:
                    yield document["_id"], document["_source"]

    def _scan(self, kind: Kind, query: Query, **options: Any) -> Generator[dict[str, Any]]:
        index, body = index_name(self._name, self._id, kind), {"query": query.to_dict()}
        yield from scan(self._client, body, size=HITS_AT_ONCE, index=index, **options)


def _in_batches(ids: Sequence[str]) -> Iterator[list[str]]:
    return (list(ids[first : first + IDS_AT_ONCE]) for first in range(0, len(ids), IDS_AT_ONCE))
