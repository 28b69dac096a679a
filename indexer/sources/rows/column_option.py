"""The fields that --column may name, and members of them such as `features.wifi`."""

from collections.abc import Mapping

from indexer.errors import InputError
from indexer.kinds.features import checked_name
from indexer.sources.rows.extra import EXTRA_NAME
from indexer.sources.usual_names import IN_PLACES

FIELDS = ("name", *(field for field in IN_PLACES if field != "name"))

_OTHER_WORDS_FOR_FIELDS = {
    "latitude": "lat", "longitude": "lon", "lng": "lon", "category": "categories",
    "hours": "opening_hours", "review": "text", "reviewer": "user_id", "geometry": "position",
}  # fmt: skip


def by_field(chosen: Mapping[str, str] | None) -> dict[str, str]:
    """The user's choice of columns, under our own names for the fields."""
    columns = {}
    for written, column in (chosen or {}).items():
        field = "_".join(written.lower().replace("-", " ").split())
        field = _member_field(field) or _OTHER_WORDS_FOR_FIELDS.get(field, field)
        if field not in FIELDS and not _member_field(field):
            raise InputError(
                f"--column takes OUR_FIELD=YOUR_COLUMN, and “{written}” is not one of our "
                f"fields ({', '.join(FIELDS)}, features.NAME, extra.NAME)."
            )
        columns[field] = column
    return columns


def _member_field(written: str) -> str | None:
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
