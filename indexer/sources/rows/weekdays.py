"""The days of the week by name, in the main languages."""

import unicodedata
from functools import cache

_LANGUAGES = """af ar bg bn ca cs da de el es et fa fi fil fr he hi hr hu id is it ja ko lt lv ms nb
    nl pl pt ro ru sk sl sr sr_Latn sv sw th tr uk vi zh"""


def squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).lower().split())


def weekday_named(name: str) -> int | None:
    """0 is Monday. English is tried first, to save loading the other languages."""
    key = squeezed(name)
    return _weekdays("en" if key in _weekdays("en") else _LANGUAGES).get(key)


@cache
def _weekdays(languages: str) -> dict[str, int]:
    """Unicode's names for the days, but for any that two languages give to different days."""
    from babel.dates import get_day_names

    meanings: dict[str, set[int]] = {}
    for language in languages.split():
        for day, name in get_day_names("wide", "stand-alone", language).items():
            meanings.setdefault(squeezed(name), set()).add(day)
    return {name: min(days) for name, days in meanings.items() if len(days) == 1}
