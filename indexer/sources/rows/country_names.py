"""Countries as people write them: DE, DEU, Germany, Deutschland."""

from collections.abc import Iterable
from functools import cache, lru_cache

from babel import Locale, localedata
from babel.core import get_global
from babel.languages import get_official_languages

from indexer.text.folding import loose_words

_WIDE_LANGUAGES = ("de", "es", "fr", "it", "pt", "nl", "zh", "ru")
# Everyday names that the Unicode CLDR, whose names Babel holds, does not give.
_OTHER_NAMES = {
    "GB": "Great Britain, Britain, England, Scotland, Wales, Northern Ireland",
    "US": "United States of America", "NL": "Holland", "CZ": "Czech Republic", "TR": "Turkey",
    "KR": "Korea, Republic of Korea", "RU": "Russian Federation", "AE": "UAE", "HK": "Hong Kong",
    "MO": "Macau, Macao", "CI": "Ivory Coast", "MM": "Myanmar, Burma", "PS": "Palestine",
    "IE": "Republic of Ireland", "MK": "Macedonia", "SZ": "Swaziland", "CV": "Cabo Verde",
}  # fmt: skip
# Territories with a code of their own, which an address may still give under another country.
_LISTED_UNDER = {
    "US": "AS GU MP PR UM VI", "FR": "BL GF GP MC MF MQ NC PF PM RE TF WF YT", "CN": "HK MO TW",
    "GB": "AI BM FK GG GI IM IO JE KY MS SH TC VG", "NL": "AW BQ CW SX", "DK": "FO GL",
    "FI": "AX", "NO": "SJ", "AU": "CC CX NF", "NZ": "CK NU TK", "IT": "SM VA", "MA": "EH",
    "IL": "PS", "PS": "IL",
}  # fmt: skip


def english_name(country: str) -> str:
    return str(Locale("en").territories.get(country, country))


def is_part_of(territory: str | None, country: str) -> bool:
    return territory == country or territory in _LISTED_UNDER.get(country, "").split()


def country_named(text: str, likely: Iterable[str]) -> str | None:
    """The ISO code of a code or name. The `likely` countries' own languages are read too."""
    key = _key(text)
    if found := _codes().get(key) or _names("en").get(key):
        return found
    native = (each for code in likely for each in get_official_languages(code, de_facto=True))
    return next(filter(None, (_names(each).get(key) for each in (*native, *_WIDE_LANGUAGES))), None)


@cache
def _codes() -> dict[str, str]:
    """Two letters, three letters, and the everyday names."""
    aliases = get_global("territory_aliases").items()
    codes = {_key(old): new[0] for old, new in aliases if len(new) == 1 and old.isalpha()}
    codes |= {_key(code): code for code in _names("en").values()}
    return codes | {
        _key(name): code for code, names in _OTHER_NAMES.items() for name in names.split(",")
    }


@cache
def _names(language: str) -> dict[str, str]:
    if not localedata.exists(language):
        return {}
    territories = Locale.parse(language).territories.items()
    # The others are regions, such as 150 and EU for Europe.
    return {
        _key(name): code
        for code, name in territories
        if code.isalpha() and code not in ("EU", "EZ", "UN", "QO", "ZZ")
    }


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return "".join(word for word in loose_words(name) if word != "the")
