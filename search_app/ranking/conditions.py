"""What the words ask of a place. Each place is known to fit, known not to, or neither."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

import orjson

from indexer.kinds.lexicon import meanings_of
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from search_app.dataset.clauses import NOTHING, Json, all_of, any_of, none_of, term
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.dataset.snapshot import Snapshot
from search_app.ranking.hours import OpenHours
from search_app.understanding.errands import RESTAURANT
from search_app.understanding.labels import label_of_time, label_of_wish
from search_app.understanding.qualities import quality_granting
from search_app.understanding.question import Question
from search_app.understanding.reading import When, Wish

# The price levels that fit, and those that do not.
PRICES = {"cheap": ([1], [3, 4]), "moderate": ([1, 2], [3, 4]), "dear": ([3, 4], [1, 2])}
TOLD_BY_A_NAME = ("vegan", "vegetarian", "halal", "kosher")
CUISINE = "cuisine/"


@dataclass(frozen=True)
class Condition:
    label: str  # as a place's `unconfirmed` lists it
    fits: Json | None  # None if whatever does not fail fits
    fails: Json
    wish: Wish | None = None
    ideal: Json | None = None  # fits better still
    is_telling: bool = True  # Otherwise no place is known to fit, so it cannot order them.


class Conditions:
    """Remembers those of wishes. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._remembered = lru_cache(1_024)(self._of_wish)
        self._has_any = lru_cache(1_024)(
            lambda clause: snapshot.counts([orjson.loads(clause)]) != [0]
        )

    def of(self, question: Question) -> Iterator[Condition]:
        if question.when:
            yield self._of_time(question.when)
        for wish in question.wishes:
            yield replace(self._remembered(wish, question.languages), label=label_of_wish(wish))

    def _of_time(self, when: When) -> Condition:
        hours, now = (
            self._snapshot.cached(OpenHours),
            datetime.now(UTC).replace(second=0, microsecond=0),
        )
        condition = Condition(label_of_time(when), *hours.during(when, now))
        if when.ideally is None:
            return condition
        ideal, _ = hours.during(replace(when, first=when.ideally, last=when.ideally), now)
        return replace(condition, ideal=ideal)

    def _of_wish(self, wish: Wish, languages: tuple[str, ...]) -> Condition:
        """With no label, since that is in each request's own language."""
        fits, fails = self._verdicts(wish, languages)
        is_telling = fits is not None and self._has_any(orjson.dumps(fits))
        return Condition("", fits, fails, wish, is_telling=is_telling)

    def _verdicts(self, wish: Wish, languages: tuple[str, ...]) -> tuple[Json | None, Json]:
        value, vouched = wish.value, term("said_to_be", quality_granting(wish))
        match wish.about:
            case "feature":
                has, lacks = term("features", value), term("lacks", value)
                if wish.is_refused:
                    return lacks, has
                named = [{"match": {"name": value}}] if value in TOLD_BY_A_NAME else []
                return any_of([has, vouched, *named]), lacks
            case "wheelchair":
                return term("wheelchair", "yes"), term("wheelchair", "no")
            case "price":
                fits, fails = ({"terms": {"price": levels}} for levels in PRICES[value])
                return any_of([fits, vouched]), fails
            case "min_rating":
                above, below = ({"range": {"rating": {b: float(value)}}} for b in ("gte", "lt"))
                return above, below
            case "good":
                return term("good_at", value), term(f"aspects.{value}.label", "negative")
            case "quality":
                has = any_of([term("features", value), vouched])
                return (None, has) if wish.is_refused else (has, NOTHING)
            case "chain":
                return None, {"exists": {"field": "brand"}}
        if wish.is_refused:
            return self._refusal(value, languages)
        kinds = [k for k, sure in meanings_of(value, languages).items() if sure > Strength.TERM]
        return any_of([is_of_kind(kinds), houses_kind(kinds)]) if kinds else None, NOTHING

    def _refusal(self, words: str, languages: tuple[str, ...]) -> tuple[Json | None, Json]:
        sort, _, last = words.rpartition(" ")
        if sort and RESTAURANT in meanings_of(last, languages):
            # "German food" and "Thai restaurants" refuse the cuisine.
            is_cuisine = any(kind.startswith(CUISINE) for kind in _refused_kinds(sort, languages))
            words = sort if is_cuisine else words
        kinds = _refused_kinds(words, languages)
        called = [
            {"match": {field: {"query": words, "operator": "and"}}}
            for field in ("name_variants", "categories.words")
        ]
        by_kind = [is_of_kind(kinds), {"match": {"kinds": close_up(words)}}] if kinds else [NOTHING]
        fails = any_of([*called, *by_kind])
        if not any(kind.startswith(CUISINE) for kind in kinds):
            return None, fails
        # A restaurant with no cuisine may be Italian, and one with another cuisine is not.
        held = self._snapshot.cached(HeldKinds).counts
        cuisines = is_of_kind(kind for kind in held if kind.startswith(CUISINE))
        return all_of([cuisines, none_of([fails])]), fails


def _refused_kinds(words: str, languages: tuple[str, ...]) -> list[Kind]:
    """Those that it names. Failing that, the cuisines whose dish it is."""
    meanings = meanings_of(words, languages).items()
    return [kind for kind, strength in meanings if strength >= Strength.ALIAS] or [
        kind for kind, strength in meanings if strength > Strength.TERM and kind.startswith(CUISINE)
    ]
