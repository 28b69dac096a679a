"""Finds the kinds of place that a query's words speak of."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from indexer.kinds.cues import errand_in
from indexer.kinds.guesses import compounds_starting, guessed_meanings_of
from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import (
    LONGEST_PHRASE_WORDS,
    Meanings,
    best_of,
    has_stray_accents,
    is_listed,
    meanings_of,
    strongest,
)
from indexer.kinds.presets import OF_FOOD, Kind, names_in_any_language, tags_of, with_broader
from indexer.kinds.stand_ins import stand_ins
from indexer.kinds.words import Strength, label
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.vocabulary import Word
from search_app.understanding.real_words import is_common, is_common_in_english, is_real_word

SHORTEST_COMPOUND = 8  # letters, from which a word is likely to be made of others
# With another of these it is another thing: no tennis court will do for a riding arena.
_DEFINING_KEYS = frozenset({
    "sport", "religion", "tram", "train", "subway", "light_rail", "monorail", "ferry", "aerialway",
})  # fmt: skip
_EXCLUSIVE_KEYS = frozenset({"religion", "cuisine"})
# Few cafes are tagged with these, so the others follow those that are.
_SERVED_IN_CAFES = frozenset({"cuisine/breakfast", "cuisine/brunch", "cuisine/cake"})
_CAFE = "amenity/cafe"
_FOOD_AND_DRINK = (
    *OF_FOOD, _CAFE, "amenity/restaurant", "amenity/fast_food", "amenity/bar",
    "amenity/pub",
)  # fmt: skip


@dataclass(frozen=True)
class Mention:
    """Some words of a query, and the kinds in the data set that they may mean."""

    rows: range
    kinds: Meanings  # empty if the data set has no such place
    is_as_listed: bool  # and not read from an inflection or a compound

    @property
    def strength(self) -> Strength:
        return max(self.kinds.values(), default=Strength.TERM)

    @property
    def is_an_errand(self) -> bool:
        """Its words mean something else apart, as those of "dog food" do. A dish is none."""
        is_phrase = self.is_as_listed and len(self.rows) > 1 and self.strength == Strength.EVERYDAY
        return is_phrase and not any(kind.startswith(_FOOD_AND_DRINK) for kind in self.kinds)

    @property
    def foremost(self) -> list[Kind]:
        """The kinds that are surely meant. A name rules out others, and an alias only terms."""
        least = Strength.EVERYDAY if self.strength == Strength.ALIAS else self.strength
        return [kind for kind, strength in self.kinds.items() if strength >= least]


def mentions_in(
    text: str, words: Sequence[Word], languages: tuple[str, ...], held: Collection[Kind]
) -> list[Mention]:
    """The longest phrases, from left to right. `words` are those of `text`."""
    every_row = range(len(words))
    # Trying the whole text first also finds words of scripts that are written without spaces.
    if words and (mention := _mention(every_row, text, languages, held)):
        return [mention]
    if len(words) == 1 and (kinds := compounds_starting(text, languages, held)):
        return [Mention(every_row, kinds, is_as_listed=False)]
    found = list(_phrases(words, languages, held))
    describing = _describing_goods(words, found, languages)
    found = [each for each in found if each.is_as_listed or not describing.issuperset(each.rows)]
    is_all_kinds = covers(found, words)
    # Beside other words, a loose term is likelier to be part of a name.
    return [
        mention
        for mention in found
        if mention.strength > Strength.TERM
        or is_all_kinds
        or not all(words[row].findable for row in mention.rows)
    ]


def errand_mention(
    words: Sequence[Word],
    known: Sequence[Mention],
    languages: tuple[str, ...],
    held: Collection[Kind],
) -> Mention | None:
    """What takes the place of the `known` mentions, if the words are cues for an errand."""
    listed = [each for each in known if each.is_as_listed and each.strength > Strength.TERM]
    is_listed_whole = any(len(each.rows) == len(words) for each in listed)
    if is_listed_whole or not (errand := errand_in([word.typed for word in words], languages)):
        return None
    named = (each for each in listed if each.strength >= Strength.ALIAS)
    if not all(errand.rows.issuperset(each.rows) for each in named):
        return None  # A hotel for someone who is ill is still a hotel.
    # Only a word that may name a place is left over, as "Marienplatz" would be.
    ordinary = (
        row
        for row, word in enumerate(words)
        if not word.labelled or word.is_kind or is_common(word.typed, languages)
    )
    rows = errand.rows.union(ordinary)
    kinds = [kind for kind in errand.kinds if kind in held] or stand_ins(errand.kinds, held)
    return Mention(range(min(rows), max(rows) + 1), dict.fromkeys(kinds, Strength.EVERYDAY), True)


def in_any_language(
    text: str, words: Sequence[Word], languages: tuple[str, ...], held: Collection[Kind]
) -> list[Mention]:
    """A kind's name that no place has, in a language that nothing announced: "apteka"."""
    kind = names_in_any_language().get(text.lower(), "")
    if kind not in held or any(w.findable or is_real_word(w.typed, languages) for w in words):
        return []
    return [Mention(range(len(words)), {kind: Strength.ALIAS}, is_as_listed=True)]


