"""A text's pieces, from which each rule of the grammar takes its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from search_app.understanding.pieces import Piece


@dataclass(frozen=True)
class Sentence:
    text: str
    pieces: list[Piece]
    is_kind: Callable[[str], bool]

    def each(self, *roles: str) -> Iterator[Piece]:
        """The pieces that may have one of the roles, and are still free when their turn comes."""
        return (piece for piece in self.pieces if piece.may_be(*roles))

    def before(self, piece: Piece) -> Piece | None:
        row = self.pieces.index(piece)
        return self.pieces[row - 1] if row else None

    def after(self, piece: Piece) -> Sequence[Piece]:
        return self.pieces[self.pieces.index(piece) + 1 :]

    def leading(self, piece: Piece, *roles: str) -> list[Piece]:
        """The unbroken run of such pieces that ends just before it."""
        before = self.before(piece)
        return [*self.leading(before, *roles), before] if before and before.may_be(*roles) else []

    def take(self, pieces: Iterable[Piece]) -> str:
        """Marks them as read, and gives them as they were typed."""
        ordered = sorted(set(pieces), key=lambda piece: piece.span)
        for piece in ordered:
            piece.is_taken = True
        return self.typed(ordered)

    def typed(self, pieces: Sequence[Piece]) -> str:
        """With the signs between neighbours, and a space where something is left out."""
        text = ""
        for previous, piece in zip([None, *pieces], pieces, strict=False):
            is_next = previous is not None and self.before(piece) is previous
            start = previous.span[1] if previous and is_next else piece.span[0]
            text += " " * (not is_next) + self.text[start : piece.span[1]]
        return text.strip()
