"""What people go out for, such as art or drinks, and which places offer it."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cache, lru_cache
from importlib.resources import files

from indexer.kinds.everyday_words import singular
from indexer.kinds.presets import Kind, taggings
from indexer.text.folding import close_up, fold

# One reviewer may say anything, so a sign needs this many, and this share of those read.
LEAST_WITNESSES, WITNESS_SHARE = 2, 0.25


@dataclass(frozen=True, slots=True)
class Pursuit:
    """data/pursuits.toml says what each part means."""

    name: str
    words: tuple[str, ...]
    kinds: frozenset[Kind]
    categories: tuple[str, ...]
    if_known: frozenset[Kind]
    signs: tuple[str, ...]
    among: frozenset[str]
    at_once: frozenset[str]
    nearly: tuple[str, ...]


@cache
def all_pursuits() -> dict[str, Pursuit]:
    rows = tomllib.loads((files("indexer.kinds") / "data/pursuits.toml").read_text("utf-8"))

    def kinds(patterns: str) -> frozenset[Kind]:
        return frozenset(kind for each in patterns.split() for kind in matching(taggings(), each))

    def phrases(listed: str) -> tuple[str, ...]:
        return tuple(filter(None, listed.split(", ")))

    return {
        name: Pursuit(
            name=name,
            words=phrases(row["words"]),
            kinds=kinds(row.get("kinds", "")),
            categories=tuple(map(plain_category, phrases(row.get("categories", "")))),
            if_known=kinds(row.get("if_known", "")),
            signs=phrases(row.get("signs", "")),
            among=frozenset(row.get("among", "").split()),
            at_once=frozenset(row.get("at_once", "").split()),
            nearly=tuple(row.get("nearly", "").split()),
        )
        for name, row in rows.items()
    }


def plain_category(category: str) -> str:
    return singular(fold(category))


def pursuit_called(phrase: str) -> Pursuit | None:
    return _by_word().get(close_up(plain_category(phrase)))


@lru_cache(maxsize=65_536)
def pursuits_of(
    kinds: frozenset[Kind], categories: tuple[str, ...], *, is_known: bool
) -> frozenset[str]:
    plain = [plain_category(each) for each in categories]
    return frozenset(
        pursuit.name
        for pursuit in all_pursuits().values()
        if kinds & pursuit.kinds
        or (is_known and kinds & pursuit.if_known)
        or any(_ends_with(each, listed) for each in plain for listed in pursuit.categories)
    )


def pursuits_shown(pursuits: Collection[str], name: str, reviews: Sequence[str]) -> set[str]:
    """The further pursuits of a place that has `pursuits`. Its texts are in lower case."""
    shown, by_length = set(), sorted(reviews, key=len)
    for pursuit, signs in _signs_among(frozenset(pursuits)):
        needed = _witnesses_needed(len(reviews)) if pursuit.at_once.isdisjoint(pursuits) else 1
        # Enough witnesses would include one of these, so most often the longest need no reading.
        shortest = by_length[: max(len(reviews) + 1 - math.ceil(needed), 0)]
        if signs.search(name) or (
            any(map(signs.search, shortest))
            and sum(bool(signs.search(each)) for each in reviews) >= needed
        ):
            shown.add(pursuit.name)
    return shown


def widely_said(by_review: Iterable[Collection[str]]) -> set[str]:
    """What enough of the reviews say."""
    reviews = list(by_review)
    votes = Counter(each for said in reviews for each in said)
    return {each for each, count in votes.items() if count >= _witnesses_needed(len(reviews))}


def _witnesses_needed(review_count: int) -> float:
    return max(LEAST_WITNESSES, WITNESS_SHARE * review_count)


def _ends_with(category: str, listed: str) -> bool:
    return f" {category}".endswith(f" {listed}") or category == listed.replace(" ", "")


@lru_cache(maxsize=4_096)
def _signs_among(pursuits: frozenset[str]) -> list[tuple[Pursuit, re.Pattern[str]]]:
    return [
        (pursuit, _pattern(pursuit.signs))
        for pursuit in all_pursuits().values()
        if pursuit.signs and (not pursuit.among or pursuit.among & pursuits)
    ]


@cache
def _pattern(signs: tuple[str, ...]) -> re.Pattern[str]:
    # A look behind each sign, and not before it, lets the search skip to its first letter.
    def pattern(sign: str) -> str:
        letters = re.escape(sign.strip("*"))
        start = "" if sign.startswith("*") else rf"(?<!\w{letters})"
        return letters + start + ("" if sign.endswith("*") else r"\b")

    return re.compile("|".join(map(pattern, signs)))


@cache
def _by_word() -> dict[str, Pursuit]:
    pursuits = all_pursuits().values()
    return {
        close_up(plain_category(word)): pursuit for pursuit in pursuits for word in pursuit.words
    }
