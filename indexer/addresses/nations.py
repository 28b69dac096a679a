"""What depends on the country: its names, which boundaries are towns, and how to write a house."""

from functools import cache

from indexer.countries import writes_number_first

_COMMON_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")
_OTHER_NAMES = {
    "US": ("USA", "United States of America"),
    "GB": ("UK", "Great Britain"),
    "NL": ("Holland", "The Netherlands"),
    "CZ": ("Czech Republic",),
}
# The admin_level of a municipality, where it is not 8.
_TOWNS_AT_LEVEL_7 = {"PT", "SE", "NO", "DK", "JP", "GR", "EE"}


def town_level(country: str | None) -> int:
    return 7 if country in _TOWNS_AT_LEVEL_7 else 8


def house_name(street: str, number: str, country: str | None) -> str:
    return f"{number} {street}" if writes_number_first(country) else f"{street} {number}"


@cache
def country_names(country: str) -> dict[str, str]:
    """Under the keys that a map would use."""
    from babel import Locale, localedata
    from babel.languages import get_official_languages

    languages = (*get_official_languages(country, de_facto=True), *_COMMON_LANGUAGES)
    names = {
        f"name:{language}": Locale.parse(language).territories.get(country, country)
        for language in languages
        if localedata.exists(language)
    }
    others = ";".join(_OTHER_NAMES.get(country, ()))
    return {"name": next(iter(names.values())), **names, "alt_name": others}
