"""What depends on the country: its names and those of its states, and which areas are towns."""

from functools import cache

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


def state_names(state: str, country: str | None) -> list[str]:
    """Its postal code and its full names, from any of them: "OR" and "Oregon"."""
    from holidays import country_holidays

    try:
        codes = country_holidays(country or "").subdivisions_aliases
    except NotImplementedError:
        return []
    code = codes.get(state, state.upper())
    names = [name for name in codes if codes[name] == code]
    return [code, *names] if names else []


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
