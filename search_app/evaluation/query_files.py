"""A file of searches to compare rankers on."""

from dataclasses import dataclass
from os import PathLike

from indexer.errors import InputError
from indexer.sources.formats.tables import read_table
from indexer.sources.rows.positions import position_of
from indexer.values import keyword
from search_app.evaluation.trec_files import identifier

COLUMNS = {
    "query": ("q", "queries", "query_text", "search_terms"),
    "lat": ("latitude",),
    "lon": ("longitude", "lng", "long"),
    "mode": (),
}


@dataclass(frozen=True)
class ListedQuery:
    """An empty `text` browses. `line` says where in its file the query stands."""

    text: str
    lat: float
    lon: float
    mode: str = "walk"
    line: int | None = None


def read_queries(
    path: str | PathLike[str],
    *,
    lat: float | None = None,
    lon: float | None = None,
    mode: str = "walk",
    encoding: str | None = None,
) -> list[ListedQuery]:
    """A table of `query, lat, lon, mode`, or one query a line. The arguments fill what it lacks."""
    queries = []
    for line, cells in read_table(
        path, COLUMNS, required=("query",), headerless=list(COLUMNS), encoding=encoding
    ):
        is_placed = cells["lat"] is not None or cells["lon"] is not None
        if not is_placed and (lat is None or lon is None):
            raise InputError(
                f"{path}, line {line} has no position: add lat and lon columns, or --lat and --lon."
            )
        start = position_of(cells["lat"], cells["lon"]) if is_placed else position_of(lat, lon)
        if isinstance(start, str):
            raise InputError(f"{path}, line {line}: {start}.")
        text = identifier(cells["query"])
        queries.append(
            ListedQuery(text, start.lat, start.lon, keyword(cells["mode"]) or mode, line)
        )
    return queries
