"""Our own exports, which carry a format version in every row."""

from indexer import values
from indexer.errors import InputError
from indexer.sources.formats.files import Record
from indexer.sources.formats.output import as_written

VERSION_FIELD = "worthwalk_format"
VERSION = 1


def exported(record: Record) -> Record | None:
    if VERSION_FIELD not in record:
        return None
    if (values.number(record[VERSION_FIELD]) or VERSION) > VERSION:
        raise InputError("This export comes from a newer Worthwalk; upgrade to read it.")
    is_spreadsheet = "review_id" in record
    return {key: as_written(value) for key, value in record.items()} if is_spreadsheet else record
