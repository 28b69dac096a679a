"""Each place's reviews, summed up by the engine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mode

from indexer.errors import InputError
from search_app.analysis.intervals import Tally
from search_app.analysis.selection import NAME, Fields, chain_key, in_cell, selected
from search_app.dataset.clauses import Json, all_of, any_of, within_box
from search_app.dataset.snapshot import LARGEST_PAGE, Snapshot
from search_app.queries import Grouping, PlacesSelection

MOST_PLACES = 100_000
# With a bucket for each year too, this many stay under the engine's 65,535 buckets.
PLACES_AT_ONCE = 1_000
_IS_REVIEWED_OR_RATED = any_of(
    [{"range": {"review_count": {"gt": 0}}}, {"exists": {"field": "rating"}}]
)


@dataclass(frozen=True, slots=True)
class JudgedPlace:
    id: str
    group: str | None
    label: str | None
    score: float
    tally: Tally


def judged_places(
    snapshot: Snapshot, query: PlacesSelection, by: Grouping = "kind"
) -> list[JudgedPlace]:
    """The places that anyone has an opinion of. Overall, a rating stands in for lacking reviews."""
    fields = Fields.of(query)
    rating = ["rating"] if query.aspect == "overall" else []
    naming = [NAME, "unnamed"] if by == "brand" else []
    places = _places(snapshot, query, [by, fields.label, fields.score, *rating, *naming])
    if by == "brand":
        _take_shared_names_for_brands(list(places.values()))
    reviewed = _by_place(snapshot, list(places), fields, _opinions(fields))
    tallies = {bucket["key"]: _tally(bucket) for bucket in reviewed}
    for id, stored in places.items():
        if id not in tallies and "rating" in stored:
            tallies[id] = Tally(mean=(stored["rating"] - 3) / 2, reviews=0)
    return [
        JudgedPlace(
            id, each.get(by), each.get(fields.label), each.get(fields.score, 0), tallies[id]
        )
        for id, each in places.items()
        if id in tallies
    ]


def tallies_by_year(snapshot: Snapshot, query: PlacesSelection) -> dict[int, list[Tally]]:
    """A tally for each place that has dated reviews in the year."""
    fields = Fields.of(query)
    yearly = {"field": "date", "calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}
    by_year = {"years": {"date_histogram": yearly, "aggs": _opinions(fields)}}
    years: dict[int, list[Tally]] = {}
    for place in _by_place(snapshot, list(_places(snapshot, query, [])), fields, by_year):
        for bucket in place["years"]["buckets"]:
            years.setdefault(int(bucket["key_as_string"]), []).append(_tally(bucket))
    return dict(sorted(years.items()))


def batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[at : at + PLACES_AT_ONCE] for at in range(0, len(ids), PLACES_AT_ONCE))


def _take_shared_names_for_brands(places: Sequence[Json]) -> None:
    """Each chain then goes by its commonest spelling."""
    chains: dict[str, list[tuple[str, Json]]] = {}
    for place in places:
        if name := place.get("brand", None if place.get("unnamed") else place.get(NAME)):
            chains.setdefault(chain_key(name), []).append((name, place))
    for members in (each for each in chains.values() if len(each) > 1):
        spelling = mode(name for name, _ in members)
        for _, place in members:
            place["brand"] = spelling


def _places(snapshot: Snapshot, query: PlacesSelection, wanted: Sequence[str]) -> dict[str, Json]:
    """The wanted fields of each selected place, by its id."""
    has_label = Fields.of(query).is_labelled
    # Opinions that cancel out give no label. They belong in a mean, but the map counts labels.
    is_judged = _IS_REVIEWED_OR_RATED if query.aspect == "overall" and not query.cell else has_label
    filters = [*selected(snapshot, query), is_judged]
    filters += [in_cell(query.cell)] if query.cell else []
    filters += [within_box(*query.box)] if query.box else []
    if snapshot.counts([all_of(filters)])[0] > MOST_PLACES:
        raise InputError(
            f"Over {MOST_PLACES:,} places match, the limit: choose a category or give a bbox."
        )
    page: Json = {"query": all_of(filters), "sort": ["slot"], "size": LARGEST_PAGE}
    page |= {"stored_fields": "_none_", "docvalue_fields": ["id", *wanted]}
    places: dict[str, Json] = {}
    while True:
        hits = snapshot.search(page)["hits"]["hits"]
        for hit in hits:
            stored = {field: values[0] for field, values in hit["fields"].items()}
            places[stored["id"]] = stored
        if len(hits) < LARGEST_PAGE:
            return places
        page["search_after"] = hits[-1]["sort"]


def _by_place(snapshot: Snapshot, ids: Sequence[str], fields: Fields, aggs: Json) -> Iterator[Json]:
    """A bucket for each of these places, of its reviews that give an opinion."""
    for some in batches(ids):
        query = all_of([{"terms": {"place_id": some}}, {"exists": {"field": fields.opinion}}])
        places = {"terms": {"field": "place_id", "size": len(some)}, "aggs": aggs}
        body = {"size": 0, "query": query, "aggs": {"places": places}}
        found = snapshot.search(body, index=snapshot.generation.reviews_index)
        yield from found["aggregations"]["places"]["buckets"]


def _opinions(fields: Fields) -> Json:
    return {"opinions": {"extended_stats": {"field": fields.opinion}}}


def _tally(bucket: Json) -> Tally:
    opinions = bucket["opinions"]
    return Tally(opinions["avg"], opinions["count"], opinions["variance"])
