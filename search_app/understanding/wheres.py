"""Reads the words for a place to measure from. Whether there is such a place is seen later."""

from collections.abc import Collection, Iterator
from typing import Literal

from search_app.understanding.pieces import Piece
from search_app.understanding.reading import Where
from search_app.understanding.sentence import Sentence

MOST_PLACES = 3  # that are looked up for one text
_ENDS_A_NAME = (
    "with", "not", "here", "near", "towards", "wheelchair", "price", "stars", "filler", "which",
)  # fmt: skip
_DISTANCES = {"minutes", "walking_minutes", "metres", "walkable", "mode", "vague_mode"}
_INDEFINITE = frozenset(
    {"a", "an", "any", "some", "ein", "eine", "einem", "einer", "un", "une", "una", "uno", "um",
     "uma", "een"}
)  # fmt: skip


def wheres_in(sentence: Sentence, unknown: Collection[str]) -> Iterator[Where]:
    """After "in", the names in `unknown` are passed over: no place is called so."""
    for piece in sentence.each("here"):
        yield Where(sentence.take([piece]), "", "near")
    for piece in sentence.each("near", "towards", "in", "of"):
        before = sentence.before(piece)
        is_from = before is not None and before.is_taken and bool(before.roles.keys() & _DISTANCES)
        if not is_from and not piece.may_be("near", "towards", "in"):
            continue
        if piece.may_be("article") and not is_from and (before is None or "filler" in before.roles):
            continue  # It is the "a" of "a cafe", and not that of "a Milano".
        is_near = is_from or piece.may_be("near")
        relation: Literal["near", "in", "towards"] = (
            "towards" if piece.may_be("towards") else "near" if is_near else "in"
        )
        named = _name_after(sentence, piece)
        articles = [each for each in named[:1] if each.may_be("article")]
        if not (bare := named[len(articles) :]):
            if relation == "near":
                yield Where(sentence.take([piece]), "", "near")
            continue
        name = sentence.typed(bare)
        is_unknown = name in unknown or len(unknown) >= MOST_PLACES
        if relation == "in" and (is_unknown or bare[0].may_be("feature", "wheelchair")):
            continue
        if before is not None and before.may_be("not"):
            sentence.take([before, piece, *named])  # No search can keep away from a place.
            continue
        is_any = any(each.key in _INDEFINITE for each in articles)
        landmark = bare[0].roles.get("landmark", "") if len(bare) == 1 else ""
        yield Where(sentence.take([piece, *named]), name, relation, is_any, landmark)


def _name_after(sentence: Sentence, opening: Piece) -> list[Piece]:
    named: list[Piece] = []
    for piece in sentence.after(opening):
        has_begun = any(not each.may_be("article") for each in named)
        is_wish = has_begun and piece.may_be("feature")
        # A comma parts a street from its town, and also a place from what is sought there.
        is_sought = piece.tokens[0].follows_break and sentence.is_kind(piece.key)
        if piece.is_taken or piece.may_be(*_ENDS_A_NAME) or is_wish or is_sought:
            break
        named.append(piece)
    while named and named[-1].may_be("glue", "article", "in", "or"):
        named.pop()
    return named
