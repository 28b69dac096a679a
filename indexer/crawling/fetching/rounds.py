"""Bringing an archive up to date: many hosts at once, and each host's pages one after another."""

import time
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from indexer.crawling.fetching.archive import Archive
from indexer.crawling.fetching.guard import Target
from indexer.crawling.fetching.visitor import DAY_S, Visitor
from indexer.crawling.outcomes import NotFetchedError, Outcome
from indexer.progress import Advance

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/json")


def fetch_all(
    urls: Mapping[str, str], visitor: Visitor, archive: Archive, max_age_s: float, advance: Advance
) -> dict[str, Outcome]:
    """`urls` and the result are by the name under which the archive keeps each page."""
    by_site = defaultdict(list)
    for asked, url in urls.items():
        by_site[_site_of(url)].append(asked)
    done: SimpleQueue[tuple[str, Outcome] | Exception] = SimpleQueue()

    def visit(its_pages: list[str]) -> None:
        try:
            for asked in its_pages:
                if visitor.stopping.is_set():
                    return
                is_fresh = _is_fresh(asked, archive, max_age_s)
                outcome = None if is_fresh else _refresh(asked, urls[asked], visitor, archive)
                done.put((asked, outcome or "still fresh"))
        except Exception as error:
            done.put(error)

    outcomes: dict[str, Outcome] = {}
    with ThreadPoolExecutor(visitor.limits.hosts_at_once) as pool:
        try:
            # The host with the most pages decides how long the crawl takes, so it starts first.
            for its_pages in sorted(by_site.values(), key=len, reverse=True):
                pool.submit(visit, its_pages)
            for _ in urls:
                if isinstance(result := done.get(), Exception):
                    raise result
                outcomes[result[0]] = result[1]
                advance(1)
        except BaseException:
            visitor.stopping.set()
            raise
    return outcomes


def _site_of(url: str) -> str:
    try:
        return Target.of(url).site
    except NotFetchedError:
        return ""


def _is_fresh(asked: str, archive: Archive, max_age_s: float) -> bool:
    """A failure may pass, so it is tried again after a day. A refusal costs the host nothing."""
    latest = archive.latest.get(asked)
    if latest is None or latest.outcome in ("put off", "refused"):
        return False
    if latest.outcome in ("failed", "too slow"):
        max_age_s = min(max_age_s, DAY_S)
    return time.time() - latest.written_at < max_age_s


def _refresh(asked: str, url: str, visitor: Visitor, archive: Archive) -> Outcome:
    held = archive.pages.get(asked)
    outcome: Outcome
    try:
        answer = visitor.fetch(url, held.conditions if held else {})
    except NotFetchedError as failure:
        outcome = failure.outcome
    else:
        if answer.status == 304 and held:
            outcome = "unchanged"
        elif answer.status != 200:
            outcome = "gone" if answer.status in (404, 410) else "failed"
        elif answer.headers.get_content_type() not in _PAGE_TYPES:
            outcome = "not a page"
        else:
            outcome = "too large" if answer.is_cut else "fetched"
    archive.add_rests(visitor.rests())
    if outcome == "fetched":
        archive.add_page(asked, answer)
    else:
        archive.add_outcome(asked, outcome)
    return outcome
