"""Large arrays that wait on disk while a build goes on, so that a country fits in memory."""

import ctypes
import mmap
import tempfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

LEAST_BYTES = 8 << 20  # each mapping holds a file open, and a town's arrays are not worth that

Held = TypeVar("Held")


def spilled(held: Held, scratch: Path | None) -> Held:
    """The same array, or tuple, dict or dataclass of them, with the large ones mapped read-only.

    Their files in `scratch` have no names, and go when the arrays do.
    """
    value: Any = held
    if isinstance(value, np.ndarray) and value.nbytes >= LEAST_BYTES and not _mapping_of(value):
        with tempfile.TemporaryFile(dir=scratch) as file:
            file.write(np.ascontiguousarray(value).data)
            file.flush()
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cast(Held, np.ndarray(value.shape, value.dtype, mapping))
    parts = {name: spilled(each, scratch) for name, each in _parts_of(value).items()}
    if not parts:
        return held
    if isinstance(value, dict):
        return cast(Held, parts)
    remake: Any = replace if is_dataclass(value) else type(value)._replace
    return cast(Held, remake(value, **parts))


def release(held: Any) -> None:
    """Give back the pages of such arrays that have been read. They come again when next needed."""
    if isinstance(held, np.ndarray) and (mapping := _mapping_of(held)):
        mapping.madvise(mmap.MADV_DONTNEED)
    for each in _parts_of(held).values():
        release(each)


def return_freed_memory() -> None:
    """glibc keeps what a stage has freed, which after a country's addresses is 3 GB."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _mapping_of(array: Any) -> mmap.mmap | None:
    while isinstance(array, np.ndarray):
        array = array.base
    return array if isinstance(array, mmap.mmap) else None


def _parts_of(value: Any) -> Mapping[str, Any]:
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    return value if isinstance(value, dict) else {}
