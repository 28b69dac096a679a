"""Judgments and runs: in TREC's space-separated form, or as any table with the same columns."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from indexer import values
from indexer.errors import InputError
from indexer.sources.formats.files import bounded_lines, check_exists, format_of, open_text
from indexer.sources.formats.tables import PARQUET, WORKBOOKS, read_table
from search_app.evaluation.effectiveness import Qrels, Run

QRELS_COLUMNS = ("query", "iteration", "document", "grade")
RUN_COLUMNS = ("query", "iteration", "document", "rank", "score", "run")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
OTHER_NAMES = {
    "query": ("query_id", "qid", "topic", "topic_id", "request", "request_id"),
    "document": ("doc_id", "document_id", "docno", "doc", "corpus_id", "place_id"),
    "grade": ("relevance", "rel", "judgment", "judgement", "label", "score"),
    "score": ("sim", "similarity"),
}

Row = tuple[int, str, str, Any]  # line, query, document, and the cell with the number


def read_qrels(path: str | PathLike[str], encoding: str | None = None) -> Qrels:
    """Lines of `query iteration document grade`."""
    return read_numbers(Path(path), QRELS_COLUMNS, "grade", encoding)


def read_run(path: str | PathLike[str], encoding: str | None = None) -> Run:
    """Lines of `query Q0 document rank score run`, or Contextual Suggestion's JSON lines.

    As in trec_eval the score decides the order, and of equal scores the greater id comes first.
    """
    path = Path(path)
    if re.match(r'\{.*"suggestions"', first_line(path, encoding)):
        return read_suggestions(path, encoding)
    return {
        query: sorted(scores, key=lambda document: (scores[document], document), reverse=True)
        for query, scores in read_numbers(path, RUN_COLUMNS, "score", encoding).items()
    }


def read_suggestions(path: Path, encoding: str | None) -> Run:
    run: dict[str, list[str]] = {}
    for line, cells in read_table(
        path, {"id": (), "body": ()}, required=("id", "body"), encoding=encoding
    ):
        query, body = identifier(cells["id"]), cells["body"]
        ranking = body.get("suggestions") if isinstance(body, dict) else None
        if not isinstance(ranking, list):
            raise InputError(f"{path}, line {line}: body.suggestions must be a list of ids.")
        if query in run:
            raise InputError(f"{path}, line {line}: request {query} is answered twice.")
        run[query] = [identifier(each) for each in ranking]
    return run


def read_numbers(
    path: Path, columns: Sequence[str], number: str, encoding: str | None
) -> dict[str, dict[str, float]]:
    """The column `number`, by query and document."""
    rows = trec_rows if is_trec(first_line(path, encoding), columns, number) else table_rows
    numbers: dict[str, dict[str, float]] = {}
    for line, query, document, cell in rows(path, columns, number, encoding):
        if not query or not document or cell is None:
            raise InputError(f"{path}, line {line}: expected `{' '.join(columns)}`.")
        if (value := finite_number(cell)) is None:
            raise InputError(
                f"{path}, line {line}: the {number} must be a number like 0.5, not {cell!r:.40}."
            )
        if numbers.setdefault(query, {}).setdefault(document, value) != value:
            raise InputError(
                f"{path}, line {line}: {document} has a second, different {number} "
                f"for query {query}."
            )
    return numbers


def first_line(path: Path, encoding: str | None) -> str:
    check_exists(path)
    if format_of(path) in (*WORKBOOKS, *PARQUET):
        return ""
    with open_text(path, encoding) as stream:
        return next(content_lines(bounded_lines(stream, path)), (0, ""))[1]


def content_lines(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    for line, raw in enumerate(lines, 1):
        if (text := raw.strip()) and not text.startswith("#"):
            yield line, text


def is_trec(text: str, columns: Sequence[str], number: str) -> bool:
    cells = text.split()
    return (
        len(cells) == len(columns)
        and cells[0][-1] not in ',;|"'
        and finite_number(cells[columns.index(number)]) is not None
    )


def trec_rows(
    path: Path, columns: Sequence[str], number: str, encoding: str | None
) -> Iterator[Row]:
    position = columns.index(number)
    with open_text(path, encoding) as stream:
        for line, text in content_lines(bounded_lines(stream, path)):
            cells = text.split()
            if len(cells) == len(columns):
                yield line, cells[0], cells[2], cells[position]
            else:
                yield line, "", "", None


def table_rows(
    path: Path, columns: Sequence[str], number: str, encoding: str | None
) -> Iterator[Row]:
    wanted = {name: OTHER_NAMES[name] for name in ("query", "document", number)}
    for line, cells in read_table(
        path, wanted, required=wanted, headerless=columns, encoding=encoding
    ):
        yield line, identifier(cells["query"]), identifier(cells["document"]), cells[number]


def identifier(cell: Any) -> str:
    # A workbook holds query 7 as 7.0.
    return "" if cell is None else re.sub(r"^(\d+)\.0$", r"\1", str(cell))


def finite_number(cell: Any) -> float | None:
    """None also for "1,234", whose comma may mark either thousands or decimals."""
    is_ambiguous = isinstance(cell, str) and "," in cell and THOUSANDS.fullmatch(cell)
    return None if is_ambiguous else values.number(cell)
