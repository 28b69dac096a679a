"""Text to tokens, in any script, without making a Python string for each.

A token is known by a 64-bit key of its letters, in lower case. Chinese, Japanese and Thai are
written without spaces, so there each character is a token. Accents stay, since they change a
word's meaning, and stored sentiment models rely on that.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from indexer.arrays import Array, starts_of
from indexer.compiling import kernel

# Kinds of character. A token has the kind of its first, and digits make words.
SPACE, WORD, UNSPACED, SYMBOL, PAUSE, FULL_STOP, DIGIT, APOSTROPHE = range(8)
KEY_STEP = 0x100000001B3  # the key of "a b" is key(a) * KEY_STEP + key(b), modulo 2 ** 64
_TABLE_SIZE = 0x1FB00  # through the emoji. What lies beyond is nearly all rare Chinese.
_UNSPACED_RANGES = ((0x0E00, 0x0F00), (0x3040, 0x3100), (0x3400, 0xA000), (0xF900, 0xFB00))
_COLON, _SEMICOLON, _DASH, _OPEN, _CLOSE, _GRIN, _DOT, _SLASH = map(ord, ":;-()d./")


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    text: str  # the texts, joined by line breaks
    keys: Array
    kinds: Array
    begins: Array  # offsets in `text`
    ends: Array
    text_starts: Array  # each text's first token

    def spell(self, first: int, end: int) -> str:
        """A run of tokens as a name that `keys_of` gives the same key for."""
        spans = zip(self.begins[first:end].tolist(), self.ends[first:end].tolist(), strict=True)
        return " ".join(self.text[begin:stop].translate(_folding()) for begin, stop in spans)


def tokenize(texts: Sequence[str]) -> Tokens:
    # Composed, so that an accent typed as a character of its own changes nothing.
    texts = [text if text.isascii() else unicodedata.normalize("NFC", text) for text in texts]
    joined = "\n".join(texts) + "\n\n\n"  # the scanner looks up to three characters ahead
    points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.int32)
    keys, kinds = np.empty(len(points), np.int64), np.empty(len(points), np.uint8)
    begins, ends = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    text_starts = np.zeros(len(texts) + 1, np.int64)
    offsets = starts_of([len(text) + 1 for text in texts])
    _scan(points, offsets, *_character_tables(), keys, kinds, begins, ends, text_starts)
    count = text_starts[-1]
    return Tokens(joined, keys[:count], kinds[:count], begins[:count], ends[:count], text_starts)


def keys_of(names: Sequence[str]) -> Array:
    """The key of each word or phrase."""
    tokens = tokenize(names)
    lengths = np.diff(tokens.text_starts)
    keys = np.zeros(len(names), np.int64)
    for place in range(lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > place)
        keys[longer] = keys[longer] * KEY_STEP + tokens.keys[tokens.text_starts[longer] + place]
    return keys


@cache
def _folding() -> dict[int, int]:
    folding = {point: ord(chr(point).lower()[0]) for point in range(0x2000)}
    folding |= {point: folding[point - 0xFEE0] for point in range(0xFF01, 0xFF5F)}  # full width
    folding |= dict.fromkeys(map(ord, "’‘`´"), ord("'")) | {ord("ς"): ord("σ")}
    return {point: folded for point, folded in folding.items() if point != folded}


@cache
def _character_tables() -> tuple[Array, Array]:
    by_category = {"L": WORD, "M": WORD, "N": DIGIT}
    kinds = np.full(_TABLE_SIZE + 1, WORD, np.uint8)
    for point in (*range(0x3040), *range(0xFE00, 0x10000)):
        category = unicodedata.category(chr(point))
        kinds[point] = SYMBOL if category == "So" else by_category.get(category[0], SPACE)
    for first, end in (*_UNSPACED_RANGES, (_TABLE_SIZE, _TABLE_SIZE + 1)):
        kinds[first:end] = UNSPACED
    kinds[0x1F000:_TABLE_SIZE] = SYMBOL
    kinds[0xD800:0xF900] = kinds[0xFE00:0xFE10] = kinds[0x1F3FB:0x1F400] = SPACE  # no text; tones
    marks = {SYMBOL: "$&", PAUSE: ",:()–—、،", FULL_STOP: ".!?;\n\r…。؟।", APOSTROPHE: "'"}
    for kind, characters in marks.items():
        kinds[list(map(ord, characters))] = kind
    folded = np.arange(_TABLE_SIZE + 1, dtype=np.int32)
    folded[list(_folding())] = list(_folding().values())
    return folded, kinds[folded]


@kernel
def _scan(
    points: Array,
    offsets: Array,
    folded: Array,
    kind_of: Array,
    keys: Array,
    kinds: Array,
    begins: Array,
    ends: Array,
    text_starts: Array,
) -> None:
    count = 0
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1] - 1
        while at < end:
            begin, point = at, min(points[at], _TABLE_SIZE)
            kind = kind_of[point]
            key = np.int64(folded[point] if point < _TABLE_SIZE else points[at])
            at += 1
            if kind in (SPACE, APOSTROPHE):
                continue
            if kind in (WORD, DIGIT):
                last, repeats, kind = key, 0, WORD
                while True:
                    point = min(points[at], _TABLE_SIZE)
                    letter, its_kind = folded[point], kind_of[point]
                    if its_kind != WORD and its_kind != DIGIT:
                        following = kind_of[min(points[at + 1], _TABLE_SIZE)]
                        if not (its_kind == APOSTROPHE and following == WORD) and not (
                            (letter in (_DOT, _SLASH))
                            and following == DIGIT
                            and kind_of[last] == DIGIT
                        ):
                            break  # but "don't", "4.5" and "9/10" are one word each
                    repeats = repeats + 1 if letter == last and its_kind == WORD else 0
                    if repeats < 2:  # "goooood" is "good"
                        key = key * 1000003 + letter
                    last = letter
                    at += 1
            elif key in (_COLON, _SEMICOLON):
                mouth = at + (points[at] == _DASH)
                shape = folded[min(points[mouth], _TABLE_SIZE)]
                alone = kind_of[min(points[mouth + 1], _TABLE_SIZE)] != WORD
                if alone and (shape in (_OPEN, _CLOSE, _GRIN)):
                    key, kind, at = -shape, SYMBOL, mouth + 1
            key *= 0x2545F4914F6CDD1D
            keys[count], kinds[count] = (key ^ (key >> 29)) * 0x2545F4914F6CDD1D, kind
            begins[count], ends[count] = begin, at
            count += 1
        text_starts[text + 1] = count
