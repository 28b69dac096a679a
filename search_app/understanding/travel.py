"""Reads how far someone will go, by what means, and in what order they want the places."""

from collections.abc import Iterator
from typing import Any, cast

from search_app.queries import MAX_MINUTES, MAX_RADIUS_M
from search_app.understanding.pieces import Piece
from search_app.understanding.reading import Setting
from search_app.understanding.sentence import Sentence

WALKABLE_MINUTES = 15
_AMOUNTS = ("minutes", "walking_minutes", "metres")


def settings_in(sentence: Sentence) -> Iterator[Setting]:
    for piece in sentence.each(*_AMOUNTS):
        if (amount := _amount(piece)) <= 0:
            continue
        means = _means_beside(sentence, piece)
        text = sentence.take([*sentence.leading(piece, "in", "article", "glue"), piece])
        if "metres" in piece.roles:
            yield Setting(text, "radius_m", min(amount, MAX_RADIUS_M))
        else:
            yield Setting(text, "max_minutes", min(amount, MAX_MINUTES))
        if "walking_minutes" in piece.roles:
            yield Setting(text, "mode", "walk")
        elif means:
            yield Setting(sentence.take([means]), "mode", cast(Any, means.roles["vague_mode"]))
    for piece in sentence.each("walkable"):
        text = sentence.take([*sentence.leading(piece, "in", "glue"), piece])
        yield from (Setting(text, "max_minutes", WALKABLE_MINUTES), Setting(text, "mode", "walk"))
    for piece in sentence.each("mode"):
        yield Setting(sentence.take([piece]), "mode", cast(Any, piece.roles["mode"]))
    for piece in sentence.each("order"):
        yield Setting(sentence.take([piece]), "sort", cast(Any, piece.roles["order"]))


def _amount(piece: Piece) -> float:
    """In minutes or metres."""
    number = piece.number or "1"
    whole, _, fraction = number.replace(",", ".").partition(".")
    if not (whole + fraction).isdecimal():
        return 0
    if "metres" not in piece.roles:
        return float(piece.roles.get("minutes") or f"{whole}.{fraction}")
    unit_m = int(piece.roles["metres"])
    has_thousands = unit_m == 1 and len(fraction) == 3
    return unit_m * float(whole + fraction if has_thousands else f"{whole}.{fraction}")


def _means_beside(sentence: Sentence, piece: Piece) -> Piece | None:
    neighbours = (*sentence.after(piece)[:1], sentence.before(piece))
    return next((each for each in neighbours if each and each.may_be("vague_mode")), None)
