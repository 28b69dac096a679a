"""Which languages the kinds have words in, and which of them a country speaks."""

from collections.abc import Iterable, Sequence
from functools import cache

from indexer.countries import countries_in
from indexer.kinds.presets import VENDOR

ENGLISH = "en"
# A language with no standing in the whole country counts if this many of its people speak it.
WIDELY_SPOKEN_PERCENT = 10
_FILED_UNDER = {"nb": "no", "iw": "he", "in": "id"}
# The schema has few words in these languages, and many in others that share much with them.
_SISTERS = {
    "af": ("nl",), "ast": ("es",), "be": ("ru",), "bg": ("ru",), "bs": ("hr",), "ca": ("es",),
    "da": ("no", "sv"), "gl": ("pt", "es"), "lb": ("de",), "mk": ("bg", "sr"), "ms": ("id",),
    "nn": ("no", "da"), "no": ("da", "sv"), "sk": ("cs",), "sl": ("hr",), "sr": ("hr",),
}  # fmt: skip


@cache
def known_languages() -> frozenset[str]:
    return frozenset(file.name.removesuffix(".json") for file in (VENDOR / "words").iterdir())


def language_of(locale: str) -> str:
    """The "pt" of "pt-BR"."""
    language = locale.lower().replace("_", "-").partition("-")[0]
    return _FILED_UNDER.get(language, language)


def language_named(english_name: str) -> str | None:
    """The "de" of "german", as `--language` has it."""
    if english_name == "english":  # The default is spared loading the table of names.
        return ENGLISH
    from babel import Locale

    names = Locale(ENGLISH).languages
    return next((code for code, name in names.items() if name.lower() == english_name), None)


def understood(locales: Iterable[str]) -> tuple[str, ...]:
    """Their languages, each once and in order, without those that have no words."""
    languages = dict.fromkeys(map(language_of, locales))
    return tuple(each for each in languages if each in known_languages())


def with_sisters(locales: Sequence[str]) -> tuple[str, ...]:
    """Their languages, and last those that fill the gaps in the first one's words."""
    return understood([*locales, *_SISTERS.get(language_of(locales[0]), ())])


@cache
def languages_in(time_zone: str) -> tuple[str, ...]:
    """The official languages of the zone's country, the most spoken first."""
    from babel.languages import get_territory_language_info

    spoken = []
    for country in countries_in(time_zone)[:1]:
        for locale, facts in get_territory_language_info(country).items():
            status, percent = facts["official_status"], float(facts["population_percent"] or 0)
            if status and (status != "official_regional" or percent >= WIDELY_SPOKEN_PERCENT):
                spoken.append((-percent, locale))
    return understood(locale for _, locale in sorted(spoken))
