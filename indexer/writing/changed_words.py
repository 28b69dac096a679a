"""Keeping the stored words of reviews in step with updates and take-downs."""

from collections.abc import Collection, Sequence

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Bool, Ids, Match

from indexer.errors import EngineError
from indexer.generations.generation import Generation
from indexer.meaning.encoder import Encoder
from indexer.meaning.part import MODEL_PART, WORDS_PART
from indexer.meaning.review_words import MOST_WORDS, ReviewWords, WordCounter, stems_in

WORDS_AT_ONCE = 200


def words_after(
    client: Elasticsearch,
    generation: Generation,
    place_ids: Collection[str],
    before: Sequence[str],
    after: Sequence[Sequence[str]],
) -> ReviewWords | None:
    """Once those places' texts `before` have become `after`, by place. None if nothing changes."""
    folder, model = generation.folder(WORDS_PART), generation.folder(MODEL_PART)
    staying = {text for texts in after for text in texts}
    if folder is None or model is None or staying == (earlier := set(before)):
        return None
    words = ReviewWords.load(folder)
    doubtful = words.among(stems_in(earlier - staying) - stems_in(staying))
    lost = _said_nowhere_else(client, generation, doubtful, set(place_ids))
    words, counter = words.without(lost), WordCounter(len(staying))
    for texts in after:
        counter.add([text for text in texts if text not in earlier])
    if new := words.lacking(counter.places_by_word, MOST_WORDS):
        words = words.joined_by(new, Encoder(model))
    return words if lost or new else None


def _said_nowhere_else(
    client: Elasticsearch, generation: Generation, words: Sequence[str], place_ids: set[str]
) -> set[str]:
    """The engine still holds the old texts of `place_ids`, so those places do not count."""
    unsaid = set()
    for start in range(0, len(words), WORDS_AT_ONCE):
        some = words[start : start + WORDS_AT_ONCE]
        others = [Ids(values=sorted(place_ids))]
        saying = {word: Match(review_text=word).to_dict() for word in some}
        found = client.search(
            index=generation.places_index,
            query=Bool(must_not=others).to_dict(),
            aggs={"saying": {"filters": {"filters": saying}}},
            size=0,
        )
        if found["timed_out"] or found["_shards"]["successful"] < found["_shards"]["total"]:
            raise EngineError("The places cannot all be read: run `worthwalk doctor`.")
        counts = found["aggregations"]["saying"]["buckets"]
        unsaid |= {word for word in some if not counts[word]["doc_count"]}
    return unsaid
