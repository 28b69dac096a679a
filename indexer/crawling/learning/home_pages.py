"""What a place's own page says of it."""

import re
from collections.abc import Iterator

from indexer.crawling.learning.features import features_in_markup, features_in_text
from indexer.crawling.learning.hours import hours_in_markup, hours_in_text
from indexer.crawling.learning.identity import Fit, names
from indexer.crawling.learning.words import first_description
from indexer.crawling.markup import as_list, first_of, last_part
from indexer.crawling.pages import Page
from indexer.links import bare_url, website_of
from indexer.page_facts import PageFact
from indexer.records import Place
from indexer.text.folding import fold

SHORTEST_PARAGRAPH = 80

_OF_ONE_TOPIC = re.compile("product|article|blogposting|recipe", re.I)
_FRONT_PATH = re.compile(
    r"([a-z]{2}([-_][a-z]{2})?(/|$))?((index|home|default|start|startseite|accueil)(\.\w+)?)?", re.I
)


def facts_on(page: Page, place: Place, fit: Fit, *, is_shared: bool) -> list[PageFact]:
    """`is_shared` tells that the page fits other places too."""
    url = next(filter(None, map(website_of, page.urls)), place.website or "")
    # An article, a product or a list of branches says much that is not true of this place.
    is_own_text = not (is_shared or fit.is_one_of_several or _is_on_one_topic(page, place, url))
    description = first_description(_descriptions(page, place, fit, is_own_text))
    known = features_in_markup(fit.business)
    hours = hours_in_markup(fit.business)
    if is_own_text:
        hours = hours or hours_in_text(page.lines)
        language = page.tree.get("lang", "")[:2].lower()
        stated = features_in_text([description, *page.lines], language, place.categories)
        known = dict.fromkeys(stated, True) | known
    said = {
        "description": description,
        "opening_hours": hours,
        "features": " ".join(sorted(name for name, has in known.items() if has)),
        "lacks": " ".join(sorted(name for name, has in known.items() if not has)),
    }
    return [PageFact(field, value, url or None) for field, value in said.items() if value]


def _descriptions(page: Page, place: Place, fit: Fit, is_own_text: bool) -> Iterator[object]:
    yield first_of(fit.business.get("description"))
    if is_own_text:
        yield from (page.meta("description"), page.meta("og:description"))
        paragraphs = (each for each in page.main_text().splitlines()[:50])
        long = (each for each in paragraphs if len(each) >= SHORTEST_PARAGRAPH)
        yield from (each for each in long if names(fold(each[:2000]), place))


def _is_front_page(url: str) -> bool:
    return bool(_FRONT_PATH.fullmatch(_path(url)))


def _path(url: str) -> str:
    return re.split("[?#]", url.partition("//")[2])[0].partition("/")[2].strip("/")


def _is_on_one_topic(page: Page, place: Place, url: str) -> bool:
    """An inner page is the place's own if its heading or address names it, as a branch's does."""
    last_step = _path(url).rpartition("/")[2]
    heading = page.tree.xpath("string((//h1)[1])")[:300]
    if _is_front_page(url) or any(names(fold(each), place) for each in (heading, last_step)):
        return False
    types = (last_part(each) for thing in page.things for each in as_list(thing.get("@type")))
    is_typed = any(_OF_ONE_TOPIC.search(each) for each in (page.meta("og:type"), *types))
    return is_typed or bare_url(url) != bare_url(place.website or "")
