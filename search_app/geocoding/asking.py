"""The engine's candidates for a text or a position."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from indexer.addresses.words import spellings_of
from indexer.records import Position
from indexer.text.folding import words_of
from search_app.dataset.clauses import STILL_TRADING, Json, any_of, everything, term, within_box
from search_app.dataset.name_starts import may_start_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.matches import Scope
from search_app.geocoding.typed import LONGEST_NAME, MOST_WORDS, Typed

_FIELDS = [
    "id", "other_ids", "name", "other_names", "location", "address", "categories", "prominence",
    "time_zone", "sample", "translations", "minor", "unnamed", "kind",
]  # fmt: skip
# A word of a name scores 1. Prominence and nearness together score less, so they only break ties.
_PROMINENCE_STEPS, _PER_STEP, _NEARNESS = (0.2, 0.4, 0.6, 0.8), 0.12, 0.4
_PREFERRED = 1
_WITH_A_TYPO = {"fuzziness": "AUTO:4,99", "max_expansions": 20}


def holding_every_word(snapshot: Snapshot, typed: Typed, scope: Scope) -> list[Json]:
    """The few to judge first, where the whole text may be a name. Otherwise none."""
    words = words_of(typed.text)
    if scope.unfinished or not may_start_a_name(snapshot, "".join(words)):
        return []
    in_name = {"query": " ".join(words[:MOST_WORDS]), "operator": "and"}
    whole = _scoring(len(words), term("whole_names", "".join(words)))
    return _best(snapshot, _named([whole, {"match": {"name_variants": in_name}}]), scope, [])


def named_like(
    snapshot: Snapshot, typed: Typed, scope: Scope, *, mistyped: bool = False
) -> list[Json]:
    words = words_of(typed.text)
    by_length = defaultdict(list, {len(words): ["".join(words)]})
    for start in range(min(len(words), MOST_WORDS)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            by_length[end - start].append("".join(words[start:end]))
    clauses = [_scoring(n, {"terms": {"whole_names": names}}) for n, names in by_length.items()]
    text = " ".join(words[:MOST_WORDS])
    clauses.append({"match": {"name_variants": text}})
    if mistyped:
        clauses.append({"match": {"spelling": {"query": text, **_WITH_A_TYPO}}})
        whole = {"value": "".join(words), "fuzziness": 1}
        clauses.append(_scoring(2 * len(words), {"fuzzy": {"whole_names": whole}}))
    if scope.unfinished:
        clauses.append({"match": {"completion": {"query": text, "operator": "and"}}})
        clauses.append(_scoring(len(words), {"prefix": {"whole_names": "".join(words)}}))
    in_address = {"match": {"address_variants": {"query": text, "boost": 0.3}}}
    return _best(snapshot, _named(clauses), scope, [in_address])


def addressed_like(snapshot: Snapshot, typed: Typed, scope: Scope) -> list[Json]:
    words = words_of(typed.text)[:MOST_WORDS]
    joined = (first + second for first, second in pairwise(words))
    spellings = dict.fromkeys([*words, *joined, *spellings_of(typed.words[:MOST_WORDS])])
    letters = " ".join(word for word in words if word.isalpha())
    clauses: list[Json] = [
        {"match": {"address_variants": " ".join(spellings)}},
        {"match": {"address_variants": {"query": letters, "boost": 0.5, **_WITH_A_TYPO}}},
    ]
    return _best(snapshot, any_of(clauses), scope, [])


def best_places(snapshot: Snapshot, scope: Scope) -> list[Json]:
    return _best(snapshot, everything(), scope, [])


def nearest_places(
    snapshot: Snapshot,
    position: Position,
    radius_m: float,
    limit: int,
    filters: Sequence[Json] = (),
) -> list[Json]:
    point = position._asdict()
    circle = {"geo_distance": {"distance": f"{radius_m:.3f}m", "location": point}}
    query = {"bool": {"filter": [circle, STILL_TRADING, *filters]}}
    return _sources(snapshot, query, limit, sort=[{"_geo_distance": {"location": point}}])


def _best(snapshot: Snapshot, matching: Json, scope: Scope, extras: list[Json]) -> list[Json]:
    origin, pivot = [scope.bias.lon, scope.bias.lat], f"{scope.bias_radius_m:.0f}m"
    near = {"field": "location", "origin": origin, "pivot": pivot, "boost": _NEARNESS}
    known = [_scoring(_PER_STEP, {"range": {"prominence": {"gte": p}}}) for p in _PROMINENCE_STEPS]
    preferred = [_scoring(_PREFERRED, each) for each in scope.preferred]
    query = {
        "must": matching,
        "should": [{"distance_feature": near}, *known, *preferred, *extras],
        "filter": [STILL_TRADING, *([within_box(*scope.box)] if scope.box else [])],
    }
    return _sources(snapshot, {"bool": query}, scope.pool)


def _named(clauses: list[Json]) -> Json:
    return {"bool": {"must": any_of(clauses), "must_not": term("unnamed", True)}}


def _scoring(score: float, condition: Json) -> Json:
    return {"constant_score": {"filter": condition, "boost": score}}


def _sources(snapshot: Snapshot, query: Json, size: int, **more: object) -> list[Json]:
    request = {"query": query, "size": size, "_source": _FIELDS, "track_total_hits": False, **more}
    return [hit["_source"] for hit in snapshot.search(request)["hits"]["hits"]]
