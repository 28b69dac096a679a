"""Finding phrases in text, and making a page's words fit to show."""

import html
import re
from collections.abc import Iterable
from functools import cache

from indexer import values
from indexer.text.folding import fold
from indexer.text.word_lists import sections_of

SHORTEST_DESCRIPTION, LONGEST_DESCRIPTION = 40, 600
LISTS = sections_of("crawling/learning/phrases.txt")

_TAG = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|</?[a-zA-Z!][^<>]*>", re.I | re.S)
# Not after an initial, an ordinal or a short abbreviation: "J. Cole", "19. Mai", "St. Anne".
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\w\.)(?<!\b[A-Z\d]\w\.)\s+|(?<=[。！？])")


def holds(folded: str, phrase: str) -> bool:
    """Whether the folded text has that folded phrase, in whole words."""
    return bool(phrase) and f" {phrase} " in f" {folded} "


def holds_any(folded: str, list_name: str) -> bool:
    return any(holds(folded, each) for each in folded_list(list_name))


@cache
def folded_list(name: str) -> frozenset[str]:
    return frozenset(map(fold, LISTS[name]))


def sentences_of(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if each]


def without_markup(value: object) -> str:
    """Sites put HTML and its entities even where text belongs."""
    text = html.unescape(values.label(value)[: 10 * LONGEST_DESCRIPTION])
    return values.label(_TAG.sub(" ", text).encode(errors="ignore").decode())


def shortened(text: str) -> str:
    """To whole sentences if it is long, or was cut off by the site."""
    kept, sentences = "", sentences_of(text)
    if len(sentences) > 1 and sentences[-1].endswith(("...", "…")):
        sentences.pop()
    for sentence in sentences:
        if len(kept) + len(sentence) >= LONGEST_DESCRIPTION:
            break
        kept = f"{kept} {sentence}".lstrip()
    if len(kept) < SHORTEST_DESCRIPTION and len(text) >= LONGEST_DESCRIPTION:
        return text[: LONGEST_DESCRIPTION - 1].rsplit(" ", 1)[0] + "…"
    return kept


def first_description(texts: Iterable[object]) -> str:
    """The first that is prose about something, and not small print or a list of keywords."""
    for text in map(without_markup, texts):
        folded, words = fold(text), text.count(" ") + 1
        is_list = words > 6 and sum(map(text.count, ",|")) > 0.6 * words
        is_filler = holds_any(folded, "small print") or holds_any(folded, "placeholder")
        if len(text) >= SHORTEST_DESCRIPTION and not is_list and not is_filler:
            return shortened(text)
    return ""
