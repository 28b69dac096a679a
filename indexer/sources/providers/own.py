"""Our own exports, which carry a format version in every row."""

from indexer import values
from indexer.errors import check_version
from indexer.sources.formats.files import Record
from indexer.sources.formats.output import as_written

VERSION_FIELD = "worthwalk_format"
VERSION = 1


def exported(record: Record) -> Record | None:
    if VERSION_FIELD not in record:
        return None
    version = values.number(record[VERSION_FIELD]) or VERSION
    check_version("This export", version, VERSION, users_file=True)
    is_spreadsheet = "review_id" in record
    return {key: as_written(value) for key, value in record.items()} if is_spreadsheet else record
