"""Reads what a place should be or have, and what it should not."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from indexer.meaning.qualities import qualities_asked, quality_opposed_by
from search_app.understanding.pieces import Piece
from search_app.understanding.reading import Wish
from search_app.understanding.sentence import Sentence

_WISHES = ("wheelchair", "price", "stars", "feature", "independent", "good")
_OPPOSITE_PRICES = {"dear": "moderate", "cheap": "dear"}
# One word for these is more often the thing sought, as in "station toilets" or "tv repair".
_ONLY_AFTER_WITH = frozenset(
    {"toilets", "parking", "bike_parking", "television", "dogs", "cards", "groups", "dancing",
     "alcohol", "smoking", "reservations"}
)  # fmt: skip
# A word after "not" that has one of these roles is not what is being refused.
_ENDS_A_REFUSAL = ("with", "not", "in", "near", "here", "towards", "glue", "or", "filler")
_FRIENDLY = ("freundlich", "vriendelijk")  # as in "hundefreundliches"
_POSSESSIVES = ("my", "our")
_STILL_PLAIN = {"evening_word", "word", "landmark", "month", "ordinal_ending", "range_to"}


def wishes_in(sentence: Sentence) -> Iterator[Wish]:
    for piece in sentence.each("not"):
        yield from _refusals(sentence, [piece])
    for piece in sentence.pieces[1:]:
        if not piece.is_taken and piece.key[:1].isalpha() and _follows_a_minus(sentence, piece):
            words = sentence.take([piece])
            yield Wish(words, "words", words, is_refused=True)
    for piece in sentence.each(*_WISHES, "vague_feature"):
        leading = sentence.leading(piece, "with", "article", "glue", "praise")
        if (wish := _wish(piece)) and _is_meant(sentence, piece, leading):
            words = sentence.typed([piece])
            sentence.take([*leading, piece])
            yield Wish(words, wish.about, wish.value, wish.is_refused)
    for piece in sentence.each("with"):
        # Who asks for a "hotel with a pool" wants no pool without a hotel.
        earlier = sentence.pieces[: sentence.pieces.index(piece)]
        if any(not each.is_taken and sentence.is_kind(each.key) for each in earlier):
            articles = list(takewhile(lambda each: each.may_be("article"), sentence.after(piece)))
            if extra := _plain_words(sentence.after(piece)[len(articles) :]):
                words = sentence.typed(extra)
                sentence.take([piece, *articles, *extra])
                yield Wish(words, "words", words)


def _follows_a_minus(sentence: Sentence, piece: Piece) -> bool:
    """As in "cafe -starbucks"."""
    return sentence.text[: piece.span[0]].endswith(" -")


def _plain_words(pieces: Sequence[Piece]) -> list[Piece]:
    """Those at the start, up to a comma or any grammar."""

    def is_plain(piece: Piece) -> bool:
        has_role = piece.roles.keys() - _STILL_PLAIN
        return not (piece.is_taken or has_role or piece.tokens[0].follows_break)

    return list(takewhile(is_plain, pieces))


def _wish(piece: Piece) -> Wish | None:
    roles = piece.roles
    if "wheelchair" in roles:
        return Wish("", "wheelchair", "yes")
    if "price" in roles:
        return Wish("", "price", roles["price"])
    if "stars" in roles:
        stars = (piece.number or "").replace(",", ".")
        is_rating = stars.replace(".", "").isdecimal() and 0 < float(stars) <= 5
        return Wish("", "min_rating", stars) if is_rating else None
    if "good" in roles:
        return Wish("", "good", roles["good"])
    if "independent" in roles:
        return Wish("", "chain", is_refused=True)
    feature = roles.get("feature") or roles.get("vague_feature")
    return Wish("", "feature", feature) if feature else None


def _is_meant(sentence: Sentence, piece: Piece, leading: list[Piece]) -> bool:
    """Whether a feature's words ask for it, where they might name the thing sought."""
    if not piece.may_be("feature", "vague_feature") or piece.may_be("wheelchair", "price"):
        return True
    others = [each for each in sentence.pieces if each is not piece and not each.is_taken]
    is_beside_a_kind = any(sentence.is_kind(each.key) for each in others)
    if "feature" not in piece.roles:
        return is_beside_a_kind
    before = sentence.before(leading[0] if leading else piece)
    if before is not None and before.key in _POSSESSIVES:
        return False  # "I lost my credit card"
    is_listed_on = bool(leading) and before is not None and _is_a_part(before)
    if is_listed_on or any(each.may_be("with") for each in leading):
        return True
    is_a_noun = len(piece.tokens) == 1 and not any(each in piece.key for each in _FRIENDLY)
    if piece.roles["feature"] in _ONLY_AFTER_WITH and is_a_noun:
        return False
    return is_beside_a_kind or not sentence.is_kind(piece.key)


