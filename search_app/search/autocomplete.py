"""Completes what is being typed: categories first, then places and streets, nearest first."""

import numpy as np

from indexer.geometry import straight_line_m
from indexer.records import Position
from indexer.text.folding import fold
from search_app.answers import Collection, Completion, Feature, collection, feature, point
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of
from search_app.dataset.inventory import Holdings
from search_app.dataset.kinds import NOT_MINOR
from search_app.dataset.snapshot import Snapshot
from search_app.queries import AutocompleteQuery

MOST_CATEGORIES = 3
LONGEST_HOUSE_NUMBER = 6


def autocomplete(snapshot: Snapshot, query: AutocompleteQuery) -> Collection[Completion]:
    kinds: set[str] = set(query.kind or ("category", "place", "street", "address"))
    typed = fold(query.q)
    if not typed:
        return collection([])
    features: list[Feature[Completion]] = []
    if "category" in kinds:
        most = query.limit if len(kinds) == 1 else min(MOST_CATEGORIES, query.limit)
        names = snapshot.cached(Holdings).categories_starting(typed)[:most]
        features += [feature(None, {"kind": "category", "name": name}) for name in names]
    if kinds != {"category"} and len(features) < query.limit:
        given = None if query.lat is None or query.lon is None else Position(query.lat, query.lon)
        origin = given or snapshot.generation.centre
        hits = _nearest(snapshot, query.q, kinds, origin, query.limit - len(features))
        features += [_completion(hit, origin) for hit in hits]
    return collection(features)


def _nearest(
    snapshot: Snapshot, text: str, kinds: set[str], origin: Position, limit: int
) -> list[Json]:
    generation, words = snapshot.generation, text.split()
    numbers = [word for word in words if word[0].isdigit() and len(word) <= LONGEST_HOUSE_NUMBER]
    street = " ".join(word for word in words if word not in numbers)
    indices = [generation.places_index] if kinds & {"place", "address"} else []
    if "street" in kinds and generation.has_streets:
        indices.append(generation.streets_index)
    if not indices:
        return []

    of_streets = {"term": {"_index": generation.streets_index}}
    # Nearness scores under 1, so each tier of whole numbers comes before the next.
    matches = [_tier(4, _starting("completion", text), *([] if "place" in kinds else [of_streets]))]
    if numbers and street:
        # A house number is known only where a place has it. Failing that, offer the street.
        matches.append(_tier(1, _starting("completion", street), of_streets, name="street"))
        if "address" in kinds:
            number = _starting("address", " ".join(numbers))
            matches.append(_tier(2, _starting("address.prefixes", street), number, name="address"))
    near = {"field": "location", "origin": [origin.lon, origin.lat], "pivot": "1km"}
    query = {
        "must": [{"dis_max": {"queries": matches}}, {"distance_feature": near}],
        "filter": [STILL_TRADING, NOT_MINOR],
    }
    request = {"query": {"bool": query}, "size": limit, "track_total_hits": False}
    hits: list[Json] = snapshot.search(request, index=",".join(indices))["hits"]["hits"]
    return hits


def _starting(field: str, text: str) -> Json:
    """Words may also be closed up, as "Kaufinger Str" is in Kaufingerstraße."""
    spellings = {text, text.replace(" ", "")}
    return any_of({"match": {field: {"query": each, "operator": "and"}}} for each in spellings)


def _tier(score: int, *conditions: Json, name: str = "name") -> Json:
    return {"constant_score": {"filter": all_of(conditions), "boost": score, "_name": name}}


def _completion(hit: Json, origin: Position) -> Feature[Completion]:
    source = hit["_source"]
    is_street = isinstance(source["location"], list)
    spots = source["location"] if is_street else [source["location"]]
    away_m = straight_line_m(
        *origin, [each["lat"] for each in spots], [each["lon"] for each in spots]
    )
    nearest = int(np.argmin(away_m))
    properties: Completion = {
        "kind": "street",
        "name": source["name"],
        "straight_line_m": round(away_m[nearest]),
    }
    if not is_street:
        properties |= {
            "kind": "address" if hit.get("matched_queries") == ["address"] else "place",
            "id": source["id"],
            "address": source.get("address", ""),
            "sample": source["sample"],
        }
    return feature(point(spots[nearest]), properties)
