"""Everything that happens during a request. Scripts start with `Worthwalk`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from search_app.api import Worthwalk

__all__ = ["Worthwalk"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `worthwalk --help` loads no numerical library.
    if name == "Worthwalk":
        from search_app.api import Worthwalk

        return Worthwalk
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
