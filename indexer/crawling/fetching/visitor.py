"""Fetching a page as a good guest: by robots.txt (RFC 9309), and slowly. Threads share one."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin

from protego import Protego

from indexer.crawling.fetching.exchange import Answer, exchange
from indexer.crawling.fetching.guard import Guard, Target
from indexer.crawling.outcomes import MAX_PAGE_BYTES, NotFetchedError, Outcome

ROBOT_NAME = "Worthwalk"
DAY_S = 24 * 3600
MAX_REDIRECTS = 5
MAX_ROBOTS_BYTES = 512 << 10
LONGEST_REST_S = 30 * DAY_S
_REDIRECTS, _BUSY = (301, 302, 303, 307, 308), (429, 503)


@dataclass(frozen=True)
class Limits:
    pause_s: float = 2  # between one answer from a host and the next request to it
    longest_wait_s: float = 60  # a host that wants more is left to a later crawl
    timeout_s: float = 30  # for one request, from connecting to the last byte
    most_bytes: int = MAX_PAGE_BYTES
    hosts_at_once: int = 32


@dataclass
class _Site:
    pause_s: float
    not_before: float = 0  # on the wall clock, since it outlasts the process
    turn: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class _Robots:
    rules: Protego | Outcome = "failed"
    expires: float = 0
    turn: threading.Lock = field(default_factory=threading.Lock)


class Visitor:
    def __init__(self, guard: Guard, user_agent: str, limits: Limits) -> None:
        self._guard, self._user_agent, self.limits = guard, user_agent, limits
        self._sites: dict[str, _Site] = {}
        self._robots: dict[str, _Robots] = {}
        self.stopping = threading.Event()

    def fetch(self, url: str, conditions: Mapping[str, Mapping[str, str]]) -> Answer:
        """`conditions` holds, by URL, the headers that ask for a page only if it has changed."""
        target = Target.of(url)
        for _ in range(MAX_REDIRECTS + 1):
            if not self._rules_for(target).can_fetch(target.url, ROBOT_NAME):
                raise NotFetchedError("forbidden by robots.txt")
            answer = self._ask(target, conditions.get(target.url, {}), self.limits.most_bytes)
            if (onward := _redirect(answer)) is None:
                return answer
            target = onward
        raise NotFetchedError("too many redirects")

    def rests(self) -> dict[str, float]:
        """The hosts that asked to be left alone for longer than we pause anyway, and until when."""
        soon = time.time() + self.limits.pause_s
        return {name: s.not_before for name, s in self._sites.copy().items() if s.not_before > soon}

    def resume(self, rests: Mapping[str, float]) -> None:
        for name, until in rests.items():
            self._site(name).not_before = until

    def _site(self, name: str) -> _Site:
        return self._sites.setdefault(name, _Site(self.limits.pause_s))

    def _rules_for(self, target: Target) -> Protego:
        robots = self._robots.setdefault(target.origin, _Robots())
        with robots.turn:
            if robots.expires < time.time():
                try:
                    robots.rules = self._read_robots(target)
                except NotFetchedError as failure:
                    robots.rules = failure.outcome
                robots.expires = time.time() + DAY_S
        if isinstance(robots.rules, str):
            raise NotFetchedError(robots.rules)
        return robots.rules

    def _read_robots(self, page: Target) -> Protego:
        """A file that is not there allows everything, and one that cannot be reached nothing."""
        target = replace(page, path="/robots.txt")
        for _ in range(MAX_REDIRECTS + 1):
            answer = self._ask(target, {}, MAX_ROBOTS_BYTES)
            if (onward := _redirect(answer)) is None:
                break
            target = onward
        if answer.status >= 500:
            raise NotFetchedError("failed")
        # Half a line could allow more than the whole one.
        body = answer.body.rpartition(b"\n")[0] if answer.is_cut else answer.body
        rules = Protego.parse(body.decode("utf-8-sig", "replace"))
        if (delay_s := rules.crawl_delay(ROBOT_NAME) or 0) > 0:
            site = self._site(page.site)
            with site.turn:
                site.pause_s = max(site.pause_s, min(delay_s, LONGEST_REST_S))
                # Every crawl starts with this file, so a longer wait would let none get further.
                wait_s = min(site.pause_s, self.limits.longest_wait_s)
                site.not_before = max(site.not_before, time.time() + wait_s)
        return rules

    def _ask(self, target: Target, headers: Mapping[str, str], most_bytes: int) -> Answer:
        site, sent = self._site(target.site), {"User-Agent": self._user_agent, **headers}
        with site.turn:
            for _ in range(2):
                wait_s = site.not_before - time.time()
                if wait_s > self.limits.longest_wait_s or self.stopping.wait(max(wait_s, 0)):
                    break
                try:
                    timeout_s = self.limits.timeout_s
                    answer = exchange(
                        self._guard, target, sent, most_bytes=most_bytes, timeout_s=timeout_s
                    )
                finally:
                    site.not_before = time.time() + site.pause_s
                if answer.status not in _BUSY:
                    return answer
                site.not_before = max(site.not_before, time.time() + _rest_s(answer))
        raise NotFetchedError("put off")


def _redirect(answer: Answer) -> Target | None:
    if answer.status not in _REDIRECTS or not (location := answer.headers.get("Location")):
        return None
    try:
        # Headers are read as Latin-1, but servers write addresses in UTF-8.
        written = str(location).strip().encode("latin-1").decode(errors="surrogateescape")
        return Target.of(urljoin(answer.url, written))
    except ValueError:
        raise NotFetchedError("refused") from None


def _rest_s(answer: Answer) -> float:
    """Retry-After holds seconds or a date. A busy host that names neither is left for an hour."""
    given = str(answer.headers.get("Retry-After", "")).strip()
    if given.isdecimal():
        return min(float(given), LONGEST_REST_S)
    try:
        date = parsedate_tz(given)
        return min(mktime_tz(date) - time.time(), LONGEST_REST_S) if date else 3600
    except (ValueError, OverflowError):
        return 3600
