"""Finds the qualities that a query asks for, such as cheap or quiet."""

from collections.abc import Mapping, Sequence

from indexer.meaning.qualities import qualities_asked, qualities_read_in
from search_app.dataset.vocabulary import Word
from search_app.understanding.reading import Wish

# The prices and features whose quality has another name.
_CALLED = {
    "moderate": "cheap",
    "dear": "upscale",
    "free_wifi": "wifi",
    "children": "child-friendly",
    "dogs": "dog-friendly",
}


def qualities_in(
    words: Sequence[Word], wishes: Mapping[int, Wish], language: str
) -> dict[int, str]:
    """By the row of each word that asks for one. `language` is the data set's."""
    asked = qualities_asked([word.folded for word in words], language)
    wished = {
        row: quality
        for row, wish in wishes.items()
        if (quality := quality_granting(wish)) in qualities_read_in(language)
        or wish.about == "quality"
    }
    return wished | {row: quality for rows, quality in asked for row in rows}


def quality_granting(wish: Wish) -> str:
    """What reviews say of a place that has a price or feature: "patio" speaks for "al fresco"."""
    is_said = wish.about in ("price", "feature", "quality")
    return _CALLED.get(wish.value, wish.value) if is_said else ""
