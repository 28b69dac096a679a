"""What a language tag decides: words, units, clock and direction of writing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from indexer.kinds.languages import ENGLISH, language_of
from search_app.locales.catalogues import Catalogue, catalogues

if TYPE_CHECKING:
    import babel

Unit = Literal["meter", "kilometer", "foot", "yard", "mile"]

_ROAD_UNITS: dict[str, tuple[Unit, Unit]] = {"US": ("foot", "mile"), "GB": ("yard", "mile")}


@dataclass(frozen=True)
class Locale:
    tag: str  # the visitor's, which may be of a language that has no file
    language: str  # of the words
    words: Catalogue

    @cached_property
    def rules(self) -> "babel.Locale":
        """For numbers, dates and plurals among the words."""
        is_own = language_of(self.tag) == self.language
        return _rules_of(self.tag if is_own else self.language)

    @cached_property
    def units(self) -> tuple[Unit, Unit]:
        """For short ways and for long ones. Only a tag that names its country gets miles."""
        regions = self.tag.upper().split("-")[1:]
        named = (_ROAD_UNITS[each] for each in regions if each in _ROAD_UNITS)
        return next(named, ("meter", "kilometer"))

    @cached_property
    def direction(self) -> str:
        return "ltr" if self.language == ENGLISH else self.rules.text_direction

    @property
    def own_name(self) -> str:
        """What the language calls itself."""
        return self.rules.languages.get(self.language) or self.language

    @cached_property
    def has_12_hours(self) -> bool:
        """Plain English is the default of programs, and not American."""
        return self.tag != ENGLISH and "h" in _rules_of(self.tag).time_formats["short"].format


@lru_cache(maxsize=256)
def locale_of(tag: str | None, own_folder: Path | None = None) -> Locale:
    """The words of de-CH overrule those of de, and English fills the gaps."""
    tag, files = (tag or ENGLISH).replace("_", "-"), catalogues(own_folder)
    found = [each for each in _ever_narrower(tag.lower()) if each in files]
    words = {key: entry for each in (ENGLISH, *found) for key, entry in files[each].items()}
    return Locale(tag, language_of(found[0]) if found else ENGLISH, words)


def preferred(tags: Sequence[str], own_folder: Path | None = None) -> Locale:
    """The first that has a file. If that is English, the visitor's first still sets the units."""
    locales = [locale_of(each, own_folder) for each in (*tags, ENGLISH)]
    spoken = next(each for each in locales if each.language == language_of(each.tag))
    return locales[0] if spoken.language == ENGLISH else spoken


def _ever_narrower(tag: str) -> list[str]:
    subtags = tag.split("-")
    return ["-".join(subtags[: count + 1]) for count in range(len(subtags))]


def _rules_of(tag: str) -> "babel.Locale":
    import babel  # slow to load, and most searches need none of it

    for each in reversed(_ever_narrower(tag)):
        # English that is of no known country is British, with its 24 hours.
        if each.lower() != ENGLISH:
            with suppress(ValueError, babel.UnknownLocaleError):
                return babel.Locale.parse(each, sep="-")
    return babel.Locale(ENGLISH, "GB")
