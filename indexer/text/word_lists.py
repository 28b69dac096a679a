"""Lists of words in text files, and the one list of stop words."""

from collections import defaultdict
from importlib.resources import files
from importlib.resources.abc import Traversable


def sections_of(file: Traversable) -> dict[str, list[str]]:
    """The entries, parted by commas, under each [heading]. A line that starts with # is a note."""
    sections: dict[str, list[str]] = defaultdict(list)
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line.strip("[]")]
        elif line and not line.startswith("#"):
            entries += filter(None, map(str.strip, line.split(",")))
    return dict(sections)


STOP_WORDS = sections_of(files(__package__) / "stop_words.txt")  # by job, or by language
SMALL_WORDS = frozenset(STOP_WORDS["query"])
