"""Reads places and reviews from whatever files people have, and writes them out again."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.sources.intake.catalog import Catalog
    from indexer.sources.reading import Source, read_catalog

__all__ = ["Catalog", "Source", "read_catalog"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing one light module of this package loads no other.
    if name not in __all__:
        raise AttributeError(name)
    from indexer.sources import reading

    return getattr(reading, name)
