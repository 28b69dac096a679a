"""What a stored place is called, and the clause that finds it by that."""

from indexer.kinds.words import label
from search_app.dataset.clauses import Json


def names_hold(text: str) -> Json:
    """Places whose names have every word of the text, however it is spelt."""
    return {"match": {"name_variants": {"query": text, "operator": "and"}}}


def name_in(source: Json, lang: str | None) -> str:
    """A stored place's name in the language if it has one there, and its kind if it has none."""
    name: str = source["name"]
    if source.get("unnamed") and "kind" in source:
        return label(source["kind"], lang)
    if lang is None or "translations" not in source:
        return name
    pairs = (each.partition(":") for each in reversed(source["translations"]))
    by_locale = {locale.lower(): translation for locale, _, translation in pairs}
    locale = lang.lower().replace("_", "-")
    return str(by_locale.get(locale) or by_locale.get(locale.partition("-")[0], name))
