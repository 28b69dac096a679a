"""What the writers report."""

from dataclasses import dataclass, field
from pathlib import Path

from indexer.crawling.facts import PagesSummary
from indexer.generations.history import PastUpdate
from indexer.generations.overlay import Conflict
from indexer.sources.report import Report


@dataclass(frozen=True, kw_only=True)
class BuildSummary:
    name: str
    generation: str | None  # None after a dry run
    places: int
    closed_places: int
    reviews: int
    streets: dict[str, int] | None  # None: distances are straight lines
    uncovered_places: int | None
    positive_places: int | None = None
    negative_places: int | None = None
    journal_entries: int
    held_back: dict[str, int] = field(default_factory=dict)  # "places" and "reviews" taken down
    conflicts: tuple[Conflict, ...] = ()  # pins that the files disagree with
    released_pins: int = 0  # updates that the files have caught up with
    reused: tuple[str, ...] = ()  # the bundles that did not have to be made again
    topped_up: int | None = None  # the places that were described again; None: a full build
    pages: PagesSummary | None = None  # if saved pages were given
    input: Report | None = None  # what became of each file's rows
    rejects_file: Path | None = None
    refusal: str | None = None  # in a dry run: why the build would stop
    notes: tuple[str, ...] = ()
    seconds: float = 0


@dataclass(frozen=True, kw_only=True)
class ChangeSummary:
    """`places` and `reviews` count by outcome.

    That of an update is added, changed, unchanged, held back or filtered out; that of a delete is
    deleted or absent; and that of an undo is restored, removed or kept.
    """

    name: str
    generation: str
    dry_run: bool = False
    places: dict[str, int] = field(default_factory=dict)
    reviews: dict[str, int] = field(default_factory=dict)
    fields_changed: dict[str, int] = field(default_factory=dict)  # in how many places each
    fields_cleared: dict[str, int] = field(default_factory=dict)
    refusal: str | None = None  # in a dry run: why the update would stop
    undone: PastUpdate | None = None
    uncovered_places: int = 0
    input: Report | None = None
    rejects_file: Path | None = None
    seconds: float = 0


@dataclass(frozen=True, kw_only=True)
class UpgradeSummary:
    name: str
    generation: str
    found_format: int
    format: int


@dataclass(frozen=True, kw_only=True)
class RollbackSummary:
    name: str
    generation: str
    built_at: str
    left: str | None  # None: the alias was lost, and named no generation
    journal_entries: int
