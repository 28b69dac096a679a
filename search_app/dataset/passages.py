"""The words of a review that show why a place matched."""

from collections.abc import Sequence

from search_app.answers import Passage
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.snapshot import Snapshot

PASSAGE_CHARACTERS = 160
# Noncharacters, which text does not hold. Answers carry offsets, never markup.
_START, _END = "\ufdd0", "\ufdd1"
_HIGHLIGHT = {
    "pre_tags": [_START],
    "post_tags": [_END],
    "fields": {"text": {"number_of_fragments": 1, "fragment_size": PASSAGE_CHARACTERS}},
}


def passages(
    snapshot: Snapshot, place_ids: Sequence[str], terms: Sequence[str]
) -> dict[str, Passage]:
    """From each place's best-matching review, if it has one."""
    if not place_ids or not terms:
        return {}
    query = {
        "must": any_of(term("text", each) for each in terms),
        "filter": {"terms": {"place_id": place_ids}},
    }
    request = {"query": {"bool": query}, "size": len(place_ids), "collapse": {"field": "place_id"}}
    return {hit["fields"]["place_id"][0]: _passage(hit) for hit in _highlighted(snapshot, request)}


def spelling_in_reviews(snapshot: Snapshot, stem: str) -> str:
    """A whole word that some reviewer wrote, for a stemmed term."""
    for hit in _highlighted(snapshot, {"query": term("text", stem), "size": 1}):
        passage = _passage(hit)
        start, end = passage["highlights"][0]
        return passage["text"][start:end].lower()
    return stem


def _highlighted(snapshot: Snapshot, request: Json) -> list[Json]:
    extras = {
        "sort": ["_score", "id"],
        "highlight": _HIGHLIGHT,
        "_source": False,
        "track_total_hits": False,
    }
    found = snapshot.search(request | extras, index=snapshot.generation.reviews_index)
    return [hit for hit in found["hits"]["hits"] if "highlight" in hit]


def _passage(hit: Json) -> Passage:
    text, *marked = " ".join(hit["highlight"]["text"][0].split()).split(_START)
    highlights = []
    for piece in marked:
        match, _, rest = piece.partition(_END)
        highlights.append((len(text), len(text) + len(match)))
        text += match + rest
    return {"text": text, "highlights": highlights}
