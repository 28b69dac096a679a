"""What a language's words are about: aspects, topics and qualities, and where a text has them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import Stemmer

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.records import ASPECTS
from indexer.sentiment.clauses import IS_PAIR, Clauses
from indexer.sentiment.key_table import find, key_table
from indexer.sentiment.lexicon import LANGUAGES, cue_sections, lexicon_of
from indexer.text.tokens import FULL_STOP, KEY_STEP, keys_of

# A cue's tags are bits. The lowest are the aspects, and words/english-cues.txt explains the rest.
_TAGS = (
    *(*ASPECTS, "hint", "topic", "general", "part", "quality", "verdict", "alone", "grave"),
    *("middling", "link", "degree", "article", "preposition", "liking", "doubt", "denial"),
    *("narration", "wishing", "everyone", "unsafe", "nothing"),
)
ASPECT_COUNT = len(ASPECTS)
ANY_ASPECT = (1 << ASPECT_COUNT) - 1
OF_FOOD, OF_SERVICE, OF_VALUE, OF_CLEANLINESS = (
    1 << ASPECTS.index(each) for each in ("food", "service", "value", "cleanliness")
)
HINT, TOPIC, GENERAL, PART, QUALITY, VERDICT, ALONE, GRAVE = (
    1 << bit for bit in range(ASPECT_COUNT, ASPECT_COUNT + 8)
)
MIDDLING, LINK, DEGREE, ARTICLE, PREPOSITION, LIKING, DOUBT, DENIAL = (
    1 << bit for bit in range(ASPECT_COUNT + 8, ASPECT_COUNT + 16)
)
NARRATION, WISHING, EVERYONE, UNSAFE, NOTHING, LISTED, BEGINS_ONE = (
    1 << bit for bit in range(ASPECT_COUNT + 16, len(_TAGS) + 2)
)


class Terms(NamedTuple):
    """The words of some texts, with each listed phrase as one. A column for each."""

    cues: Array  # -1 where it is not listed
    tags: Array
    flags: Array  # of its first item
    firsts: Array  # its tokens are firsts[i] up to ends[i]
    ends: Array
    clauses: Array
    bits: Array  # the margins of the items that start in it
    leans: Array  # or else of the longer item that it is part of
    sentence_starts: Array  # by sentence: its first term
    sentence_texts: Array


@dataclass(frozen=True, eq=False)
class Cues:
    language: str
    names: list[str]
    roots: list[str]  # the same for a word's plural and its near synonyms
    # These have a last row for unlisted words.
    tags: Array
    ratings: Array  # a column for each aspect and one for none; 0 leaves it to the code tables
    table: Array
    pairs: frozenset[str]  # the roots of a quality and of a general topic that it suits

    def terms_in(self, clauses: Clauses, item_bits: Array) -> Terms:
        room = len(clauses.tokens.keys) + 1
        whole, real = np.empty((8, room), np.int64), np.empty((2, room))
        terms = Terms._make([*whole[:6], *real, *whole[6:]])
        count, sentences = _match(
            clauses.tokens.keys,
            clauses.tokens.kinds,
            (clauses.flags, clauses.firsts, clauses.ends, clauses.starts, clauses.texts),
            item_bits,
            self.table,
            self.tags,
            terms,
        )
        by_sentence = whole[6, : sentences + 1], whole[7, :sentences]
        return Terms._make([*whole[:6, :count], *real[:, :count], *by_sentence])


@cache
def cues_of(language: str) -> Cues:
    tags: dict[str, int] = defaultdict(int)
    singulars: dict[str, str] = {}
    synonyms: dict[str, str] = {}
    rated = []
    denials = [each for each in lexicon_of(language).roles["negation"] if " " not in each]
    sections = cue_sections(language) | {"denial": denials}
    pairs = frozenset(sections.pop("pairs", ()))
    for heading, entries in sections.items():
        words = heading.split()
        if words[0] == "same":
            groups = [entry.split(" = ") for entry in entries]
            synonyms = {word: group[0] for group in groups for word in group}
            continue
        if words[0] == "when":
            rated += [(each, (*ASPECTS, "nothing").index(words[1]), words[2]) for each in entries]
            words = []
        bits = LISTED + sum(1 << _TAGS.index(word) for word in words)
        has_plurals = language == "english" and (
            bits & TOPIC or (bits & PART and bits & ANY_ASPECT)
        )
        for entry in entries:
            tags[entry] |= bits
            for plural in _plurals(entry) if has_plurals else ():
                tags[plural] |= bits
                singulars[plural] = entry
    for words in [name.split() for name in tags]:
        for length in range(1, len(words)):
            tags[" ".join(words[:length])] |= BEGINS_ONE
    names = list(tags)
    numbers = {name: number for number, name in enumerate(names)}
    ratings = np.zeros((len(names) + 1, ASPECT_COUNT + 1))
    for name, column, rating in rated:
        ratings[numbers[name], column] = float(rating)
    if language != "english" and language in LANGUAGES:
        singulars = dict(zip(names, Stemmer.Stemmer(language).stemWords(names), strict=True))
    roots = [synonyms.get(root := singulars.get(name, name), root) for name in names]
    all_tags = np.array([*tags.values(), 0])
    return Cues(language, names, roots, all_tags, ratings, key_table(keys_of(names)), pairs)


def _plurals(noun: str) -> Iterator[str]:
    if noun.endswith("y") and noun[-2] not in "aeou":
        yield f"{noun[:-1]}ies"
    if noun.endswith(("ch", "sh", "ss", "x", "o")):
        yield f"{noun}es"
    if not noun.endswith("s"):
        yield f"{noun}s"


@kernel
def _match(
    words: Array,
    kinds: Array,
    clauses: tuple[Array, Array, Array, Array, Array],
    item_bits: Array,
    table: Array,
    tags: Array,
    terms: Terms,
) -> tuple[int, int]:
    flags, firsts, ends, starts, texts = clauses
    count = sentences = taken = 0
    is_open = False
    for clause in range(len(texts)):
        is_open = is_open and texts[clause] == texts[clause - 1]
        last_token = ends[starts[clause + 1] - 1]
        for item in range(starts[clause], starts[clause + 1]):
            if kinds[firsts[item]] == FULL_STOP and not is_open:
                continue
            if not is_open:
                terms.sentence_starts[sentences] = count
                terms.sentence_texts[sentences] = texts[clause]
                sentences += 1
            is_open = kinds[firsts[item]] != FULL_STOP
            bits = item_bits[item]
            if firsts[item] < taken or flags[item] & IS_PAIR:
                terms.bits[count - 1] += bits
                terms.leans[count - 1] += bits
                bits = 0.0
            while max(taken, firsts[item]) < ends[item]:
                # The longest listed phrase that starts here, or else the word.
                first = max(taken, firsts[item])
                key, taken, longer_end = words[first], first + 1, first + 1
                cue = longer = find(table, key)
                while tags[longer] & BEGINS_ONE and longer_end < last_token:
                    key, longer_end = key * KEY_STEP + words[longer_end], longer_end + 1
                    longer = find(table, key)
                    if tags[longer] & LISTED:
                        cue, taken = longer, longer_end
                terms.cues[count] = cue if tags[cue] & LISTED else -1
                terms.tags[count], terms.flags[count] = tags[cue] & ~BEGINS_ONE, flags[item]
                terms.firsts[count], terms.ends[count], terms.clauses[count] = first, taken, clause
                terms.bits[count], terms.leans[count] = bits, item_bits[item]
                count, bits = count + 1, 0.0
    terms.sentence_starts[sentences] = count
    return count, sentences
