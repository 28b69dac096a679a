"""An answer's rows as a CSV file."""

import io
from collections.abc import Mapping
from typing import Any

from flask import Response

from indexer.sources.formats.output import csv_rows, spreadsheet_safe
from search_app.web.endpoints import MEDIA_TYPES, Table


class _KeptOpen(io.BytesIO):
    """Writing a table closes its stream, and this one is still to be read."""

    def close(self) -> None:
        pass


def csv_response(answer: Mapping[str, Any], table: Table, name: str) -> Response:
    columns, stream = list(table.row.__annotations__), _KeptOpen()
    with csv_rows(stream, columns) as write:
        for each in answer[table.key]:
            row = each.get("properties", each)
            write([spreadsheet_safe(row[column]) for column in columns])
    headers = {
        "Content-Disposition": f"attachment; filename={name}.csv",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(stream.getvalue(), mimetype=MEDIA_TYPES["csv"], headers=headers)
