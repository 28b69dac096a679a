"""The words of a review that show why a place matched."""

import re
from collections.abc import Collection, Sequence

from search_app.answers import Passage
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.snapshot import Snapshot

PASSAGE_CHARACTERS = 160
# Noncharacters, which text does not hold. Answers carry offsets, never markup.
_START, _END = "\ufdd0", "\ufdd1"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_HIGHLIGHT = {
    "pre_tags": [_START],
    "post_tags": [_END],
    "fields": {"text": {"number_of_fragments": 1, "fragment_size": PASSAGE_CHARACTERS}},
}


def passages(
    snapshot: Snapshot, place_ids: Sequence[str], saying: Sequence[Json], unless: Sequence[Json]
) -> dict[str, Passage]:
    """From each place's best-matching review, if it has one."""
    if not place_ids or not saying:
        return {}
    query = {
        "must": any_of(saying),
        "must_not": unless,
        "filter": {"terms": {"place_id": place_ids}},
    }
    request = {"query": {"bool": query}, "size": len(place_ids), "collapse": {"field": "place_id"}}
    return {hit["fields"]["place_id"][0]: _passage(hit) for hit in _highlighted(snapshot, request)}


def vouching_passages(
    snapshot: Snapshot, place_ids: Sequence[str], qualities: Collection[str], saying: Sequence[Json]
) -> dict[str, Passage]:
    """From a review of each place that speaks for a quality, at the words that do."""
    if not place_ids or not qualities:
        return {}
    from indexer.meaning.remarks import remark_reader

    vouching = any_of(term("vouches", each) for each in qualities)
    among = {"terms": {"place_id": place_ids}}
    request = {
        "query": {"bool": {"must": vouching, "should": saying, "filter": among}},
        "size": len(place_ids),
        "collapse": {"field": "place_id"},
        "sort": ["_score", "id"],
        "_source": ["text"],
    }
    reader, found = remark_reader(snapshot.generation.language), {}
    for hit in snapshot.search(request, index=snapshot.generation.reviews_index)["hits"]["hits"]:
        text, spans = reader.backing(hit["_source"]["text"], qualities)
        if spans:  # A later release may read the review otherwise.
            found[hit["fields"]["place_id"][0]] = _around(text, *spans[0])
    return found


def _around(text: str, start: int, end: int) -> Passage:
    """The sentence that holds a span, or as many whole words of it as fit."""
    room = PASSAGE_CHARACTERS // 2
    before = _SENTENCE_END.split(text[max(start - room - 1, 0) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + room + 1])[0]
    before = before.partition(" ")[2] if len(before) > room else before
    after = after.rpartition(" ")[0] if len(after) > room else after
    return _unmarked(before + _START + text[start:end] + _END + after)


def spelling_in_reviews(snapshot: Snapshot, stem: str) -> str | None:
    """A whole word that some reviewer wrote, for a stemmed term."""
    for hit in _highlighted(snapshot, {"query": term("text", stem), "size": 1}):
        passage = _passage(hit)
        start, end = passage["highlights"][0]
        return passage["text"][start:end].lower()
    return None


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
    return _unmarked(hit["highlight"]["text"][0])


def _unmarked(fragment: str) -> Passage:
    text, *marked = " ".join(fragment.split()).split(_START)
    highlights = []
    for piece in marked:
        match, _, rest = piece.partition(_END)
        highlights.append((len(text), len(text) + len(match)))
        text += match + rest
    return {"text": text, "highlights": highlights}
