"""A query's terms as the engine analyses them, and how many places hold each."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from indexer.errors import InputError
from indexer.text.folding import close_up
from indexer.text.ordinals import numbered
from indexer.text.scripts import composed, is_paired_by_cluster
from indexer.text.sounds import sounds_to_seek
from indexer.text.spellings import respellings
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.snapshot import Snapshot

MAX_WORDS = 32  # keeps every ranker within the engine's 1,024 clauses
MAX_REMEMBERED = 100_000
COUNTED_FIELDS = ("text", "spelling", "kinds")
OTHER_SPELLINGS = ("name_variants", "address_variants", "kinds", "guessed_kinds", "discussed_kinds")
OPTIONAL_FIELDS = ("review_text", "guessed_kinds", "discussed_kinds")


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    folded: str  # the same in bare letters, to be closed up with its neighbours
    term: str
    places: int  # that hold the term in their name, address, categories or reviews
    findable: int  # the same or, if there are none, places with another spelling or kind word
    labelled: int  # places that are called or described so, and not only in a review
    is_kind: bool  # it is a category of some place, or an everyday word for one
    respellings: tuple[str, ...] = ()  # such as "5" for "fifth", or in Latin letters
    sounds: tuple[str, ...] = ()  # if it is not findable, but a name in another script sounds so


class Token(NamedTuple):
    start: int
    end: int
    term: str
    places: int


def idf(places_holding: int, places: int) -> float:
    return 1 + math.log(max(places, 1) / (places_holding + 1))


def compounds(words: Sequence[Word], row: int) -> list[str]:
    """A word closed up with each of its neighbours: "brewhouse", and so also phrases."""
    pairs = [words[first : first + 2] for first in (row - 1, row) if 0 <= first < len(words) - 1]
    as_typed = [first.folded + second.folded for first, second in pairs]
    in_digits = ["".join(numbered([first.folded, second.folded])) for first, second in pairs]
    return list(dict.fromkeys(as_typed + in_digits))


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
        chunks = composed(text).lower().split()
        known = self._known
        if missing := [chunk for chunk in dict.fromkeys(chunks) if chunk not in known]:
            if len(known) > MAX_REMEMBERED:
                known = self._known = {chunk: known[chunk] for chunk in chunks if chunk in known}
            known.update(self._look_up(missing))
        distinct: dict[str, Word] = {}
        for chunk in chunks:
            for word in known[chunk]:
                distinct.setdefault(word.term, word)
        if len(distinct) > MAX_WORDS:
            raise InputError(
                f"The parameter q may hold at most {MAX_WORDS} different words.",
                code="too_many_words",
            )
        return list(distinct.values())

    def _look_up(self, chunks: list[str]) -> dict[str, tuple[Word, ...]]:
        text = " ".join(chunks)
        vectors = self._snapshot.client.termvectors(
            index=self._snapshot.generation.places_index,
            body={
                "doc": dict.fromkeys(COUNTED_FIELDS, text),
                "fields": COUNTED_FIELDS,
                "term_statistics": True,
                "field_statistics": False,
            },
        ).body.get("term_vectors", {})
        tokens = sorted(_tokens(vectors.get("text", {})))
        units = text.encode("utf-16-le")  # the engine's offsets count these
        typed = [_as_typed(token, units) for token in tokens]
        places, labels, kinds = (
            self._counts(field, vectors.get(field, {}), tokens, typed) for field in COUNTED_FIELDS
        )
        absent = [each for each, count in zip(typed, places, strict=True) if not count]
        alike = [{"terms": {"name_sounds": sounds_to_seek(each)}} for each in absent]
        counts = self._snapshot.counts([*alike, *map(_spelt_otherwise, absent)])
        sounding = dict(zip(absent, counts, strict=False))
        otherwise = dict(zip(absent, counts[len(absent) :], strict=True))

        found: dict[str, tuple[Word, ...]] = dict.fromkeys(chunks, ())
        ends = list(accumulate(len(chunk.encode("utf-16-le")) // 2 + 1 for chunk in chunks))
        for row, token in enumerate(tokens):
            findable = places[row] or otherwise[typed[row]]
            word = Word(
                typed=typed[row],
                folded=close_up(typed[row]),
                term=token.term,
                places=places[row],
                findable=findable,
                labelled=labels[row],
                is_kind=kinds[row] > 0,
                respellings=respellings(typed[row]),
                sounds=sounds_to_seek(typed[row]) if not findable and sounding[typed[row]] else (),
            )
            found[chunks[bisect_right(ends, token.start)]] += (word,)
        return found

    def _counts(self, field: str, vector: Json, tokens: list[Token], typed: list[str]) -> list[int]:
        """How many places hold each token in a field."""
        if self._snapshot.generation.shards == 1:  # term vectors count in one shard only
            by_start = {token.start: token.places for token in _tokens(vector)}
            return [by_start.get(token.start, 0) for token in tokens]
        if field == "spelling":  # which is not stemmed
            return self._snapshot.counts([{"match": {field: each}} for each in typed])
        return self._snapshot.counts([term(field, token.term) for token in tokens])


def _tokens(vector: Json) -> Iterator[Token]:
    for each, facts in vector.get("terms", {}).items():
        for token in facts["tokens"]:
            yield Token(token["start_offset"], token["end_offset"], each, facts.get("doc_freq", 0))


def _as_typed(token: Token, units: bytes) -> str:
    if is_paired_by_cluster(token.term):  # pairs overlap, so their offsets are rough
        return token.term
    return units[2 * token.start : 2 * token.end].decode("utf-16-le", "ignore") or token.term


def _spelt_otherwise(typed: str) -> Json:
    text = " ".join((typed, *respellings(typed)))
    return any_of({"match": {field: text}} for field in OTHER_SPELLINGS)
