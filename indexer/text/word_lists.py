"""Lists of words in text files, and the one list of stop words."""

import re
from collections.abc import Iterator
from importlib.resources import files


def sections_of(path: str) -> dict[str, list[str]]:
    """The entries, parted by commas, under each [heading] of a file in `indexer`."""
    sections: dict[str, list[str]] = {}
    for line in (files("indexer") / path).read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            entries += entries_of(line)
    return sections


def entries_of(listed: str) -> Iterator[str]:
    for entry in filter(None, map(str.strip, listed.split(","))):
        yield from _spellings(entry)


def _spellings(entry: str) -> Iterator[str]:
    """{a|b} lists alternatives, and a final ~ adds the regular endings."""
    if choice := re.search(r"\{(.*?)\}", entry):
        for option in choice[1].split("|"):
            yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])
    elif entry.endswith("~"):
        word = entry[:-1]
        stem = word.removesuffix("e")
        yield from (word, f"{word}s", f"{stem}ed", f"{stem}ing")
    else:
        yield entry
        if "n't" in entry:
            yield entry.replace("n't", "nt")
            yield entry.replace("n't", "n t")


STOP_WORDS = sections_of("text/stop_words.txt")  # by job, or by language
SMALL_WORDS = frozenset(STOP_WORDS["query"])
DESCRIBING = frozenset(STOP_WORDS["describing"])
VAGUE_WORDS = frozenset(STOP_WORDS["vague"])
