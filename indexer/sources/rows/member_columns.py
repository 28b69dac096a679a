"""Columns that hold one member of a field: `features.wifi` or `extra.floor`."""

from collections.abc import Container, Iterable

from indexer.errors import InputError
from indexer.kinds.features import checked_name
from indexer.sources.formats.tables import column_key
from indexer.sources.rows.extra import EXTRA_NAME
from indexer.sources.rows.features import feature_of_column


def member_field(written: str) -> str | None:
    """The field that --column means, or None if it means no member."""
    field, dot, member = written.partition(".")
    if dot and field in ("feature", "features"):
        try:
            return f"features.{checked_name(member)}"
        except ValueError as error:
            raise InputError(f"In --column {written[:80]}, {error}.") from None
    if dot and field == "extra" and not EXTRA_NAME.fullmatch(member):
        raise InputError(
            f"In --column {written[:80]}, the name after “extra.” must be up to 40 of a-z, 0-9 "
            "and _, and begin with a letter."
        )
    return written if dot and field == "extra" else None


def feature_columns_in(names: Iterable[str], taken: Container[str]) -> dict[str, str]:
    """The columns that are headed by a feature, such as "Wi-Fi" or "has_terrace"."""
    found: dict[str, str] = {}
    for name in names:
        if name not in taken and (feature := feature_of_column(column_key(name))):
            found.setdefault(f"features.{feature}", name)
    return found
