"""What KML and GPX share: streaming their XML, and noting what in it is no place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from lxml import etree

from indexer.errors import InputError

_PASSED_OVER = {
    "track": "Tracks and routes are not places, and were not read",
    "link": "Network links are never followed",
}


def notes_on(others: Counter[str]) -> list[str]:
    return [f"{_PASSED_OVER[kind]} ({count:,} in the file)." for kind, count in (+others).items()]


def streamed_elements(
    stream: IO[bytes], path: Path, root: str, names: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    """Each element with one of the names as it ends, after which it is freed."""
    parser = etree.iterparse(
        stream, tag=[f"{{*}}{name}" for name in names], resolve_entities=False, no_network=True
    )
    try:
        for _, element in parser:
            name = etree.QName(element).localname
            yield name, element
            element.clear(keep_tail=True)
            if (before := element.getprevious()) is not None and before.tag == element.tag:
                element.getparent().remove(before)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid {root.upper()}, or cut short."
        ) from None
    if etree.QName(parser.root).localname not in (root, "Document", "Folder"):
        raise InputError(f"{path} is not a {root.upper()} file.")
