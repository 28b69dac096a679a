"""Cuts a text into pieces: the longest known phrases, and the plain words between them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from search_app.understanding.phrases import EVERY_LANGUAGE, phrases
from search_app.understanding.tokens import Token

LONGEST_KIND_WORDS = 4
Span = tuple[int, int]  # of characters


@dataclass(eq=False)
class Piece:
    """A phrase may have several roles. The first rule that fits takes it, or else it is a word."""

    tokens: Sequence[Token]
    roles: Mapping[str, str] = field(default_factory=dict)  # each with its value
    is_taken: bool = False

    def may_be(self, *roles: str) -> bool:
        return not self.is_taken and any(role in self.roles for role in roles)

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def key(self) -> str:
        return " ".join(token.key for token in self.tokens)

    @property
    def number(self) -> str | None:
        """The first that it holds, in digits."""
        for token in self.tokens:
            if token.is_number:
                return token.key
            if sense := phrases().numbers.get(token.key):
                return sense.value
        return None


def pieces_of(
    tokens: Sequence[Token],
    languages: Collection[str],
    is_kind: Callable[[str], bool],
    name: Span | None = None,
) -> list[Piece]:
    """`name` is a span that stays whole, as do kinds of several words, such as "dog park"."""
    pieces: list[Piece] = []
    start = 0
    while start < len(tokens):
        rest = tokens[start:]
        if name and rest[0].start == name[0]:
            piece = Piece([token for token in rest if token.end <= name[1]])
        else:
            if name and rest[0].start < name[0]:
                rest = [token for token in rest if token.start < name[0]]
            piece = _first_piece(rest, languages, is_kind)
        pieces.append(piece)
        start += len(piece.tokens)
    return pieces


def _first_piece(
    tokens: Sequence[Token], languages: Collection[str], is_kind: Callable[[str], bool]
) -> Piece:
    piece = _longest_phrase(tokens, languages)
    if piece.roles.keys() & {"article", "in", "near", "with", "not", "glue", "filler", "praise"}:
        return piece
    for end in range(min(LONGEST_KIND_WORDS, len(tokens)), len(piece.tokens), -1):
        is_parted = any(token.follows_break for token in tokens[1:end])
        if is_parted or not is_kind(" ".join(token.key for token in tokens[:end])):
            continue
        # The kinds' vocabulary passes over short words, even the "non" of "ristorante non cinese".
        inner = [_longest_phrase(tokens[row:], languages) for row in range(1, end)]
        if not inner[-1].may_be("in", "glue") and not any(p.may_be("not", "or") for p in inner):
            return Piece(tokens[:end])
    return piece


def _longest_phrase(tokens: Sequence[Token], languages: Collection[str]) -> Piece:
    piece = Piece(tokens[:1])
    if tokens[0].is_joined and not tokens[0].follows_prefix:
        return piece
    for length, senses in phrases().from_start([token.key for token in tokens]):
        following = tokens[length : length + 1]
        if any(token.is_joined and not token.follows_prefix for token in following):
            continue
        spoken = [each for each in senses if each.language in (*languages, EVERY_LANGUAGE)]
        if spoken and not any(token.follows_break for token in tokens[1:length]):
            piece = Piece(tokens[:length], {each.role: each.value for each in reversed(spoken)})
    return piece