def _is_a_part(piece: Piece) -> bool:
    """Of the question, unlike the "I need" of "I need a toilet"."""
    return piece.is_taken and piece.roles.keys().isdisjoint(("filler", "chatter", "pronoun"))


def _refusals(sentence: Sentence, opening: list[Piece]) -> Iterator[Wish]:
    """What follows "not", and any more that "or" or "and" adds to it."""
    rest = list(sentence.after(opening[-1]))
    while rest and rest[0].may_be("article", "glue", "with", "praise", "of"):
        opening.append(rest.pop(0))
    if not rest or rest[0].is_taken or rest[0].may_be(*_ENDS_A_REFUSAL):
        return
    refused, words = rest[:1], [rest[0], *_plain_words(rest[1:])]
    earlier = sentence.pieces[: sentence.pieces.index(opening[0])]
    # In "non italian restaurant" the last word is what is sought.
    opens = not any(not each.is_taken and not each.may_be("article") for each in earlier)
    if wish := _wish(rest[0]):
        text = sentence.take([*opening, *refused])
        if wish.about == "price" and wish.value in _OPPOSITE_PRICES:
            yield Wish(text, "price", _OPPOSITE_PRICES[wish.value])
        elif wish.about == "feature":
            yield Wish(text, "feature", wish.value, is_refused=True)
    elif rest[0].may_be("chain"):
        yield Wish(sentence.take([*opening, *refused]), "chain", is_refused=True)
    elif fault := _fault_in(sentence, words):
        quality, its_words = fault
        refused = its_words if opens else words
        text = sentence.take([*opening, *refused])
        is_price = quality == "cheap"
        yield Wish(text, "price", "moderate") if is_price else Wish(text, "quality", quality)
    elif asked := next(qualities_asked([rest[0].key], "english"), None):
        yield Wish(sentence.take([*opening, *refused]), "quality", asked[1], is_refused=True)
    else:
        if opens:
            following = sentence.after(words[-1])[:1]
            if any(each.tokens[0].follows_break for each in following):
                refused = words  # "No Italian food, where else?"
            elif sentence.is_kind(rest[0].key):
                _split_last_word(sentence, rest[0])
            elif opening[0].key == "no" or not sentence.is_kind(sentence.typed(words[1:])):
                return  # "Not hipster cafe" refuses, but "not sure" and "no Porto" do not.
        else:
            refused = words
        name = sentence.typed(refused)
        yield Wish(sentence.take([*opening, *refused]), "words", name, is_refused=True)
    for more in sentence.after(refused[-1])[:1]:
        following = sentence.after(more)[:1]
        if more.may_be("or") or (more.may_be("and") and not any(each.roles for each in following)):
            yield from _refusals(sentence, [more])


def _fault_in(sentence: Sentence, words: list[Piece]) -> tuple[str, list[Piece]] | None:
    """The quality that the first of them speak against, as "loud" in "loud music", and those."""
    starts = (words[:count] for count in range(len(words), 0, -1))
    found = ((quality_opposed_by(sentence.typed(each)), each) for each in starts)
    return next(((quality, each) for quality, each in found if quality), None)


def _split_last_word(sentence: Sentence, piece: Piece) -> None:
    if len(piece.tokens) > 1 and sentence.is_kind(piece.key.rpartition(" ")[0]):
        sentence.pieces.insert(sentence.pieces.index(piece) + 1, Piece(piece.tokens[-1:]))
        piece.tokens = piece.tokens[:-1]
