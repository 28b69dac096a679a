"""What became of every row that was read."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson

from indexer.sources.formats.output import csv_rows, spreadsheet_safe, written_whole

Subject = Literal["place", "review"]

_REJECTS_PER_BLOCK = 10_000
UNUSED_COLUMNS_IN_TEXT, UNUSED_COLUMNS_IN_JSON = 30, 500


class Reject(NamedTuple):
    file: str
    line: int  # the row or record's number where a format has no lines; 0 in OpenStreetMap
    kind: Subject
    cause: str
    id: str
    name: str
    detail: str


@dataclass(slots=True)
class Tally:
    """Every place or review read is kept, merged into another, filtered out or rejected."""

    read: int = 0
    merged: int = 0
    filtered: int = 0
    rejected: Counter[str] = field(default_factory=Counter)

    @property
    def kept(self) -> int:
        return self.read - self.merged - self.filtered - self.rejected.total()

    def as_dict(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("read", "kept", "merged", "filtered")}
        return counts | {"rejected": dict(self.rejected.most_common())}

    def __str__(self) -> str:
        parts = [f"{self.read:,} read", f"{self.kept:,} kept"]
        parts += [f"{self.merged:,} merged"] if self.merged else []
        parts += [f"{self.filtered:,} filtered out"] if self.filtered else []
        if self.rejected:
            causes = "; ".join(f"{cause}: {n:,}" for cause, n in self.rejected.most_common())
            parts.append(f"{self.rejected.total():,} rejected ({causes})")
        return ", ".join(parts)


@dataclass(slots=True, eq=False)
class FileReport:
    file: str
    places: Tally = field(default_factory=Tally)
    reviews: Tally = field(default_factory=Tally)
    notes: list[str] = field(default_factory=list)
    scales: dict[str, float] = field(default_factory=dict)  # the top of "rating" and of "stars"
    unused_columns: list[str] = field(default_factory=list)
    # Compressed, since the wrong file of reviews can mean millions of them.
    _blocks: list[bytes] = field(default_factory=list, repr=False)
    _recent: list[tuple[Any, ...]] = field(default_factory=list, repr=False)

    def reject(
        self, line: int, kind: Subject, cause: str, id: str = "", name: str = "", detail: str = ""
    ) -> None:
        (self.places if kind == "place" else self.reviews).rejected[cause] += 1
        self._recent.append((line, kind, cause, id[:200], name[:200], detail[:500]))
        if len(self._recent) == _REJECTS_PER_BLOCK:
            self._blocks.append(zlib.compress(orjson.dumps(self._recent), 1))
            self._recent = []

    def rejects(self) -> Iterator[Reject]:
        for block in self._blocks:
            yield from (Reject(self.file, *row) for row in orjson.loads(zlib.decompress(block)))
        yield from (Reject(self.file, *row) for row in self._recent)


@dataclass(slots=True)
class Report:
    files: list[FileReport] = field(default_factory=list)

    def add(self, file: str) -> FileReport:
        self.files.append(FileReport(file))
        return self.files[-1]

    @property
    def rejected(self) -> Counter[str]:
        """Rejected places and reviews of all files, by cause."""
        return sum((each.places.rejected + each.reviews.rejected for each in self.files), Counter())

    @property
    def scales(self) -> dict[str, float]:
        """The top of the scale of "rating" and of "stars"; 0, for unknown, where files differ."""
        tops: dict[str, float] = {}
        for each in self.files:
            for name, top in each.scales.items():
                tops[name] = top if tops.get(name, top) == top else 0
        return tops

    def rejects(self) -> Iterator[Reject]:
        for each in self.files:
            yield from each.rejects()

    def lines(self) -> list[str]:
        """A summary for people."""
        lines = []
        for each in self.files:
            for kind, tally in (("places", each.places), ("reviews", each.reviews)):
                lines += [f"{each.file}: {kind}: {tally}"] if tally.read else []
            if unused := _capped(each.unused_columns, UNUSED_COLUMNS_IN_TEXT):
                lines.append(f"{each.file}: columns not used: {', '.join(unused)}")
            lines += [f"{each.file}: {note}" for note in each.notes]
        return lines

    def as_dict(self) -> dict[str, Any]:
        files = [
            {
                "file": each.file,
                "places": each.places.as_dict(),
                "reviews": each.reviews.as_dict(),
                "notes": each.notes,
                "unused_columns": _capped(each.unused_columns, UNUSED_COLUMNS_IN_JSON),
            }
            for each in self.files
        ]
        return {"files": files, "rejected": dict(self.rejected.most_common())}

    def write_rejects(self, path: str | PathLike[str]) -> int:
        """Writes a CSV file with a row for each reject, and returns how many there are."""
        with written_whole(Path(path)) as stream, csv_rows(stream, Reject._fields) as write:
            for reject in self.rejects():
                write(map(spreadsheet_safe, reject))
        return self.rejected.total()


def _capped(names: list[str], limit: int) -> list[str]:
    return names if len(names) <= limit else [*names[:limit], f"and {len(names) - limit:,} more"]
