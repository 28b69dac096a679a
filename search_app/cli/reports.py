"""Options and output that the commands that write a data set share."""

from __future__ import annotations

import functools
import signal
import sys
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from indexer.progress import silent
from search_app.cli.options import (
    Command,
    echo_result,
    encoding_option,
    files_option,
    json_option,
    new_file,
    settings_options,
    stacked,
)
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from indexer.writing.summary import BuildSummary, ChangeSummary


class ManyValuesCommand(click.Command):
    """Takes `--places a.csv b.csv`, as a shell's `*.csv` gives it, for `--places` twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        repeatable = {
            name
            for option in self.get_params(ctx)
            if isinstance(option, click.Option) and option.multiple
            for name in option.opts
        }
        spread: list[str] = []
        current = None
        for arg in args:
            if arg.startswith("-"):
                name = arg.partition("=")[0]
                current = name if name in repeatable else None
            elif current is not None and spread[-1] != current:
                spread.append(current)
            spread.append(arg)
        return super().parse_args(ctx, spread)


def _columns(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"write '{pair}' as OURS=THEIRS, such as name=Title.")
    return {ours.strip(): theirs.strip() for ours, _, theirs in (p.partition("=") for p in pairs)}


input_options = stacked(
    files_option("--places", "Places, with or without their reviews."),
    files_option("--reviews", "Reviews of those places."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="OURS=THEIRS",
        help="The column that holds a field, such as name=Title.",
    ),
    encoding_option,
    click.option(
        "--rejects",
        type=new_file,
        help="Where to list rejected rows.  [default: beside the data set]",
    ),
    click.option("--dry-run", is_flag=True, help="Read, check and report, but write nothing."),
)


def operation_options(command: Command) -> Command:
    """Add the settings, --json and --quiet, and pass `progress` on."""

    @json_option
    @click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
    @settings_options
    @functools.wraps(command)
    def with_progress(quiet: bool, **rest: Any) -> None:
        # Stopped by a scheduler, a writer still releases its lock and removes its unfinished work.
        before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
        try:
            command(progress=silent if quiet else show_progress, **rest)
        finally:
            signal.signal(signal.SIGTERM, before)

    return with_progress


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def echo_summary(summary: BuildSummary | ChangeSummary, lines: list[str], as_json: bool) -> None:
    report = summary.input
    if report is not None:
        lines = [*report.lines(), *lines]
        if report.rejected and summary.rejects_file:
            lines.append(f"The rejected rows are listed in {summary.rejects_file}")
        elif report.rejected:
            lines.append("To list the rejected rows, add --rejects FILE.")
    values = {each.name: getattr(summary, each.name) for each in fields(summary)}
    echo_result(values | {"input": report.as_dict() if report else None}, lines, as_json)
