"""Which of a sentiment model's words no review of the generation has any more."""

from collections.abc import Collection, Sequence

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Bool, Ids, Match

from indexer.errors import EngineError
from indexer.generations.generation import Generation
from indexer.records import Review
from indexer.sentiment.forgetting import LearntItems
from indexer.sentiment.lexicon import NEGATED
from indexer.sentiment.model import SentimentModel
from indexer.writing.models import stored_models

# The engine matches stems, so its hits are read again by the model. The first few nearly always
# settle it, and a word with more hits than the last of these is nobody's own.
HITS_READ = (2, 200)
HITS_AT_ONCE = 1_000
# Format 1 does not say whether a model was given or trained. One was trained on these reviews if
# they have this share of its words.
OWN_SHARE = 0.75


def model_after(
    client: Elasticsearch, generation: Generation, before: Sequence[Review], after: Sequence[Review]
) -> SentimentModel | None:
    """The model once the reviews `before` have become those `after`, or None if it stays."""
    staying = {each.text for each in after}
    if not (leaving := [each for each in before if each.text not in staying]):
        return None
    learnt = LearntItems(stored_models(generation).sentiment)
    doubtful = learnt.found_in([each.text for each in leaving]) - learnt.found_in(list(staying))
    lost = _unsaid(client, generation, learnt, doubtful, [each.id for each in leaving])
    return learnt.model_without(lost) if lost else None


def model_swept(client: Elasticsearch, generation: Generation) -> SentimentModel | None:
    """For a model that may have outlived some reviews whose text is no longer known."""
    learnt = LearntItems(stored_models(generation).sentiment)
    words = learnt.trained_on()
    lost = _unsaid(client, generation, learnt, words, [])
    return learnt.model_without(lost) if 0 < len(lost) <= (1 - OWN_SHARE) * len(words) else None


def _unsaid(
    client: Elasticsearch,
    generation: Generation,
    learnt: LearntItems,
    items: Collection[str],
    leaving_ids: Sequence[str],
) -> set[str]:
    # One character tells nothing of a review, and the engine does not index Chinese ones singly.
    unsaid = {each for each in items if len(each.removeprefix(NEGATED)) > 1}
    passed_over, leaving = Ids(values=leaving_ids[:HITS_AT_ONCE]), set(leaving_ids)
    waiting = set(unsaid)
    for size in HITS_READ:
        has_more = set()
        while waiting:
            some = [waiting.pop() for _ in range(min(len(waiting), HITS_AT_ONCE // size))]
            searches: list[dict[str, object]] = []
            for item in some:
                words = {"query": item.removeprefix(NEGATED), "operator": "and"}
                query = Bool(filter=[Match(text=words)], must_not=[passed_over]).to_dict()
                searches += [{}, {"query": query, "size": size, "_source": ["text"]}]
            answers = client.msearch(index=generation.reviews_index, searches=searches)["responses"]
            if any("error" in each or each["_shards"]["failed"] for each in answers):
                raise EngineError("The reviews cannot all be read: run `worthwalk doctor`.")
            pages = [each["hits"]["hits"] for each in answers]
            texts = {
                h["_source"]["text"] for page in pages for h in page if h["_id"] not in leaving
            }
            unsaid -= learnt.found_in(list(texts))
            waiting &= unsaid
            has_more |= {item for item, page in zip(some, pages, strict=True) if len(page) == size}
        waiting = has_more & unsaid
    return unsaid - waiting