def guessed_mentions(
    words: Sequence[Word],
    known: Sequence[Mention],
    languages: tuple[str, ...],
    held: Collection[Kind],
    *,
    loosely: bool,
) -> list[Mention]:
    """For the words that neither the vocabulary nor any place has."""
    taken = {row for mention in known for row in mention.rows}
    taken |= _describing_goods(words, known, languages)
    if any(each.is_as_listed and each.strength > Strength.TERM for each in known):
        # The last word of "pulpo a la gallega" is no gallery.
        taken.update(r for r, w in enumerate(words) if loosely and is_real_word(w.typed, languages))
    return [
        Mention(range(row, row + 1), kinds, is_as_listed=False)
        for row, word in enumerate(words)
        if row not in taken and not word.findable
        # A camel is no camera, though they differ only in their endings.
        if len(word.folded) >= SHORTEST_COMPOUND or not is_real_word(word.typed, [ENGLISH])
        if not is_listed(word.typed, [ENGLISH])  # With no paintball in town, paint will not do.
        if not (loosely and is_common(word.typed, languages))  # Nor is a passport a sport.
        if (kinds := guessed_meanings_of(word.typed, languages, held, loosely=loosely))
    ]


def has_english_kinds(text: str, words: Sequence[Word], held: Collection[Kind]) -> bool:
    """Whether English alone accounts for all the words."""
    known = mentions_in(text, words, (ENGLISH,), held)
    return covers([*known, *guessed_mentions(words, known, (ENGLISH,), held, loosely=False)], words)


def language_of_kind(text: str, languages: tuple[str, ...]) -> str | None:
    """The language in which the text names a kind, unless English does so too."""

    def names_a_kind(language: str) -> bool:
        return max(meanings_of(text, (language,)).values(), default=0) > Strength.TERM

    return None if names_a_kind(ENGLISH) else next(filter(names_a_kind, languages), None)


def covers(mentions: Sequence[Mention], words: Sequence[Word]) -> bool:
    """Whether the query says nothing else but small words."""
    taken = {row for mention in mentions for row in mention.rows}
    return bool(taken) and all(
        row in taken or word.typed in SMALL_WORDS for row, word in enumerate(words)
    )


def _describing_goods(
    words: Sequence[Word], mentions: Sequence[Mention], languages: tuple[str, ...]
) -> set[int]:
    """Words such as that of "pain complet", which only by chance resemble a kind's."""
    goods = (each for each in mentions if each.strength == Strength.EVERYDAY and each.is_as_listed)
    after = (each.rows.stop for each in goods if each.rows.stop < len(words))
    # In English the second word says what it is, as in "cake shops".
    foreign = (row for row in after if not is_real_word(words[row].typed, [ENGLISH]))
    return {row for row in foreign if is_real_word(words[row].typed, languages)}


