"""What an answer may add to its places: passages, factors, and a match further off."""

from collections.abc import Sequence

from indexer.geometry import straight_line_m
from indexer.text.word_lists import SMALL_WORDS
from search_app.answers import SearchAnswer
from search_app.dataset.clauses import Json, matching, term
from search_app.dataset.passages import passages, vouching_passages
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SearchQuery
from search_app.ranking.ranker import Ranker
from search_app.ranking.signals import Signals
from search_app.understanding.question import Question


def out_of_reach(snapshot: Snapshot, query: SearchQuery, matches: Json) -> list[str]:
    """Nothing was found. If something matches further off, say so."""
    nearest = {"_geo_distance": {"location": {"lat": query.lat, "lon": query.lon}}}
    request = {"query": matches, "sort": [nearest], "size": 1}
    for hit in snapshot.search(request)["hits"]["hits"]:
        place = hit["_source"]
        away_m = straight_line_m(*query.origin, place["location"]["lat"], place["location"]["lon"])
        name = place["name"] + (" (a sample)" if place["sample"] else "")
        cause = (
            "too far"
            if snapshot.router.distance_kind == "straight_line"
            else "too far or off the streets"
        )
        return [
            f"The nearest match is {name}, {away_m / 1000:.1f} km away in a straight line: "
            f"{cause} for this search."
        ]
    return []


def add_passages(snapshot: Snapshot, answer: SearchAnswer, question: Question) -> None:
    places = [feature["properties"] for feature in answer["features"]]
    ids = [place["id"] for place in places if place["review_count"]]
    terms = {
        row: term("text", word.term)
        for row, word in enumerate(question.words)
        if word.places and word.typed not in SMALL_WORDS
    }
    # A review that has the word "cheap" and does not vouch for it may well say "not cheap".
    doubtful = [terms.pop(row) for row in question.qualities if row in terms]
    related = question.need.words if question.need else {}
    saying = [*terms.values(), *matching("text", related)]
    found = vouching_passages(snapshot, ids, set(question.qualities.values()), saying)
    found |= passages(snapshot, [id for id in ids if id not in found], saying, doubtful)
    if question.need:
        rest = [id for id in ids if id not in found]
        found |= vouching_passages(snapshot, rest, question.need.qualities, saying)
    for place in places:
        place["passage"] = found.get(place["id"])


def add_explanations(
    snapshot: Snapshot, answer: SearchAnswer, ranker: Ranker, signals: Signals
) -> None:
    places = [feature["properties"] for feature in answer["features"]]
    ids = [place["id"] for place in places]

    def probe(queries: Sequence[Json]) -> list[dict[str, Json]]:
        among = [{"ids": {"values": ids}}, signals.filter]
        requests = [
            {
                "query": {"bool": {"must": each, "filter": among}},
                "size": len(ids),
                "_source": False,
                "explain": "term" in each,
            }
            for each in queries
        ]
        answers = snapshot.search_each(requests)
        return [{hit["_id"]: hit for hit in each["hits"]["hits"]} for each in answers]

    for place, why in zip(places, ranker.explain(ids, signals.params, probe), strict=True):
        place["explain"] = why
