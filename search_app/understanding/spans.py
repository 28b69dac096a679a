"""Where each understood part stands in the text, with the words that tie it to the rest."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile

from search_app.understanding.names import REMEMBERED
from search_app.understanding.pieces import Piece, Span, pieces_of
from search_app.understanding.tokens import Token, keys_of, tokens_of

_TIES = ("with", "and", "or", "glue", "which", "article", "praise")
# One "with" may lead a list of these.
_HAD = frozenset({"feature", "wheelchair", "with", "good", "min_rating"})


@lru_cache(REMEMBERED)
def spans_to_remove(
    text: str, parts: tuple[tuple[str, str], ...], languages: tuple[str, ...]
) -> list[list[Span]]:
    """For each part, given as its words and its role, what to cut out to ask without it."""
    tokens = tokens_of(text)
    owners: dict[Token, str] = {}
    found: dict[int, list[Token]] = {}
    # The longest first, so that the "park" of "park near Park Lane" is not sought in the name.
    for row, (words, role) in sorted(enumerate(parts), key=lambda each: -len(each[1][0])):
        keys = keys_of(words)
        free = [token for token in tokens if token not in owners]
        found[row] = _tokens_saying(keys, free) or _tokens_saying(keys, tokens)
        owners |= dict.fromkeys(found[row], role)
    return [
        _with_ties(found[row], role, tokens, owners, languages) if found[row] else _in(text, words)
        for row, (words, role) in enumerate(parts)
    ]


def _tokens_saying(keys: Sequence[str], tokens: Sequence[Token]) -> list[Token]:
    """Side by side if they can be, but another part may stand among them."""
    for start in range(len(tokens)):
        if [token.key for token in tokens[start : start + len(keys)]] == keys:
            return list(tokens[start : start + len(keys)])
    rest = iter(tokens)
    found = [next((token for token in rest if token.key == key), None) for key in keys]
    return [token for token in found if token] if all(found) else []


def _in(text: str, words: str) -> list[Span]:
    """In a script with no spaces, a part may be less than a token."""
    start = text.find(words)
    return [(start, start + len(words))] if words and start >= 0 else []


def _with_ties(
    own: list[Token],
    role: str,
    tokens: list[Token],
    owners: dict[Token, str],
    languages: Collection[str],
) -> list[Span]:
    def pieces_up_to_a_part(beside: list[Token], step: int) -> list[Piece]:
        free = list(takewhile(lambda token: token not in owners, beside[::step]))[::step]
        return pieces_of(free, languages, lambda _: False)[::step]

    before, after = tokens[: tokens.index(own[0])], tokens[tokens.index(own[-1]) + 1 :]
    leading = list(takewhile(lambda piece: piece.may_be(*_TIES), pieces_up_to_a_part(before, -1)))
    joining = [each for each in pieces_up_to_a_part(after, 1)[:1] if each.may_be("and", "or")]
    following = next((token for token in after if token in owners), None)
    is_listed_on = bool(after) and (bool(joining) or after[0].follows_break)
    is_first_had = any(piece.may_be("with") for piece in leading) and role in _HAD
    if is_first_had and is_listed_on and following and owners[following] in _HAD:
        # The "with" stays for the next of its list, which loses its "and" or its comma.
        articles = takewhile(lambda piece: piece.may_be("article", "praise"), leading)
        start = min([own[0].start, *(piece.span[0] for piece in articles)])
        return [(start, joining[0].span[1] if joining else after[0].start)]
    # The first of a list takes the next one's "and" or "or" along.
    is_first = not any(piece.may_be("and", "or", "with") for piece in leading)
    opens_a_list = len(before) == sum(len(each.tokens) for each in leading) or role == "kind"
    ties = [*leading, *joining] if is_first and opens_a_list else leading
    cut = {*own, *(token for piece in ties for token in piece.tokens)}
    spans: list[Span] = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token in cut:
            spans.append((spans.pop()[0] if previous in cut else token.start, token.end))
    return spans
