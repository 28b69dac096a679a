"""The language that a request asks for, and pages in it."""

import re

from flask import render_template, request

from indexer.kinds.languages import language_of, understood
from search_app.locales.catalogues import catalogues
from search_app.locales.conventions import Locale, locale_of, preferred
from search_app.locales.saying import speaking
from search_app.queries import LOCALE
from search_app.web.context import worthwalk

MOST_TAGS = 10


def _asked_for() -> list[str]:
    """The link's `lang`, or else Accept-Language. A malformed tag is passed over."""
    if re.fullmatch(LOCALE, linked := request.args.get("lang", "")):
        return [linked]
    tags = (tag for tag, quality in request.accept_languages[:MOST_TAGS] if quality)
    return [tag for tag in tags if re.fullmatch(LOCALE, tag)]


def accepted_language() -> str | None:
    """The first that kinds have words in."""
    return next((tag for tag in _asked_for() if understood([tag])), None)


def visitors_locale() -> Locale:
    return preferred(_asked_for(), worthwalk().settings.translations)


def render_in(locale: Locale, template: str, **context: object) -> str:
    with speaking(locale):
        return render_template(template, locale=locale, **context)


def other_languages(locale: Locale) -> dict[str, str]:
    """By its tag, what each calls itself."""
    folder = worthwalk().settings.translations
    tags = sorted({language_of(tag) for tag in catalogues(folder)} - {locale.language})
    locales = (locale_of(tag, folder) for tag in tags)
    return {each.tag: each.own_name for each in locales if each.language == each.tag}
