"""The one vocabulary of features, such as wifi: their names, labels and words."""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from indexer.text.folding import close_up

LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")

# For each feature that something is known of, whether the place has it. The others are unknown.
Known = Mapping[str, bool]


@dataclass(frozen=True, slots=True)
class Feature:
    """data/features.toml says what each part means."""

    name: str
    words: Mapping[str, tuple[str, ...]]  # by language, the label first
    answers: tuple[str, ...]
    signs: tuple[str, ...]
    against: tuple[str, ...]
    implies: tuple[str, ...]
    excludes: tuple[str, ...]

    def label(self, lang: str | None = None) -> str:
        """In a language such as "pt" or "pt-BR", or else in English."""
        language = (lang or "").lower().replace("_", "-").partition("-")[0]
        return self.words.get(language, self.words["en"])[0]


@cache
def all_features() -> dict[str, Feature]:
    rows = tomllib.loads((files("indexer.kinds") / "data/features.toml").read_text("utf-8"))
    lists = ("answers", "signs", "against", "implies", "excludes")
    return {
        name: Feature(
            name,
            {language: tuple(row[language].split(", ")) for language in LANGUAGES},
            *(tuple(row.get(key, "").split()) for key in lists),
        )
        for name, row in rows.items()
    }


def feature_labels(names: Iterable[str], lang: str | None = None) -> dict[str, str]:
    """A data set that a later release wrote may hold features that have no label here."""
    known = all_features()
    return {name: known[name].label(lang) if name in known else name for name in names}


def feature_called(phrase: str, languages: tuple[str, ...] = LANGUAGES) -> str | None:
    """The feature that the whole phrase names, as "dog friendly" and "mit Hund" name `dogs`."""
    return phrases(languages).get(close_up(phrase))


@cache
def phrases(languages: tuple[str, ...] = LANGUAGES) -> dict[str, str]:
    """Each feature's name and words, closed up, with the feature."""
    return {
        close_up(phrase): name
        for name, feature in all_features().items()
        for language in languages
        for phrase in (name, *feature.words.get(language, ()))
    }


def checked_name(phrase: str) -> str:
    """As `feature_called`, but raises ValueError with the names that may have been meant."""
    if name := feature_called(phrase):
        return name
    close = difflib.get_close_matches(close_up(phrase[:100]), phrases(), n=1, cutoff=0.75)
    advice = f"try {phrases()[close[0]]}" if close else f"there are {', '.join(all_features())}"
    raise ValueError(f"there is no feature “{phrase[:80]}”; {advice}")


def with_consequences(known: Known) -> dict[str, bool]:
    """Also what follows from it: vegan food is vegetarian, and cash only means no cards."""
    whole, waiting = dict(known), list(known.items())
    while waiting:
        for name, has in _consequences().get(waiting.pop(), ()):
            if name not in whole:
                whole[name] = has
                waiting.append((name, has))
    return whole


@cache
def _consequences() -> dict[tuple[str, bool], list[tuple[str, bool]]]:
    follows: dict[tuple[str, bool], list[tuple[str, bool]]] = {}
    for name, feature in all_features().items():
        for others, has in ((feature.implies, True), (feature.excludes, False)):
            for other in others:
                follows.setdefault((name, True), []).append((other, has))
                follows.setdefault((other, not has), []).append((name, False))
    return follows
