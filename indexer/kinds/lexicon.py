"""From a phrase to the kinds that it means. Pure, and quick once a language is loaded."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import filterfalse

from indexer.kinds.languages import ENGLISH
from indexer.kinds.presets import Kind, taggings, tags_of
from indexer.kinds.stems import SHORTEST_STEM, are_forms_of_one_word, singulars_of, stemmer_for
from indexer.kinds.words import Strength, entries
from indexer.text.folding import words_of

Meanings = Mapping[Kind, Strength]

LONGEST_PHRASE_WORDS = 5
LONGEST_CONNECTIVE = 3  # letters, as in "negozio di scarpe"
SHORTEST_PART = 4  # letters in a part of a name or of a compound
MOST_KINDS_OF_A_PART = 12  # A word in more names, such as "centre", says nothing.
_VOWELS = "aeiouy"


@lru_cache(maxsize=4_096)
def meanings_of(phrase: str, languages: tuple[str, ...]) -> Meanings:
    """The kinds that the whole phrase means, however its words are spaced or inflected.

    `languages` are as `languages.understood` gives them.
    """
    words = words_of(phrase)
    lexicons = list(map(lexicon, languages))
    listed = [each.exact.get("".join(words), {}) for each in lexicons]
    found = strongest(_without_false_friends(listed, languages))
    # A plural is often a loose term for one kind, while its singular is the name of another.
    if max(found.values(), default=0) <= Strength.TERM:
        # Only a language that lists it may stem it, or "burgers" would be German castles.
        listing = [each for each, some in zip(lexicons, listed, strict=True) if some]
        found = strongest(each.meanings(words) for each in listing or lexicons)
    elif not listed[0] and max(found.values()) == Strength.EVERYDAY:
        # An inflected name in the first language is surer than an everyday word of another.
        found = strongest([found, lexicons[0].meanings(words)])
    return _with_cuisines(found)


def is_listed(phrase: str, languages: Sequence[str]) -> bool:
    """Whether it is written just as one of the languages lists it, and so is surely no typo."""
    key = "".join(words_of(phrase))
    return any(key in lexicon(language).exact for language in languages)


def has_stray_accents(phrase: str, languages: Sequence[str]) -> bool:
    """Whether it has accents where every language lists it without, as "Bär" has for "bar"."""
    key = "".join(words_of(phrase))
    written = [each for language in languages if (each := lexicon(language).written.get(key))]
    return not phrase.isascii() and bool(written) and all(map(str.isascii, written))


def kinds_starting(prefix: str, languages: Sequence[str]) -> Meanings:
    """The kinds with a phrase that starts so, or with such a word in a name. Not by loose terms."""
    words = words_of(prefix)
    return strongest(lexicon(language).starting(words) for language in languages) if words else {}


def best_of(meanings: Meanings, among: Collection[Kind] | None = None) -> list[Kind]:
    """Those of the highest strength."""
    kept = {kind: each for kind, each in meanings.items() if among is None or kind in among}
    best = max(kept.values(), default=None)
    return [kind for kind, strength in kept.items() if strength == best]


class Lexicon:
    """One language's phrases, each folded and closed up into one word."""

    def __init__(self, language: str) -> None:
        self._language, self._stems_of = language, stemmer_for(language)
        self._is_inflected = language != ENGLISH
        self.exact: dict[str, dict[Kind, Strength]] = {}
        self.written: dict[str, str] = {}  # each whole phrase, with its accents and spaces
        self._words: dict[str, list[str]] = {}
        parts: dict[str, set[Kind]] = defaultdict(set)
        for kind, phrase, strength in entries(language):
            words = words_of(phrase)
            key = "".join(words)
            if (known := self.exact.get(key)) is None:
                self.exact[key], self._words[key] = {kind: strength}, words
                self.written[key] = phrase.lower()
            elif strength > known.get(kind, 0):
                known[kind] = strength
            if strength >= Strength.ALIAS and len(words) > 1:
                for word in words:
                    parts[word].add(kind)
        self._parts = {word: kinds for word, kinds in parts.items() if len(word) >= SHORTEST_PART}
        for word, kinds in self._parts.items():
            self._add_part(word, kinds)
        self.exact.pop("", None)

    def warm_up(self) -> None:
        """Make now the tables that only some phrases need."""
        _ = self._by_stems, self._sorted_keys, self.one_word_names

    def meanings(self, words: Sequence[str]) -> Meanings:
        """Of the words as they stand, and of their other forms."""
        stem_of = dict(zip(words, self._stems_of(words), strict=True))
        keys = [key := "".join(words), *self._by_stems.get(_stem_key(words, stem_of), ())]
        # Stemmers take some such plurals for verbs, as they do Italian "telefono", "telefoni".
        if self._is_inflected and len(key) > SHORTEST_PART + 1 and key[-1] in _VOWELS:
            keys += (key[:-1] + vowel for vowel in _VOWELS)
        keys += singulars_of(key, self._language)
        known = [each for each in keys if each in self.exact]
        return self.of_keys(known or self._inflected_alike(words))

    def _inflected_alike(self, words: Sequence[str]) -> Iterator[str]:
        """Stemmers miss many endings. In several words at once, a likeness is seldom chance."""
        if len(words) > 1 and self._is_inflected:
            for key in self.keys_starting(words[0][:SHORTEST_STEM], with_errands=True):
                listed = self._words[key]
                if len(listed) == len(words) and all(map(are_forms_of_one_word, listed, words)):
                    yield key

    def starting(self, words: Sequence[str]) -> Meanings:
        found = {}
        for other in self.keys_starting("".join(words), with_errands=len(words) > 1):
            in_names = dict.fromkeys(self._parts.get(other, ()), Strength.EVERYDAY)
            found[other] = strongest([self.exact[other], in_names])
        every = strongest(found.values())
        return {kind: strength for kind, strength in every.items() if strength > Strength.TERM}

    def _add_part(self, word: str, kinds: set[Kind]) -> None:
        """A word of a name is a term. One that is listed as a term too is more than that."""
        known = self.exact.setdefault(word, {})
        self._words.setdefault(word, [word])
        is_only_term = max(known.values(), default=None) == Strength.TERM
        for kind in sorted(kinds):
            if is_only_term and kind in known:
                known[kind] = Strength.EVERYDAY
            elif len(kinds) <= MOST_KINDS_OF_A_PART:
                known.setdefault(kind, Strength.TERM)

    def phrases(self) -> Iterator[tuple[str, Kind, Strength]]:
        """Each folded, with its spaces. Errands are left out."""
        for key in filterfalse(self._is_an_errand, self.exact):
            phrase = " ".join(self._words[key])
            yield from ((phrase, kind, strength) for kind, strength in self.exact[key].items())

    def of_keys(self, keys: Iterable[str]) -> Meanings:
        return strongest(self.exact[key] for key in keys)

    def keys_starting(self, start: str, *, with_errands: bool = False) -> Iterator[str]:
        keys = self._sorted_keys
        found = keys[bisect_left(keys, start) : bisect_left(keys, start + "\U0010ffff")]
        return iter(found) if with_errands else filterfalse(self._is_an_errand, found)

    def _is_an_errand(self, key: str) -> bool:
        """Its parts say nothing: "Schuhe reparieren" is no help with "Schuhe" or "reparieren"."""
        return len(self._words[key]) > 1 and max(self.exact[key].values()) == Strength.EVERYDAY

    @cached_property
    def _by_stems(self) -> dict[str, list[str]]:
        by_stems: dict[str, list[str]] = defaultdict(list)
        distinct = list({word for words in self._words.values() for word in words})
        stem_of = dict(zip(distinct, self._stems_of(distinct), strict=True))
        for key in self.exact:
            by_stems[_stem_key(self._words[key], stem_of)].append(key)
        return by_stems

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self.exact)

    @cached_property
    def one_word_names(self) -> list[str]:
        return [
            key
            for key, meanings in self.exact.items()
            if len(self._words[key]) == 1 and Strength.NAME in meanings.values()
        ]


