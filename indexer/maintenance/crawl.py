"""Fetching the live places' home pages and Wikipedia summaries into a WARC file."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path

from indexer.building.upgrade import upgrade_if_old
from indexer.crawling import wikimedia
from indexer.crawling.fetching.archive import Archive, open_archive
from indexer.crawling.fetching.guard import Guard, Target
from indexer.crawling.fetching.rounds import fetch_all
from indexer.crawling.fetching.visitor import DAY_S, Limits, Visitor
from indexer.crawling.outcomes import NotFetchedError, Outcome
from indexer.crawling.wikimedia import ARTICLE, ARTICLE_PATH, ENTITY, SUMMARY, SUMMARY_PATH
from indexer.errors import InputError
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.records import Place
from indexer.settings import Settings, user_agent
from indexer.writing.inputs import FilePath
from indexer.writing.session import open_session

LIMITS = Limits()


@dataclass(frozen=True, kw_only=True)
class CrawlSummary:
    name: str
    output: Path
    places: int  # those with a website or a link to Wikipedia or Wikidata
    outcomes: dict[Outcome, int]  # by address, which several places may share
    pages_held: int
    seconds: float


def crawl(
    settings: Settings,
    output: FilePath,
    *,
    max_age_days: float = 30,
    allow_networks: Sequence[str] = (),
    progress: Progress = silent,
) -> CrawlSummary:
    """Write `output`, a .warc.gz file, or bring it up to date. `build_index` reads it as `pages`.

    Needs `settings.contact`, and read rights only. Pages checked in the last `max_age_days` are
    not asked for. `allow_networks` names private networks to crawl too, such as "10.1.0.0/16".
    """
    started, path = time.monotonic(), Path(output)
    _check(settings, path, max_age_days)
    try:
        guard = Guard([ip_network(each) for each in allow_networks])
    except ValueError as error:
        raise InputError(f"Write a network to allow like 10.1.0.0/16: {error}.") from None
    with open_session(settings, progress) as session:
        upgrade_if_old(session)
        manifest = live_manifest(session.client, settings.name)
        stored = StoredCatalog(session.client, settings.name, manifest).places
    places = [p for p in stored if not p.closed and (p.website or p.wikipedia or p.wikidata)]
    visitor = Visitor(guard, user_agent(settings.contact), LIMITS)
    with open_archive(path, settings.name) as archive:
        visitor.resume(archive.rests)
        outcomes = _fetch(places, settings, visitor, archive, max_age_days * DAY_S, progress)
        archive.compact(outcomes, visitor.rests())
    return CrawlSummary(
        name=settings.name,
        output=path,
        places=len(places),
        outcomes=dict(Counter(outcomes.values()).most_common()),
        pages_held=len(archive.pages.keys() & outcomes.keys()),
        seconds=round(time.monotonic() - started, 2),
    )


def _check(settings: Settings, path: Path, max_age_days: float) -> None:
    if not (settings.contact or "").strip():
        raise InputError(
            "Set WORTHWALK_CONTACT to an email or web address at which sites' owners can reach you."
        )
    if not path.name.lower().endswith(".warc.gz"):
        raise InputError(f"{path} must end in .warc.gz.")
    if not max_age_days >= 0:
        raise InputError(f"The age of pages must be 0 days or more, not {max_age_days}.")
    for variable, url in (
        ("WIKIPEDIA", wikimedia.article_url("en:A", base=settings.wikipedia_url)),
        ("WIKIDATA", wikimedia.entity_url("Q1", settings.wikidata_url)),
    ):
        try:
            Target.of(url)
        except NotFetchedError:
            raise InputError(f"WORTHWALK_{variable}_URL must be like https://host.") from None


def _fetch(
    places: Sequence[Place],
    settings: Settings,
    visitor: Visitor,
    archive: Archive,
    max_age_s: float,
    progress: Progress,
) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}

    def fetch(stage: str, urls: Mapping[str, str]) -> None:
        if urls:
            with progress(stage, len(urls)) as advance:
                outcomes.update(fetch_all(urls, visitor, archive, max_age_s, advance))

    entities = {each.wikidata for each in places if each.wikidata and not each.wikipedia}
    urls = {ENTITY + each: wikimedia.entity_url(each, settings.wikidata_url) for each in entities}
    fetch("Fetching home pages", {p.website: p.website for p in places if p.website} | urls)
    sitelinks = {
        each: wikimedia.sitelinks_in(archive.content(ENTITY + each))
        for each in entities
        if ENTITY + each in archive.pages
    }
    articles = {article for each in places if (article := wikimedia.article_of(each, sitelinks))}
    base = settings.wikipedia_url
    urls = {SUMMARY + each: wikimedia.article_url(each, SUMMARY_PATH, base) for each in articles}
    fetch("Fetching Wikipedia's summaries", urls)
    # Where robots.txt keeps robots from the API, the article's own page starts with the same words.
    barred = (a for a in articles if archive.latest[SUMMARY + a].outcome.startswith("forbidden"))
    urls = {ARTICLE + each: wikimedia.article_url(each, ARTICLE_PATH, base) for each in barred}
    fetch("Fetching Wikipedia's articles", urls)
    return outcomes
