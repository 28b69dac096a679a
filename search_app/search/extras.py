"""What an answer may add to its places: passages and factors."""

from collections.abc import Sequence

from indexer.text.word_lists import SMALL_WORDS
from search_app.answers import Passage, SearchAnswer
from search_app.dataset.clauses import Json, matching, term
from search_app.dataset.passages import passages, vouching_passages
from search_app.dataset.snapshot import Snapshot
from search_app.ranking.ranker import Ranker
from search_app.ranking.signals import Signals
from search_app.understanding.subject import Subject


def add_passages(snapshot: Snapshot, answer: SearchAnswer, subjects: Sequence[Subject]) -> None:
    places = [feature["properties"] for feature in answer["features"]]
    found: dict[str, Passage] = {}
    for subject in subjects:
        ids = [each["id"] for each in places if each["review_count"] and each["id"] not in found]
        found |= _passages_on(snapshot, ids, subject)
    for place in places:
        place["passage"] = found.get(place["id"])


def _passages_on(snapshot: Snapshot, ids: Sequence[str], subject: Subject) -> dict[str, Passage]:
    terms = {
        row: term("text", word.term)
        for row, word in enumerate(subject.words)
        if word.places and word.typed not in SMALL_WORDS
    }
    # A review that has the word "cheap" and does not vouch for it may well say "not cheap".
    doubtful = [terms.pop(row) for row in subject.qualities if row in terms]
    related = subject.need.words if subject.need else {}
    saying = [*terms.values(), *matching("text", related)]
    found = vouching_passages(snapshot, ids, set(subject.qualities.values()), saying)
    found |= passages(snapshot, [id for id in ids if id not in found], saying, doubtful)
    if subject.need:
        rest = [id for id in ids if id not in found]
        found |= vouching_passages(snapshot, rest, subject.need.qualities, saying)
    return found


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
