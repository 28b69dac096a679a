"""Giving each place what the saved pages say of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from indexer.crawling.facts import PagesSummary, filled_from_pages
from indexer.crawling.learning.articles import Article, article_in, facts_in
from indexer.crawling.learning.home_pages import facts_on
from indexer.crawling.learning.identity import Fit, Identity
from indexer.crawling.pages import Page, page_of
from indexer.crawling.saved import Saved, read_saved
from indexer.crawling.wikimedia import ARTICLE, ENTITY, SUMMARY, article_of, sitelinks_in
from indexer.links import bare_url
from indexer.page_facts import PageFact
from indexer.progress import Progress
from indexer.records import Place
from indexer.text.folding import close_up

_BETWEEN_TITLE_PARTS = re.compile(r"\s[-–—·»]\s|:\s|\|")


@dataclass(frozen=True)
class Learnt:
    from_pages: dict[str, tuple[str, ...]]  # by id, for the places that some page concerns
    pages: dict[str, int]

    def on(self, place: Place) -> Place:
        lines = self.from_pages.get(place.id, place.from_pages)
        return place if lines == place.from_pages else replace(place, from_pages=lines)

    def summary(self, places: Sequence[Place]) -> PagesSummary:
        gained = Counter(
            field
            for place in places
            for field in {
                "features" if fact.field == "lacks" else fact.field
                for fact in filled_from_pages(place).used
            }
        )
        fields = ("description", "features", "opening_hours")
        return PagesSummary(self.pages, {field: gained[field] for field in fields})


def learn_from_pages(
    sources: Sequence[Path], places: Sequence[Place], progress: Progress
) -> Learnt:
    """A page replaces what its earlier copy said. A place with no page here keeps what it has."""
    reader = _Reader(places)
    for source in sources:
        with progress(f"Reading {source.name}") as advance:
            for saved in read_saved(source):
                reader.read(saved)
                advance(1)
    return reader.learnt()


class _Reader:
    def __init__(self, places: Sequence[Place]) -> None:
        self._by_id = {place.id: place for place in places if not place.closed}
        self._by_url: dict[str, list[Place]] = defaultdict(list)
        self._by_name: dict[str, list[Place]] = defaultdict(list)
        for place in self._by_id.values():
            self._by_name[close_up(place.name)].append(place)
            if place.website:
                self._by_url[bare_url(place.website)].append(place)
        self._sitelinks: dict[str, dict[str, str]] = {}
        self._articles: dict[str, Article | None] = {}
        self._from_own: dict[str, list[PageFact]] = {}
        self._fates: Counter[str] = Counter()

    def read(self, saved: Saved) -> None:
        if saved.asked.startswith(ENTITY):
            self._sitelinks[saved.asked.removeprefix(ENTITY)] = sitelinks_in(saved.content)
        elif saved.asked.startswith((SUMMARY, ARTICLE)):
            self._articles[saved.asked] = None if saved.is_withdrawn else article_in(saved)
        elif saved.is_withdrawn:
            self._from_own |= {p.id: [] for p in self._by_url.get(bare_url(saved.asked), ())}
        elif saved.is_html:
            page = page_of(saved)
            self._fates[self._read_page(page, saved) if page else "unreadable"] += 1

    def _read_page(self, page: Page, saved: Saved) -> str:
        identity, linking = Identity(page, saved.robots), self._linking(page, saved)
        places = linking or ([] if saved.url else self._named_by(identity))
        fits = {place.id: identity.fit(place, is_shared=len(places) > 1) for place in places}
        own = {
            id: fit
            for id, fit in fits.items()
            if isinstance(fit, Fit) and (linking or fit.is_located)
        }
        # Of a folder's many pages about one place, the first to say a thing is heard.
        for place in linking:
            if saved.asked or place.id not in self._from_own:
                self._from_own[place.id] = []
        for id, fit in own.items():
            facts = self._from_own.setdefault(id, [])
            new = facts_on(page, self._by_id[id], fit, is_shared=len(own) > 1)
            facts += [each for each in new if each.field not in {fact.field for fact in facts}]
        if own or not linking:
            return "of a place" if own else "of no place"
        return str(fits[linking[0].id])

    def _linking(self, page: Page, saved: Saved) -> list[Place]:
        if saved.label in self._by_id:
            return [self._by_id[saved.label]]
        # A page may claim any address as its own, so that counts only where no other is known.
        urls = [saved.asked or saved.url] if saved.url else page.urls
        return [*{p.id: p for url in urls for p in self._by_url.get(bare_url(url), ())}.values()]

    def _named_by(self, identity: Identity) -> list[Place]:
        """For a page saved by hand, which may have no address."""
        parts = (p for title in identity.title_parts() for p in _BETWEEN_TITLE_PARTS.split(title))
        keys = dict.fromkeys(filter(None, map(close_up, parts)))
        return [place for key in keys for place in self._by_name.get(key, ())]

    def learnt(self) -> Learnt:
        from_wikipedia, from_pages = dict(self._from_articles()), {}
        for id in {*from_wikipedia, *self._from_own}:
            held = [*filter(None, map(PageFact.parse, self._by_id[id].from_pages))]
            # Wikipedia comes first, since it describes where a home page advertises.
            facts = [
                *from_wikipedia.get(id, [each for each in held if each.licence]),
                *self._from_own.get(id, [each for each in held if not each.licence]),
            ]
            from_pages[id] = tuple(each.line() for each in facts)
        return Learnt(from_pages, dict(self._fates.most_common()))

    def _from_articles(self) -> Iterator[tuple[str, list[PageFact]]]:
        linking = defaultdict(list)
        for place in self._by_id.values() if self._articles else ():
            if link := article_of(place, self._sitelinks):
                linking[link].append(place)
        for link, places in linking.items():
            if keys := [key for key in (SUMMARY + link, ARTICLE + link) if key in self._articles]:
                article = next(filter(None, map(self._articles.get, keys)), None)
                is_shared = len(places) > 1
                facts = {
                    place.id: facts_in(article, link, place, is_shared=is_shared) if article else []
                    for place in places
                }
                if article:
                    self._fates[
                        "of a place" if any(facts.values()) else "about something else"
                    ] += 1
                yield from facts.items()
