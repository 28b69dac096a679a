"""Which Wikipedia article a place links, and the names under which an archive keeps it."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import orjson

from indexer.countries import time_zone_of
from indexer.kinds.languages import languages_in
from indexer.links import wikipedia_of
from indexer.records import Place

WIKIPEDIA_URL = "https://{lang}.wikipedia.org"
WIKIDATA_URL = "https://www.wikidata.org"
SUMMARY_PATH, ARTICLE_PATH = "/api/rest_v1/page/summary/", "/wiki/"
SUMMARY, ARTICLE, ENTITY = "wikipedia-summary:", "wikipedia-article:", "wikidata:"


def article_of(place: Place, sitelinks: Mapping[str, Mapping[str, str]]) -> str | None:
    """As in `de:Aachener_Dom`, percent-encoded. `sitelinks` holds titles by entity and language."""
    link = place.wikipedia
    if link is None and (titles := sitelinks.get(place.wikidata or "")):
        languages = (*languages_in(time_zone_of(place.lat, place.lon)), "en")
        link = next((f"{each}:{titles[each]}" for each in languages if each in titles), None)
    # A link to a section is to an article about something else, such as a list of monuments.
    if (link := wikipedia_of(link)) is None or "#" in link:
        return None
    return article_named(*link.split(":", 1))


def article_named(language: str, title: str) -> str:
    return f"{language}:{quote(title.strip().replace(' ', '_'), safe='')}"


def article_url(article: str, path: str = ARTICLE_PATH, base: str | None = None) -> str:
    language, _, title = article.partition(":")
    return (base or WIKIPEDIA_URL).replace("{lang}", language).rstrip("/") + path + title


def entity_url(entity: str, base: str | None) -> str:
    return f"{(base or WIKIDATA_URL).rstrip('/')}/wiki/Special:EntityData/{entity}.json"


def sitelinks_in(content: bytes) -> dict[str, str]:
    """An entity's titles on Wikipedia, by language."""
    entity = next(iter(object_of(json_in(content).get("entities")).values()), None)
    return {
        site.removesuffix("wiki"): str(title)
        for site, link in object_of(object_of(entity).get("sitelinks")).items()
        if site.endswith("wiki") and (title := object_of(link).get("title"))
    }


def json_in(content: bytes) -> dict[str, Any]:
    try:
        return object_of(orjson.loads(content))
    except orjson.JSONDecodeError:
        return {}


def object_of(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
