"""A query's terms as the engine analyses them, and how many places hold each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from search_app.ranking.clauses import Json, any_of, term
from search_app.snapshot import Snapshot

MAX_REMEMBERED = 100_000
OTHER_SPELLINGS = ("name_variants", "address.loose", "kinds", "guessed_kinds", "discussed_kinds")
OPTIONAL_FIELDS = ("review_text", "guessed_kinds", "discussed_kinds")


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    term: str
    places: int  # that hold the term in their name, address, categories or reviews
    findable: int  # the same or, if there are none, places with another spelling or kind word
    labelled: bool  # some place is called or described so, and not only in a review


def idf(places_holding: int, places: int) -> float:
    return 1 + math.log(max(places, 1) / (places_holding + 1))


class Vocabulary:
    """Remembers what it has looked up, so that most searches make one call to the engine."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[str, tuple[Word, ...]] = {}

    @cached_property
    def empty_fields(self) -> frozenset[str]:
        counts = self._snapshot.counts([{"exists": {"field": each}} for each in OPTIONAL_FIELDS])
        return frozenset(
            each for each, count in zip(OPTIONAL_FIELDS, counts, strict=True) if not count
        )

    def words(self, text: str) -> list[Word]:
        """The distinct terms of `text`, in order."""
        chunks = text.lower().split()
        known = self._known
        if missing := [chunk for chunk in dict.fromkeys(chunks) if chunk not in known]:
            if len(known) > MAX_REMEMBERED:
                known = self._known = {chunk: known[chunk] for chunk in chunks if chunk in known}
            known.update(self._look_up(missing))
        distinct: dict[str, Word] = {}
        for chunk in chunks:
            for word in known[chunk]:
                distinct.setdefault(word.term, word)
        return list(distinct.values())

    def _look_up(self, chunks: list[str]) -> dict[str, tuple[Word, ...]]:
        snapshot, text = self._snapshot, " ".join(chunks)
        vectors = snapshot.client.termvectors(
            index=snapshot.generation.places_index,
            body={
                "doc": {"text": text, "spelling": text},
                "fields": ["text", "spelling"],
                "term_statistics": True,
                "field_statistics": False,
            },
        ).body.get("term_vectors", {})
        units = text.encode("utf-16-le")  # the engine's offsets count these
        tokens = sorted(_tokens(vectors.get("text", {})))
        typed = [
            units[2 * start : 2 * end].decode("utf-16-le", "ignore") or each
            for start, end, each, _ in tokens
        ]
        counts = [count for *_, count in tokens]
        labels = {start: count for start, _, _, count in _tokens(vectors.get("spelling", {}))}
        labelled = [labels.get(start, 0) for start, *_ in tokens]
        if snapshot.generation.shards > 1:  # term vectors count in one shard only
            counts = snapshot.counts([term("text", each) for _, _, each, _ in tokens])
            labelled = snapshot.counts([{"match": {"spelling": each}} for each in typed])
        absent = [each for each, count in zip(typed, counts, strict=True) if not count]
        others = dict(zip(absent, snapshot.counts([*map(_spelt_otherwise, absent)]), strict=True))

        found: dict[str, tuple[Word, ...]] = {}
        limits = accumulate(len(chunk.encode("utf-16-le")) // 2 + 1 for chunk in chunks)
        row = 0
        for chunk, limit in zip(chunks, limits, strict=True):
            words = []
            while row < len(tokens) and tokens[row][0] < limit:
                count = counts[row]
                findable = count or others[typed[row]]
                words.append(Word(typed[row], tokens[row][2], count, findable, labelled[row] > 0))
                row += 1
            found[chunk] = tuple(words)
        return found


def _tokens(vector: Json) -> Iterator[tuple[int, int, str, int]]:
    for each, facts in vector.get("terms", {}).items():
        for token in facts["tokens"]:
            yield token["start_offset"], token["end_offset"], each, facts.get("doc_freq", 0)


def _spelt_otherwise(typed: str) -> Json:
    return any_of({"match": {field: typed}} for field in OTHER_SPELLINGS)
