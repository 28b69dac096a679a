"""What Wikipedia says of a place: its summary, or the first paragraph of the article's page."""

import re
from dataclasses import dataclass

from lxml import etree

from indexer import values
from indexer.crawling.learning.identity import names
from indexer.crawling.learning.words import SHORTEST_DESCRIPTION, shortened
from indexer.crawling.markup import position_of
from indexer.crawling.pages import page_of
from indexer.crawling.saved import Saved
from indexer.crawling.wikimedia import article_named, article_url, json_in, object_of
from indexer.geometry import straight_line_m
from indexer.page_facts import WIKIPEDIA_LICENCE, PageFact
from indexer.records import Place, Position
from indexer.text.folding import fold

SAME_PLACE_M = 3000  # a park or a campus is wide

_LEAD = (
    "//*[contains(@class, 'mw-parser-output')]/p"
    " | //*[contains(@class, 'mw-parser-output')]/section[1]/p"
)
_ASIDES = "//sup[contains(@class, 'reference') or contains(@class, 'noprint')] | //style"
_ASIDES += " | //*[@id='coordinates' or contains(@class, 'noexcerpt')]"
_ENTITY = re.compile(rb'"wgWikibaseItemId":\s*"(Q\d+)"')
_COORDINATES = re.compile(rb'"wgCoordinates":\s*\{"lat":([-\d.]+),\s*"lon":([-\d.]+)')
# Summaries leave out what stands in brackets, which is mostly how to say the name.
_BRACKETS = re.compile(r" \((?:[^()]|\([^()]{0,200}\)){0,400}\)")


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    entity: str | None
    position: Position | None


def article_in(saved: Saved) -> Article | None:
    """None for a page that only lists the meanings of a name."""
    if not saved.is_html:
        summary = json_in(saved.content)
        if summary.get("type") != "standard":
            return None
        where = object_of(summary.get("coordinates"))
        return Article(
            values.label(summary.get("title")),
            values.label(summary.get("extract")),
            values.label(summary.get("wikibase_item")) or None,
            position_of(where.get("lat"), where.get("lon")),
        )
    page = page_of(saved)
    if page is None or page.tree.xpath("//*[@id='disambigbox' or @id='Vorlage_Begriffsklaerung']"):
        return None
    for aside in page.tree.xpath(_ASIDES):
        aside.tag = "aside-to-drop"
    etree.strip_elements(page.tree, "aside-to-drop", with_tail=False)
    paragraphs = (values.label(each.text_content()[:5000]) for each in page.tree.xpath(_LEAD))
    lead = next((each for each in paragraphs if len(each) >= SHORTEST_DESCRIPTION), "")
    entity, coordinates = _ENTITY.search(saved.content), _COORDINATES.search(saved.content)
    return Article(
        values.label(page.tree.xpath("string(//h1)")),
        "" if lead.endswith(":") else _BRACKETS.sub("", lead),
        entity[1].decode() if entity else None,
        position_of(*map(bytes.decode, coordinates.groups())) if coordinates else None,
    )


def facts_in(article: Article, link: str, place: Place, *, is_shared: bool) -> list[PageFact]:
    """Maps also link a chain's article, a statue's subject, and titles that now lead elsewhere."""
    is_named = names(fold(article.title), place)
    if place.wikidata and article.entity and place.wikidata != article.entity and not is_named:
        return []
    if article.position:
        is_near = straight_line_m(place.lat, place.lon, *article.position) <= SAME_PLACE_M
        fits = is_near and (is_named or not is_shared)
    else:
        fits = is_named and not is_shared and not place.brand
    if not fits or not article.text:
        return []
    language = link.partition(":")[0]
    url = article_url(article_named(language, article.title[:255]) if article.title else link)
    return [PageFact("description", shortened(article.text), url, WIKIPEDIA_LICENCE)]
