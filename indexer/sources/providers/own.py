"""Our own exports, which carry a format version in every row."""

from indexer import values
from indexer.errors import check_version
from indexer.records import ASPECTS
from indexer.sources.formats.files import Record
from indexer.sources.formats.output import as_written

VERSION_FIELD = "worthwalk_format"
VERSION = 1
# What a build found, with each column's type. An import passes them over, and finds them afresh.
PLACE_FINDINGS: dict[str, type] = {
    "sentiment": str,
    "sentiment_score": float,
    "trend": str,
    **{f"{aspect}_score": float for aspect in ASPECTS},
}
REVIEW_FINDINGS = tuple(f"review_{name}" for name in ("sentiment", *ASPECTS))
_FINDINGS = frozenset({*PLACE_FINDINGS, *REVIEW_FINDINGS})


def exported(record: Record) -> Record | None:
    if VERSION_FIELD not in record:
        return None
    version = values.number(record[VERSION_FIELD]) or VERSION
    check_version("This export", version, VERSION, users_file=True)
    record = _without_findings(record)
    if isinstance(reviews := record.get("reviews"), list):
        record["reviews"] = [_without_findings(r) if isinstance(r, dict) else r for r in reviews]
    is_spreadsheet = "review_id" in record
    return {key: as_written(value) for key, value in record.items()} if is_spreadsheet else record


def _without_findings(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _FINDINGS}
