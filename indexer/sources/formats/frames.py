"""Records from what a Python caller hands over: DataFrames and dicts."""

from collections.abc import Iterable
from typing import Any

from indexer.sources.formats.files import Records, Unreadable

BATCH_ROWS = 2048


def dict_records(rows: Iterable[Any]) -> Records:
    for number, row in enumerate(rows, 1):
        is_dict = isinstance(row, dict)
        yield number, {str(key): row[key] for key in row} if is_dict else Unreadable("not a dict")


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "iter_rows"))


def frame_records(frame: Any) -> Records:
    """The rows of a pandas, GeoPandas or Polars frame, numbered from 1."""
    if not hasattr(frame, "iloc"):
        yield from enumerate(frame.iter_rows(named=True), 1)
        return
    if getattr(frame, "crs", None) is not None and hasattr(frame, "to_crs"):
        frame = frame.to_crs("EPSG:4326")
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    for start in range(0, len(frame), BATCH_ROWS):
        batch = frame.iloc[start : start + BATCH_ROWS]
        cells = batch.to_numpy(dtype=object, copy=True)
        cells[batch.isna().to_numpy()] = None
        for number, row in enumerate(cells.tolist(), start + 1):
            plain = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
            yield number, dict(zip(names, plain, strict=True))
