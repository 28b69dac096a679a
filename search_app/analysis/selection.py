"""Which places an analyst asks about, and the fields that hold the opinion of them."""

import math
from dataclasses import dataclass
from typing import Self

from indexer.text.folding import close_up
from search_app.dataset.clauses import (
    STILL_TRADING,
    Json,
    all_of,
    any_of,
    none_of,
    term,
    within_box,
)
from search_app.dataset.snapshot import Snapshot
from search_app.queries import Selection
from search_app.ranking.filters import category_filters

NAME = "name.keyword"
ORDER_SIGN = {"worst": 1, "best": -1}  # Times an opinion, it sorts in that order.


@dataclass(frozen=True)
class Fields:
    label: str  # of a place
    score: str  # of a place
    opinion: str  # of a review

    @classmethod
    def of(cls, query: Selection) -> Self:
        if query.aspect == "overall":
            return cls("sentiment", "sentiment_score", "opinion")
        stored = f"aspects.{query.aspect}"
        return cls(f"{stored}.label", f"{stored}.score", f"aspect_scores.{query.aspect}")

    @property
    def is_labelled(self) -> Json:
        return {"exists": {"field": self.label}}


def selected(snapshot: Snapshot, query: Selection) -> list[Json]:
    """Filters on the places. Those that have closed for good count nowhere."""
    filters = [STILL_TRADING, *category_filters(snapshot, query.category)]
    filters += [term("kind", query.kind)] if query.kind else []
    filters += [term("district", query.district)] if query.district else []
    return filters + ([_of_chain(snapshot, query.brand)] if query.brand else [])


def chain_key(name: str) -> str:
    """Tim Hortons and TIM HORTON'S are one chain."""
    return close_up(name) or name


def _of_chain(snapshot: Snapshot, brand: str) -> Json:
    """Most sources give no brand, so a place that has none goes by its name."""
    key = chain_key(brand)
    branded = {"terms": {"brand": [brand, *snapshot.cached(_brands_by_key).get(key, ())]}}
    has_only_a_name = none_of([{"exists": {"field": "brand"}}, term("unnamed", True)])
    called = any_of([term(NAME, brand), term("exact_name", key)])
    return any_of([branded, all_of([has_only_a_name, called])])


def _brands_by_key(snapshot: Snapshot) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for brand in snapshot.distinct_values("brand"):
        spellings.setdefault(chain_key(brand), []).append(brand)
    return spellings


def in_cell(cell: str) -> Json:
    """The places in a web map tile, given as zoom/x/y."""
    zoom, x, y = map(int, cell.split("/"))
    return within_box(*tile_corner(zoom, x, y + 1), *tile_corner(zoom, x + 1, y))


def tile_corner(zoom: int, x: int, y: int) -> list[float]:
    """Longitude and latitude of the north-west corner of a web map tile."""
    lat = math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**zoom))))
    return [x / 2**zoom * 360 - 180, lat]