lexicon = cache(Lexicon)


def _stem_key(words: Sequence[str], stem_of: Mapping[str, str]) -> str:
    if len(words) > 2:
        inner = (word for word in words[1:-1] if len(word) > LONGEST_CONNECTIVE)
        words = (words[0], *inner, words[-1])
    return "".join([stem_of[word] for word in words])


def strongest(several: Iterable[Meanings]) -> Meanings:
    found: dict[Kind, Strength] = {}
    for meanings in several:
        for kind, strength in meanings.items():
            if strength > found.get(kind, 0):
                found[kind] = strength
    return found


def _without_false_friends(
    listed: Sequence[Meanings], languages: Sequence[str]
) -> Iterator[Meanings]:
    """The first language in which it names a kind decides: only to the Dutch is a café a pub.

    English always has its say, since people type it whatever their language.
    """
    surest = 0
    for meanings, language in zip(listed, languages, strict=True):
        own = max(meanings.values(), default=0)
        # Likewise for goods: "printen" is to print in Dutch, and a biscuit only in German.
        is_decided = surest == Strength.NAME or surest == own == Strength.EVERYDAY
        is_overruled = is_decided and language != ENGLISH
        yield dict.fromkeys(meanings, Strength.TERM) if is_overruled else meanings
        surest = max(surest, own)


def _with_cuisines(meanings: Meanings) -> Meanings:
    """Who asks for a pizzeria will take pizza from a fast food counter too."""
    cuisines = (
        {cuisine: strength}
        for kind, strength in meanings.items()
        if strength > Strength.TERM
        and (cuisine := f"cuisine/{tags_of(kind).get('cuisine')}") in taggings()
    )
    return strongest([meanings, *cuisines])
