"""Sentences and quantities in the locale of the request that is being answered."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, time
from unicodedata import bidirectional

from search_app.locales.catalogues import PLACEHOLDER
from search_app.locales.conventions import Locale, locale_of

METRES = {"meter": 1, "kilometer": 1000, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344}

_speaking: ContextVar[Locale | None] = ContextVar("locale", default=None)


@contextmanager
def speaking(locale: Locale) -> Iterator[None]:
    token = _speaking.set(locale)
    try:
        yield
    finally:
        _speaking.reset(token)


def current() -> Locale:
    return _speaking.get() or locale_of(None)


def say(template: str, /, **values: str | float) -> str:
    """The English template as the language's file has it, filled in. `count` picks the plural."""
    locale = current()
    entry = locale.words.get(template, template)
    if not isinstance(entry, str):
        entry = entry.get(locale.rules.plural_form(float(values.get("count", 0))), entry["other"])
    return PLACEHOLDER.sub(lambda found: _inserted(values.get(found[1], found[0])), entry)


def _inserted(value: str | float) -> str:
    if not isinstance(value, str):
        return numeral(value)
    # A name in the other direction would draw the numbers and commas beside it into its own.
    is_right_to_left = any(bidirectional(letter) in ("R", "AL") for letter in value)
    return f"\u2068{value}\u2069" if is_right_to_left or current().direction == "rtl" else value


def numeral(value: float, pattern: str = "#,##0.#") -> str:
    from babel.numbers import format_decimal

    return format_decimal(value, pattern, locale=current().rules)


def distance(metres: float) -> str:
    from babel.units import format_unit

    short, long = current().units
    amount = metres / METRES[short]
    amount, unit = round(amount, 0 if amount < 100 else -1), short
    if amount >= 1000:
        amount, unit = round(metres / METRES[long], 1), long
    return format_unit(amount, f"length-{unit}", "short", locale=current().rules)


def clocks(text: str) -> str:
    """The text with each HH:MM as the visitor's clock shows it."""
    if not current().has_12_hours:
        return text
    from babel.dates import format_time

    def shown(found: re.Match[str]) -> str:
        moment = time(int(found[1]) % 24, int(found[2]))
        return format_time(moment, "h:mm a", locale=current().rules)

    return re.sub(r"(\d\d):(\d\d)", shown, text)


def calendar_day(day: date, skeleton: str) -> str:
    """With the fields of a CLDR skeleton, such as MMMMd, in the locale's order."""
    from babel.dates import format_date

    rules = current().rules
    return format_date(day, str(rules.datetime_skeletons.get(skeleton, skeleton)), locale=rules)


def all_of_them(items: Iterable[str]) -> str:
    from babel.lists import format_list

    return format_list(list(items), locale=current().rules)


def name_of(name: str, is_sample: bool) -> str:
    return say("{name} (a sample)", name=name) if is_sample else name
