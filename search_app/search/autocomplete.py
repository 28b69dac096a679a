"""Completes what is being typed: categories first, then places, streets and addresses."""

from dataclasses import replace

from indexer.records import Position
from indexer.text.folding import fold
from search_app.answers import Collection, Completion, Feature, collection, feature, point
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of
from search_app.dataset.inventory import Holdings
from search_app.dataset.kinds import NOT_MINOR
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.answering import whereabouts_of
from search_app.geocoding.backward import nearest_point_of
from search_app.geocoding.forward import complete
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import Match, Scope, apart_m
from search_app.geocoding.written import taken_apart
from search_app.queries import AutocompleteQuery

MOST_CATEGORIES = 3
LONGEST_HOUSE_NUMBER = 6
# Completions come in these tiers, and nearest first within each.
WHOLE_ADDRESS, NAME, PLACES_ADDRESS, BEGUN_ADDRESS, NUMBER_NOT_MAPPED, MISTYPED = range(6)

Tiered = tuple[int, Feature[Completion]]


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
    if kinds != {"category"} and (room := query.limit - len(features)):
        scope = Scope(bias=query.position or snapshot.generation.centre, limit=room)
        found = _mapped(snapshot, query.q, kinds, scope) + _places(snapshot, query.q, kinds, scope)
        features += _in_order(found)[:room]
    return collection(features)


def _in_order(found: list[Tiered]) -> list[Feature[Completion]]:
    """A house is listed once, however many places it holds. A typo is supposed only if need be."""
    found = [each for each in found if each[0] != MISTYPED] or found
    found.sort(key=lambda each: (each[0], each[1]["properties"]["straight_line_m"]))
    distinct: dict[object, Feature[Completion]] = {}
    for rank, (tier, each) in enumerate(found):
        facts = each["properties"]
        name = fold(facts["name"]) if facts["kind"] == "address" else rank
        distinct.setdefault(rank if tier != PLACES_ADDRESS and name in distinct else name, each)
    return list(distinct.values())


def _mapped(snapshot: Snapshot, text: str, kinds: set[str], scope: Scope) -> list[Tiered]:
    gazetteer, wanted = gazetteer_of(snapshot), {"street": "street", "house": "address"}
    scope = replace(scope, kinds=[kind for kind in scope.kinds if wanted.get(kind) in kinds])
    found: list[Tiered] = []
    for match in complete(gazetteer, text, scope) if scope.kinds else ():
        position = nearest_point_of(gazetteer, match, scope.bias)
        facts: Completion = {
            "kind": "address" if match.kind == "house" else "street",
            "name": match.name,
            "address": match.note or whereabouts_of(match),
            "straight_line_m": round(apart_m(scope.bias, position)),
        }
        found.append((_tier_of(match, text), feature(point(position._asdict()), facts)))
    return found


def _tier_of(match: Match, text: str) -> int:
    if match.mistyped:
        return MISTYPED
    if match.kind == "house":
        is_whole = f" {fold(match.housenumber or '')} " in f" {fold(text)} "
        return WHOLE_ADDRESS if is_whole else BEGUN_ADDRESS
    return NUMBER_NOT_MAPPED if match.note else NAME


def _places(snapshot: Snapshot, text: str, kinds: set[str], scope: Scope) -> list[Tiered]:
    words, origin = text.split(), scope.bias
    numbers = [word for word in words if word[0].isdigit() and len(word) <= LONGEST_HOUSE_NUMBER]
    street = " ".join(word for word in words if word not in numbers)
    # Nearness scores under 1, so each tier of whole numbers comes before the next.
    matches = [_tier(4, _starting("completion", text))] if "place" in kinds else []
    if numbers and street and "address" in kinds:
        number = _starting("address", " ".join(numbers))
        matches.append(_tier(2, _starting("address.prefixes", street), number, name="address"))
    if not matches:
        return []
    near = {"field": "location", "origin": [origin.lon, origin.lat], "pivot": "1km"}
    query = {
        "must": [{"dis_max": {"queries": matches}}, {"distance_feature": near}],
        "filter": [STILL_TRADING, NOT_MINOR],
    }
    request = {"query": {"bool": query}, "size": scope.limit, "track_total_hits": False}
    return [_completion(hit, origin) for hit in snapshot.search(request)["hits"]["hits"]]


def _starting(field: str, text: str) -> Json:
    """Words may also be closed up, as "Kaufinger Str" is in Kaufingerstraße."""
    spellings = {text, text.replace(" ", "")}
    return any_of({"match": {field: {"query": each, "operator": "and"}}} for each in spellings)


def _tier(score: int, *conditions: Json, name: str = "name") -> Json:
    return {"constant_score": {"filter": all_of(conditions), "boost": score, "_name": name}}


def _completion(hit: Json, origin: Position) -> Tiered:
    source, is_address = hit["_source"], hit.get("matched_queries") == ["address"]
    address = source.get("address", "")
    facts: Completion = {
        "kind": "address" if is_address else "place",
        "name": (taken_apart(address).house or address) if is_address else source["name"],
        "straight_line_m": round(apart_m(origin, Position(**source["location"]))),
        "id": source["id"],
        "address": address,
        "sample": source["sample"],
    }
    return PLACES_ADDRESS if is_address else NAME, feature(point(source["location"]), facts)
