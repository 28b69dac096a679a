"""One generation, opened for answering. A request uses a single snapshot from start to end."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from elasticsearch import ApiError, Elasticsearch

from indexer.errors import EngineError, InputError
from indexer.generations import Generation
from indexer.records import Position
from search_app.dataset.clauses import Json, everything
from search_app.routing.protocol import RouterProtocol
from search_app.routing.router import Router
from search_app.routing.straight_lines import StraightLines

ENGINE_TIMEOUT_S = 10
MAX_DISTINCT_VALUES = 20_000
LARGEST_PAGE = 10_000
# In the words of either engine, and of the Lucene inside them.
TOO_MANY_CLAUSES = re.compile(r"too[_ ]many[_ ](nested[_ ])?clauses|maxClauseCount")

Value = TypeVar("Value")


class Snapshot:
    def __init__(self, client: Elasticsearch, generation: Generation) -> None:
        self.client = client.options(request_timeout=ENGINE_TIMEOUT_S + 2)
        self.generation = generation
        streets, anchors = generation.streets(), generation.anchors()
        self.router: RouterProtocol = (
            StraightLines(generation.positions()) if streets is None else Router(streets, anchors)
        )
        # Term statistics are per shard unless they are gathered first.
        self.search_type = "dfs_query_then_fetch" if generation.shards > 1 else "query_then_fetch"
        self._cache: dict[Callable[[Snapshot], Any], Any] = {}
        self._building = threading.RLock()

    def cached(self, make: Callable[["Snapshot"], Value]) -> Value:
        """`make(self)`, made once: the place for whatever may be kept as long as the data is."""
        if make not in self._cache:
            with self._building:
                if make not in self._cache:
                    self._cache[make] = make(self)
        value: Value = self._cache[make]
        return value

    def search(self, body: Json, *, index: str | None = None) -> Json:
        """A search of the places, or of `index`. Anything less than a whole answer raises."""
        try:
            found = self.client.search(
                index=index or self.generation.places_index,
                body=body | {"timeout": f"{ENGINE_TIMEOUT_S}s"},
                search_type=self.search_type,
                # Refused below instead: the client would repeat a search that the engine refused.
                allow_partial_search_results=True,
            )
        except ApiError as error:
            _refuse_if_too_large(error.body)
            raise
        return _whole(found.body)

    def nearest(self, matches: Json, origin: Position) -> Json | None:
        """The stored place that is nearest in a straight line."""
        by_distance = {"_geo_distance": {"location": origin._asdict()}}
        hits = self.search({"query": matches, "sort": [by_distance], "size": 1})["hits"]["hits"]
        return hits[0]["_source"] if hits else None

    def search_each(self, bodies: Sequence[Json]) -> list[Json]:
        """Several searches of the places in one round trip."""
        if not bodies:
            return []
        header = {"search_type": self.search_type}
        found = self.client.msearch(
            index=self.generation.places_index,
            searches=[line for body in bodies for line in (header, body)],
        )
        return [_whole(each) for each in found["responses"]]

    def counts(self, queries: Sequence[Json]) -> list[int]:
        """How many places each query matches."""
        bodies = [{"query": query, "size": 0, "track_total_hits": True} for query in queries]
        return [each["hits"]["total"]["value"] for each in self.search_each(bodies)]

    def slots(self, filters: Sequence[Json]) -> list[int]:
        """The slot of every place that passes the filters."""
        page = {
            "query": {"bool": {"filter": filters}},
            "sort": ["slot"],
            "size": LARGEST_PAGE,
            "_source": False,
        }
        slots: list[int] = []
        while True:
            after = {"search_after": slots[-1:]} if slots else {}
            hits = self.search(page | after)["hits"]["hits"]
            slots += [hit["sort"][0] for hit in hits]
            if len(hits) < LARGEST_PAGE:
                return slots

    def distinct_values(self, field: str, query: Json | None = None) -> dict[str, int]:
        """A keyword field's values with their counts of places, the commonest first."""
        values = {"terms": {"field": field, "size": MAX_DISTINCT_VALUES}}
        body = {"size": 0, "query": query or everything(), "aggs": {"values": values}}
        buckets = self.search(body)["aggregations"]["values"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def _refuse_if_too_large(failure: object) -> None:
    """Only the engine can count clauses: its analysis makes them, and a cluster sets the limit."""
    if TOO_MANY_CLAUSES.search(str(failure)):
        raise InputError(
            "The search holds too many words: shorten q, or give fewer of category.",
            code="too_many_words",
        )


def _whole(found: Json) -> Json:
    if found.get("timed_out"):
        raise EngineError("The engine ran out of time, so try again or narrow the search.")
    if "error" in found or found["_shards"]["successful"] < found["_shards"]["total"]:
        _refuse_if_too_large(found.get("error") or found["_shards"])
        raise EngineError("Part of the index did not answer, so try again shortly.")
    return found
