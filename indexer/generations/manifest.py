"""What the `_meta` of our indices says: whose they are and, once whole, what they hold.

The manifest is in the places index's mapping, so one request through the alias tells a host
which generation is live and everything about it.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from indexer.errors import EngineError, check_version
from indexer.generations.reading_options import ReadingOptions
from indexer.records import Position

# Raise it when a build writes something that readers need. Older data is then built again.
FORMAT_VERSION = 3


@dataclass(frozen=True)
class Bundle:
    """One folder of files, zipped and cut into documents of the files index. Never rewritten."""

    key: str
    chunks: int
    sha256: str
    fingerprint: str = ""  # of the unpacked files; format 1 has none
    origin: str = ""  # of what it was made from, if a later build may reuse it


@dataclass(frozen=True, kw_only=True)
class Manifest:
    id: str
    format: int = FORMAT_VERSION
    revision: int = 0  # rises with each update and delete
    built_at: str  # ISO 8601, UTC
    built_by: str  # the release of Worthwalk
    published_at: float = 0.0  # Unix time at which it last became live
    previous: str | None = None  # the generation that a rollback returns to
    journal_position: int = 0  # every journal entry up to this one is applied
    erased_position: int = 0  # take-downs up to this one have left the other generations too
    is_blocked: bool = False  # a build has closed its documents to writes, to clone them
    demo: str | None = None  # in the demo's data set: a fingerprint of what it was built from
    language: str
    shards: int
    replicas: int | None  # None: one wherever there is a node for it
    place_count: int
    review_count: int
    uncovered_count: int  # places that no street reached when they were added
    bounds: tuple[float, float, float, float]  # south, west, north, east; the streets' if any
    centre: Position  # of a place in the thick of the others
    time_zones: tuple[str, ...]
    bundles: Mapping[str, Bundle]
    reading: ReadingOptions = field(default_factory=ReadingOptions)

    @property
    def has_streets(self) -> bool:
        return "streets" in self.bundles

    @property
    def is_old(self) -> bool:
        return self.format < FORMAT_VERSION

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        values["centre"] = Position(*values["centre"])
        for name in ("bounds", "time_zones"):
            values[name] = tuple(values[name])
        values["reading"] = ReadingOptions.from_json(values.get("reading", {}))
        values["bundles"] = {name: Bundle(**each) for name, each in values["bundles"].items()}
        return cls(**values)


def meta_for(name: str, manifest: Manifest | None = None) -> dict[str, Any]:
    mark: dict[str, Any] = {"data_set": name, "format": FORMAT_VERSION}
    if manifest is not None:
        mark["format"] = manifest.format
        mark["manifest"] = asdict(manifest) | {"centre": list(manifest.centre)}
    return {"worthwalk": mark}


def is_marked(name: str, meta: Mapping[str, Any]) -> bool:
    """Whether we made this index for this data set. Raises TooNewError for a newer format."""
    mark = meta.get("worthwalk")
    if not isinstance(mark, dict) or mark.get("data_set") != name:
        return False
    check_version(f"The data set '{name}'", mark["format"], FORMAT_VERSION)
    return True


def manifest_in(name: str, meta: Mapping[str, Any]) -> Manifest | None:
    if not is_marked(name, meta) or "manifest" not in meta["worthwalk"]:
        return None
    mark = meta["worthwalk"]
    try:
        return Manifest.from_json(mark["manifest"] | {"format": mark["format"]})
    except (LookupError, TypeError, AttributeError):
        raise EngineError(
            f"A manifest of '{name}' is damaged, so restore a snapshot or build under another name."
        ) from None
