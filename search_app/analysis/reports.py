"""Groups ranked, the years in turn, and the places behind either."""

from indexer.kinds.words import label
from search_app.analysis.intervals import Spread, Tally
from search_app.analysis.selection import ORDER_SIGN
from search_app.analysis.tallies import JudgedPlace, batches, judged_places, tallies_by_year
from search_app.answers import (
    Feature,
    GroupRanking,
    JudgedPlaces,
    PlaceOpinion,
    RankedGroup,
    YearlyTrend,
    YearOpinion,
    feature,
    point,
)
from search_app.dataset.clauses import Json
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.queries import PlacesSelection, SentimentPlacesQuery, SentimentRankingQuery

_SHOWN = ["name", "unnamed", "address", "location", "kind", "brand", "district", "sample"]


def rank_groups(snapshot: Snapshot, query: SentimentRankingQuery) -> GroupRanking:
    places = judged_places(snapshot, query, query.by)
    if not places:
        return {"groups": [], "total": 0, "average": None, "ungrouped": 0}
    members: dict[str, list[Tally]] = {}
    for place in places:
        if place.group is not None:
            members.setdefault(place.group, []).append(place.tally)
    every = [place.tally for place in places]
    spread = Spread.of(every)
    average = spread.pool(every)
    groups: list[RankedGroup] = []
    for key, tallies in members.items():
        pooled = spread.pool(tallies)
        groups.append(
            {
                "key": key,
                "name": label(key) if query.by == "kind" else key,
                "places": len(tallies),
                "reviews": sum(each.reviews for each in tallies),
                "mean": round(pooled.mean, 3),
                **pooled.interval(towards=average),
            }
        )
    sign = ORDER_SIGN[query.order]
    groups.sort(key=lambda each: (sign * each["estimate"], -each["reviews"], each["key"]))
    return {
        "groups": groups[: query.limit],
        "total": len(groups),
        "average": round(average.mean, 3),
        "ungrouped": sum(place.group is None for place in places),
    }


def yearly_trend(snapshot: Snapshot, query: PlacesSelection) -> YearlyTrend:
    by_year = tallies_by_year(snapshot, query)
    if not by_year:
        return {"years": []}
    spread = Spread.of([each for tallies in by_year.values() for each in tallies])
    years: list[YearOpinion] = [
        {
            "year": year,
            "places": len(tallies),
            "reviews": sum(each.reviews for each in tallies),
            **spread.pool(tallies).interval(),
        }
        for year, tallies in by_year.items()
    ]
    return {"years": years}


def list_places(snapshot: Snapshot, query: SentimentPlacesQuery) -> JudgedPlaces:
    sign = ORDER_SIGN[query.order]
    places = sorted(judged_places(snapshot, query), key=lambda each: (sign * each.score, each.id))
    shown = places[: query.limit]
    sources: dict[str, Json] = {}
    for ids in batches([each.id for each in shown]):
        found = snapshot.search(
            {"query": {"ids": {"values": ids}}, "size": len(ids), "_source": _SHOWN}
        )
        sources |= {hit["_id"]: hit["_source"] for hit in found["hits"]["hits"]}
    # A place may be taken down between the two searches.
    features = [_feature(each, sources[each.id]) for each in shown if each.id in sources]
    return {"type": "FeatureCollection", "features": features, "total": len(places)}


def _feature(place: JudgedPlace, source: Json) -> Feature[PlaceOpinion]:
    opinion: PlaceOpinion = {
        "id": place.id,
        "name": name_in(source, None),
        "address": source.get("address", ""),
        "kind": source.get("kind"),
        "brand": source.get("brand"),
        "district": source.get("district"),
        "sample": source["sample"],
        "lat": source["location"]["lat"],
        "lon": source["location"]["lon"],
        "label": place.label,
        "score": round(place.score, 3),
        "mean": round(place.tally.mean, 3),
        "reviews": place.tally.reviews,
    }
    return {**feature(point(source["location"]), opinion), "id": place.id}
