"""From typed text to a Reading. It needs no data set, only a way to tell the words for kinds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from indexer.kinds.languages import ENGLISH
from indexer.text.word_lists import SMALL_WORDS
from search_app.understanding.phrases import languages_shown, phrases
from search_app.understanding.pieces import Piece, Span, pieces_of
from search_app.understanding.reading import Reading, Wish
from search_app.understanding.real_words import is_real_word
from search_app.understanding.sentence import Sentence
from search_app.understanding.times import when_in
from search_app.understanding.tokens import keys_of, tokens_of
from search_app.understanding.travel import settings_in
from search_app.understanding.wheres import wheres_in
from search_app.understanding.wishes import wishes_in

MOST_ALTERNATIVES = 4
MOST_WISHES = 7
_LOOSE_ENDS = ("article", "glue", "with", "in", "or", "which")
_ALSO_KINDS = {
    "free_parking": ("parking", Wish("", "feature", "free_of_charge")),
    "accessible_toilet": ("toilets", Wish("", "wheelchair", "yes")),
}

# Whether a phrase, in one of the languages, is a word for a kind of place.
KindTest = Callable[[str, tuple[str, ...]], bool]


def read(
    text: str,
    expected: Sequence[str],
    is_kind: KindTest,
    *,
    name: Span | None = None,
    unknown_places: Collection[str] = (),
) -> Reading:
    """`expected` are the likely languages. The span `name` is known to be a place's name."""
    tokens = tokens_of(text)
    languages = (*expected, *languages_shown([token.key for token in tokens], expected))

    def names_a_kind(phrase: str) -> bool:
        return is_kind(phrase, languages)

    sentence = Sentence(text, pieces_of(tokens, languages, names_a_kind, name), names_a_kind)
    if next((each for each in languages if each in ("pt", "es", "it")), None) == "pt":
        _settle_no(sentence)
    _drop_details(sentence)
    sentence.take(sentence.each("filler", "pronoun"))
    _drop_chatter(sentence)
    _drop_verbs(sentence)
    settings = tuple(settings_in(sentence))
    when = when_in(sentence)
    wheres = tuple(wheres_in(sentence, unknown_places))
    wishes = tuple(wishes_in(sentence))[:MOST_WISHES]
    subjects = _subjects(sentence)
    if wishes or when or wheres:
        subjects = ("",) if SMALL_WORDS.issuperset(keys_of(" ".join(subjects))) else subjects
    if subjects == ("",):
        subjects, wishes = _sought_in(wishes)
    if subjects == ("",) and not (settings or when or wheres or wishes):
        return Reading((text,), languages=languages)
    taken = tuple(piece.span for piece in sentence.pieces if piece.is_taken)
    senses = (sense for token in tokens for sense in phrases().senses.get(token.key, ()))
    roles = {each.role for each in senses if each.language in languages}
    purpose = next(filter(roles.__contains__, ("buy", "eat")), "")
    subjects = subjects if taken else (text,)
    return Reading(subjects, when, wheres, wishes, settings, languages, taken, purpose)


def _settle_no(sentence: Sentence) -> None:
    """Among Portuguese words "no" is "in the", and among English ones a refusal."""
    for piece in (each for each in sentence.each("not") if each.may_be("in")):
        words = [sentence.text[t.start : t.end] for each in sentence.pieces for t in each.tokens]
        is_english = all(is_real_word(w, [ENGLISH]) or not is_real_word(w, ["pt"]) for w in words)
        if not is_english and sentence.before(piece):
            piece.roles = {"in": ""}
        elif any(is_real_word(p.tokens[0].key, [ENGLISH]) for p in sentence.after(piece)[:1]):
            piece.roles = {"not": ""}


def _drop_details(sentence: Sentence) -> None:
    """Who asks when a place opens wants it found while it is closed, too."""
    if details := list(sentence.each("detail")):
        sentence.take([*details, *sentence.each("open", "closing")])


def _drop_chatter(sentence: Sentence) -> None:
    """Beside a kind, "we just arrived" adds nothing. Elsewhere the sentence model reads it."""
    if chatter := list(sentence.each("chatter", "buy")):
        others = (each for each in sentence.pieces if not each.is_taken and each not in chatter)
        if any(sentence.is_kind(each.key) for each in others):
            sentence.take(chatter)


def _drop_verbs(sentence: Sentence) -> None:
    """Alone, "essen" asks for a restaurant. In "Eis essen" it does not."""
    for verb in sentence.each("verb"):
        beside = (sentence.before(verb), *sentence.after(verb)[:1])
        # In "vegan essen" the other word is a wish, and the verb is all that is sought.
        plain = [each for each in beside if each and each.roles.keys() <= {"evening_word"}]
        if any(sentence.is_kind(each.key) for each in plain):
            sentence.take([verb])


def _sought_in(wishes: tuple[Wish, ...]) -> tuple[tuple[str], tuple[Wish, ...]]:
    """With nothing else to look for, "free parking" is a car park, and not a shop that has one."""
    for wish in wishes:
        if not wish.is_refused and (found := _ALSO_KINDS.get(wish.value)):
            kind, instead = found
            rest = (replace(instead, text=wish.text) if each is wish else each for each in wishes)
            return (kind,), tuple(rest)
    return ("",), wishes


def _subjects(sentence: Sentence) -> tuple[str, ...]:
    left = [piece for piece in sentence.pieces if not piece.is_taken]
    is_sentence = len(left) < len(sentence.pieces)
    said = [piece for piece in left if not piece.may_be("article", "praise")]
    if is_sentence or (said and all(sentence.is_kind(piece.key) for piece in said)):
        _drop_loose_ends(sentence)
    groups: list[list[Piece]] = [[]]
    left = [piece for piece in left if not piece.is_taken]
    has_or = any(piece.may_be("or") for piece in left[1:-1])
    for piece in left:
        is_or = has_or and piece.may_be("or")
        starts_another = is_or or (has_or and piece.tokens[0].follows_break)
        if starts_another and groups[-1] and len(groups) < MOST_ALTERNATIVES:
            groups.append([])
        if is_or:
            piece.is_taken = True
        elif groups[-1] or not (has_or and piece.may_be("article")):
            groups[-1].append(piece)
    return tuple(sentence.typed(group) for group in groups if group) or ("",)


def _drop_loose_ends(sentence: Sentence) -> None:
    """Small words go where they now lead to nothing, or follow nothing."""
    for pieces in (sentence.pieces, sentence.pieces[::-1]):
        is_at_an_end = True
        for piece in pieces:
            if is_at_an_end and piece.may_be(*_LOOSE_ENDS, "praise"):
                piece.is_taken = True
            is_at_an_end = piece.is_taken
