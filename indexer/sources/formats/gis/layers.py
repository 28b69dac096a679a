"""Which of a file's layers are read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from indexer.sources.formats.files import Sheet
from indexer.sources.formats.grids import HeaderScore, is_among_best
from indexer.sources.formats.headings import first_few


class Layer(NamedTuple):
    name: str
    open: Callable[[], Sheet]
    is_lines: bool


def fitting_sheets(layers: Sequence[Layer], score: HeaderScore) -> list[Sheet]:
    """Those that fit about as well as the best. Lines beside other layers are streets or paths."""
    if len(layers) == 1:
        return [layers[0].open()]
    has_others = not all(layer.is_lines for layer in layers)
    fits = [-1 if layer.is_lines and has_others else _fit(layer, score) for layer in layers]
    is_read = [is_among_best(fit, fits) for fit in fits]
    sheets = [layer.open() for layer, read in zip(layers, is_read, strict=True) if read]
    others = [layer.name for layer, read in zip(layers, is_read, strict=True) if not read]
    if others:
        note = f"No places were read from the file’s other layers: {first_few(others)}."
        sheets[0].notes.append(note)
    return sheets


def _fit(layer: Layer, score: HeaderScore) -> int:
    for _, record in layer.open().records:
        return score(list(record)) if isinstance(record, dict) else 0
    return -1
