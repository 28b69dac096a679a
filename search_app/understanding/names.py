"""Finds the places that a text may be the name of, anywhere in the data."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import OSA

from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.prominence import FAMOUS
from indexer.records import Position
from indexer.text.folding import close_up, words_of
from indexer.text.spellings import respellings
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of, term
from search_app.dataset.kinds import borrows_its_name
from search_app.dataset.names import names_hold
from search_app.dataset.snapshot import Snapshot
from search_app.understanding.candidates import edits
from search_app.understanding.pieces import Span
from search_app.understanding.tokens import tokens_of

RENOWNED = 0.75  # Such a place may be meant even where another is called just as typed.
MOST_BEARERS = 20
LONGEST_NAME_WORDS = 12
SHORTEST_ALIKE = 4  # letters
REMEMBERED = 4_096
_EXACT = ("exact_name", "exact_other_names")
_FIELDS = [
    "id", "slot", "name", "other_names", "location", "address", "categories", "prominence",
    "time_zone", "sample", "brand", "minor", "kind",
]  # fmt: skip


@dataclass(frozen=True)
class Bearer:
    """A place whose names hold every word of the text."""

    source: Json
    is_exact: bool

    @property
    def position(self) -> Position:
        return Position(self.source["location"]["lat"], self.source["location"]["lon"])

    @property
    def prominence(self) -> float:
        return float(self.source.get("prominence", 0))

    def is_one_of(self, kinds: Collection[Kind]) -> bool:
        return "kind" in self.source and not with_broader([self.source["kind"]]).isdisjoint(kinds)

    def is_called(self, text: str) -> bool:
        """Whether that is its own name, and no translation or name of a neighbour."""
        return close_up(self.source["name"]) == close_up(text) and not borrows_its_name(self.source)


def contenders(bearers: Sequence[Bearer], text: str) -> Sequence[Bearer]:
    """Beside a shop called Vans, "Stadhuis van Helsinki" is no longer in the running."""
    if not any(each.is_called(text) for each in bearers):
        return bearers

    def contends(each: Bearer) -> bool:
        if each.prominence < RENOWNED:
            return each.is_called(text) or each.prominence < FAMOUS
        name = close_up(each.source["name"])
        return each.is_exact or all(word in name for word in words_of(text))

    return list(filter(contends, bearers))


def likeliest(bearers: Sequence[Bearer]) -> Bearer | None:
    """The one that is meant, if any is called just so or is famous."""
    known = (each for each in bearers if each.is_exact or each.prominence >= FAMOUS)
    return max(known, key=lambda each: each.prominence + FAMOUS * each.is_exact, default=None)


class Names:
    """Remembers its answers. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.bearers = lru_cache(REMEMBERED)(self._bearers)
        self.alike = lru_cache(REMEMBERED)(self._alike)
        self.span_in = lru_cache(REMEMBERED)(self._span_in)

    def _bearers(self, text: str) -> tuple[Bearer, ...]:
        """Those called just so come first, and then the best known."""
        exact = {"terms": {"whole_names": [close_up(text), *respellings(text)]}}
        *starts, _ = accumulate(map(close_up, words := words_of(text) or [text]))
        if starts:  # A name may be followed by its street.
            held = [any_of([names_hold(each), _in_address(each)]) for each in words[:-1]]
            held.append(_in_address(words[-1]))
            exact = any_of([exact, all_of([{"terms": {"exact_name": starts}}, *held])])
        scored = [_scoring(exact, 2), _scoring(names_hold(text), 0)]
        known = {"prominence": {"order": "desc", "missing": "_last"}}
        hits = self._hits(any_of(scored), _FIELDS, sort=["_score", known, "slot"])
        return tuple(Bearer(hit["_source"], hit["sort"][0] > 1) for hit in hits)

    def _alike(self, text: str) -> str | None:
        """A name that is one edit from the whole text."""
        if len(typed := close_up(text)) < SHORTEST_ALIKE:
            return None
        hits = self._hits({"fuzzy": {"exact_name": {"value": typed, "fuzziness": 1}}}, ["name"])
        names = (hit["_source"]["name"] for hit in hits)
        alike = (each for each in names if OSA.distance(close_up(each), typed) == 1)
        return min(alike, key=lambda each: (edits(typed, close_up(each)), each), default=None)

    def _span_in(self, text: str, taken: tuple[Span, ...], *, in_part: bool) -> Span | None:
        """The longest run of words that is a place's name, though the grammar took some of it.

        With `in_part`, the whole text counts too if it is only some of a name.
        """
        whole, *runs = _runs(text, taken, may_open=in_part)
        spans = {close_up(text[start:end]): (start, end) for start, end in runs}
        as_whole = [term("whole_names", close_up(text))]
        if in_part and len(text.split()) > 1:
            as_whole.append(names_hold(text))
        as_run = ({"terms": {field: list(spans)}} for field in _EXACT)
        query = any_of([_scoring(any_of(as_whole), 2), _scoring(any_of(as_run), 1)])
        hits = self._hits(query, ["name", "other_names"])
        if any(hit["_score"] > 1 for hit in hits):
            return whole
        sources = [hit["_source"] for hit in hits]
        names = {
            close_up(n) for each in sources for n in (each["name"], *each.get("other_names", ()))
        }
        return spans.get(max(names & spans.keys(), key=lambda name: (len(name), name), default=""))

    def _hits(self, query: Json, fields: Sequence[str], **more: object) -> list[Json]:
        request = {
            "query": {"bool": {"must": query, "filter": STILL_TRADING}},
            "size": MOST_BEARERS,
            "_source": fields,
            "track_total_hits": False,
        }
        hits: list[Json] = self._snapshot.search(request | more)["hits"]["hits"]
        return hits


def _runs(text: str, taken: Sequence[Span], *, may_open: bool) -> Iterator[Span]:
    """The whole text, and the runs that hold both words that were taken and others.

    With `may_open`, also an opening that was all taken, as in "La Nuit Seestraße".
    """
    tokens = tokens_of(text)
    is_taken = [any(start <= token.start < end for start, end in taken) for token in tokens]
    yield tokens[0].start, tokens[-1].end
    for first in range(len(tokens)):
        for last in range(first + 1, min(first + LONGEST_NAME_WORDS, len(tokens))):
            held = set(is_taken[first : last + 1])
            if len(held) == 2 or (may_open and first == 0 and held == {True}):
                yield tokens[first].start, tokens[last].end


def _scoring(condition: Json, score: float) -> Json:
    return {"constant_score": {"filter": condition, "boost": score}}


def _in_address(text: str) -> Json:
    return {"match": {"address_variants": text}}