def _phrases(
    words: Sequence[Word], languages: tuple[str, ...], held: Collection[Kind]
) -> Iterator[Mention]:
    start = 0
    while start < len(words):
        for end in range(min(start + LONGEST_PHRASE_WORDS, len(words)), start, -1):
            phrase = " ".join(word.typed for word in words[start:end])
            if SMALL_WORDS.issuperset(phrase.split()):  # Closed up, "in der" would be an Inder.
                continue
            if mention := _mention(range(start, end), phrase, languages, held):
                yield mention
                break
        start = end


def _mention(
    rows: range, phrase: str, languages: tuple[str, ...], held: Collection[Kind]
) -> Mention | None:
    # To an English ear "balls" is no form of the Portuguese "balsa".
    is_english = is_common_in_english(phrase) and not is_listed(phrase, languages)
    meanings = meanings_of(phrase, (ENGLISH,) if is_english else languages)
    kept = {kind: strength for kind, strength in meanings.items() if kind in held}
    named = [kind for kind, strength in meanings.items() if strength >= Strength.ALIAS]
    if not named and max(kept.values(), default=0) < Strength.EVERYDAY:
        kept |= dict.fromkeys(stand_ins(_serving(meanings), held), Strength.EVERYDAY)
    # "Car insurance" stays whole in a town that has none, and does not fall back on "car".
    is_phrase = len(rows) > 1 and Strength.EVERYDAY in meanings.values()
    if not (kept or named or is_phrase):
        return None
    # Loose terms count only where nothing surer is to be had. After them comes the broader kind,
    # since a multi-storey car park is often mapped as just a car park.
    kinds = {kind: strength for kind, strength in kept.items() if strength > Strength.TERM}
    # A term of both "shop" and one sort of shop means that sort.
    kinds = kinds or {kind: kept[kind] for kind in kept if "/" in kind} or kept
    if max(kinds.values(), default=0) < Strength.EVERYDAY and _is_known_absent(named, held):
        kinds = {}
    elif not kinds:
        vaguer = [kind for kind in named if _DEFINING_KEYS.isdisjoint(tags_of(kind))]
        broader = (kind for kind in with_broader(vaguer) if kind in held and "/" in kind)
        kinds = dict.fromkeys(broader, Strength.TERM) or _near_twins(vaguer, held)
    if _SERVED_IN_CAFES.intersection(named) and _CAFE in held:
        served = dict.fromkeys(_SERVED_IN_CAFES.intersection(kinds), Strength.ALIAS)
        kinds = {_CAFE: Strength.TERM} | kinds | served
    is_as_listed = is_listed(phrase, languages) and not has_stray_accents(phrase, languages)
    return Mention(rows, kinds, is_as_listed)


def _is_known_absent(named: Sequence[Kind], held: Collection[Kind]) -> bool:
    """Where the data tells them apart, a church is no mosque and a pizzeria no Thai restaurant."""
    keys = _EXCLUSIVE_KEYS.intersection(key for kind in named for key in tags_of(kind))
    return bool(keys) and any(not keys.isdisjoint(tags_of(kind)) for kind in held)


def _serving(meanings: Meanings) -> list[Kind]:
    return [kind for kind, strength in meanings.items() if strength == Strength.EVERYDAY]


def _near_twins(absent: Sequence[Kind], held: Collection[Kind]) -> dict[Kind, Strength]:
    """What else their English names mean, since English has the most words for each kind."""
    names = (label(kind).removesuffix(" Building") for kind in absent)
    meanings = strongest(meanings_of(name, (ENGLISH,)) for name in names)
    return dict.fromkeys(best_of(meanings, held), Strength.TERM)
