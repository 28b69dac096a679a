"""Finding the places that a page or a site's record is about: by URL, or by title and location."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from indexer.geometry import straight_line_m
from indexer.links import bare_url
from indexer.records import Place, Position
from indexer.sources.rows.names import name_key
from indexer.suggestions.requests import CITY_RADIUS_M

SAME_SPOT_M = 300

_BETWEEN_TITLE_PARTS = re.compile(r"\s[-–—|:·»]\s|:\s|\|")


class Matcher:
    """`is_placed` tells the places with a position of their own from those at a city's centre."""

    def __init__(self, places: Sequence[Place], is_placed: Sequence[bool]) -> None:
        self._places, self._is_placed = places, is_placed
        self._by_url: dict[str, list[int]] = defaultdict(list)
        self._by_title: dict[str, list[int]] = defaultdict(list)
        for number, place in enumerate(places):
            if place.website:
                self._by_url[bare_url(place.website)].append(number)
            for key in _title_keys(place.name):
                self._by_title[key].append(number)

    def by_url(self, urls: Iterable[str]) -> list[int]:
        """All with one of these addresses: the branches of a chain share a home page."""
        return sorted({each for url in urls for each in self._by_url.get(bare_url(url), ())})

    def by_title(self, title: str) -> list[int]:
        return sorted({each for key in _title_keys(title) for each in self._by_title.get(key, ())})

    def near(self, numbers: Iterable[int], position: Position) -> list[int]:
        """Those that may lie at `position`."""
        return [
            number
            for number in numbers
            if straight_line_m(self._places[number].lat, self._places[number].lon, *position)
            <= (SAME_SPOT_M if self._is_placed[number] else CITY_RADIUS_M)
        ]


def _title_keys(title: str) -> set[str]:
    """The whole title, and its start without what a site appends: "Juniper - Austin | Yelp"."""
    return {name_key(title), name_key(_BETWEEN_TITLE_PARTS.split(title)[0])} - {""}
