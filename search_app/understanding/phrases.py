"""The connecting words of each language, as data/phrases.toml lists them."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from indexer.kinds.features import all_features
from indexer.text.folding import close_up
from indexer.text.word_lists import entries_of
from search_app.understanding.tokens import NUMBER, keys_of

EVERY_LANGUAGE = "all"
# Phrases of other roles are too common in names to show which language a text is in.
_TELLING_ROLES = frozenset(
    {"filler", "here", "near", "towards", "open", "now", "all_day", "day", "period", "minutes",
     "walkable", "mode", "order", "stars", "price", "wheelchair", "with", "not", "feature"}
)  # fmt: skip
_TELLING_LETTERS = 4
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class Sense(NamedTuple):
    role: str
    value: str
    language: str


class Phrases:
    """Every language's phrases. A key is a phrase's folded words, parted by spaces."""

    def __init__(self) -> None:
        self.senses: dict[str, list[Sense]] = {}
        # The single words worth correcting a mistake to, as they are written, by language.
        self.written: dict[str, dict[str, str]] = {}
        listed = list(_listed())
        for sense, phrase in [*listed, *_compounds(listed)]:
            if sense.role in _TELLING_ROLES and phrase.isalpha():
                self.written.setdefault(sense.language, {})[close_up(phrase)] = phrase.lower()
            for spelling in {phrase, phrase.lower().translate(_UMLAUTS)}:
                if key := " ".join(keys_of(spelling)):
                    self.senses.setdefault(key, []).append(sense)
        self.starts = {
            " ".join(words[:end])
            for words in map(str.split, self.senses)
            for end in range(1, len(words) + 1)
        }
        self.numbers = {
            key: sense
            for key, senses in self.senses.items()
            for sense in senses
            if sense.role == "number"
        }

    def names_of(self, landmark: str) -> list[str]:
        return [
            key
            for key, senses in self.senses.items()
            if ("landmark", landmark) in (s[:2] for s in senses)
        ]

    def from_start(self, keys: Sequence[str]) -> Iterator[tuple[int, list[Sense]]]:
        """Each phrase that `keys` begin with, as its length and its senses. The shortest first."""
        begun = [""]
        for length, key in enumerate(keys, 1):
            is_number = key[:1].isdecimal() or key in self.numbers
            forms = (key, NUMBER) if is_number else () if key == NUMBER else (key,)
            longer = (f"{start} {form}".lstrip() for start in begun for form in forms)
            if not (begun := [each for each in longer if each in self.starts]):
                return
            if senses := [sense for each in begun for sense in self.senses.get(each, ())]:
                yield length, senses


@cache
def phrases() -> Phrases:
    return Phrases()


def languages_shown(keys: Sequence[str], expected: Sequence[str]) -> tuple[str, ...]:
    """Further languages that a text is surely in: "ouvert" is French wherever it is typed."""
    shown: dict[str, None] = {}
    start = 0
    while start < len(keys):
        *_, (length, senses) = (1, []), *phrases().from_start(keys[start:])
        is_long = length > 1 or len(keys[start]) >= _TELLING_LETTERS
        start += length
        if any(each.language in (*expected, EVERY_LANGUAGE) for each in senses):
            continue
        # A short word tells only before an article of its language, as in "bij het station".
        following = phrases().senses.get(keys[start], ()) if start < len(keys) else ()
        articles = {each.language for each in following if each.role == "article"}
        for each in senses:
            is_placing = each.role == "in" and each.language in articles
            if is_placing or (is_long and each.role in _TELLING_ROLES):
                shown[each.language] = None
    return tuple(shown)


def _listed() -> Iterator[tuple[Sense, str]]:
    path = files("search_app.understanding") / "data/phrases.toml"
    for role, table in tomllib.loads(path.read_text("utf-8")).items():
        yield from _of_table(role, "", table)
    for name, feature in all_features().items():
        for language, wordings in feature.words.items():
            for wording in wordings:
                for gap in (" ", "") if "-" in wording else (" ",):
                    yield Sense("feature", name, language), wording.replace("-", gap)


def _compounds(listed: Sequence[tuple[Sense, str]]) -> Iterator[tuple[Sense, str]]:
    """German and Dutch write a day and its time as one word: "Freitagabend"."""
    for language in ("de", "nl"):
        days, periods = (
            [
                (sense, word)
                for sense, word in listed
                if (sense.role, sense.language) == (role, language)
            ]
            for role in ("day", "vague_period")
        )
        for (day, first), (period, second) in product(days, periods):
            yield from ((sense, first + second) for sense in (day, period._replace(role="period")))


def _of_table(role: str, value: str, table: Mapping[str, Any]) -> Iterator[tuple[Sense, str]]:
    for key, content in table.items():
        if isinstance(content, str):
            yield from ((Sense(role, value, key), each) for each in entries_of(content))
        else:
            yield from _of_table(role, key, content)
