"""`worthwalk compare` and `worthwalk evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexer.errors import InputError
from search_app.cli.asking import pass_worthwalk
from search_app.cli.options import (
    echo_json,
    echo_table,
    encoding_option,
    existing_file,
    json_option,
    new_file,
)
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from search_app import Worthwalk
    from search_app.evaluation.comparison import Summary
    from search_app.evaluation.estimates import Estimate

PLOT_ENDINGS = (".png", ".svg", ".pdf")
per_query_option = click.option("--per-query", is_flag=True, help="Also list each query's values.")


@click.command()
@click.argument("sides", nargs=-1, required=True, metavar="RANKER RANKER...")
@click.option(
    "--queries",
    "queries_file",
    type=existing_file,
    required=True,
    help="A table of query, lat, lon and mode, or one query a line.",
)
@click.option("--lat", type=float, help="Latitude of the queries that have no position.")
@click.option("--lon", type=float, help="Longitude of the same.")
@click.option("--mode", default="walk", help="Of the queries that name none.")
@click.option(
    "-k", "--limit", "k", type=click.IntRange(1, 100), default=10, help="Results compared."
)
@click.option("--plot", type=new_file, help="Draw the measures into a .png, .svg or .pdf file.")
@encoding_option
@per_query_option
@pass_worthwalk
def compare(
    worthwalk: "Worthwalk",
    sides: tuple[str, ...],
    queries_file: Path,
    k: int,
    plot: Path | None,
    per_query: bool,
    as_json: bool,
    **start: Any,
) -> None:
    """Measure how alike rankers or routing algorithms rank: overlap, F, G and M.

    A side is a ranker (tuned, paper, distance), an algorithm under the paper's ranker (dijkstra,
    astar, yen), or both, as in tuned:astar. Of more than two, every pair is compared.

    \b
    Example:
      worthwalk compare --queries queries.csv paper distance --plot agreement.png
    """
    from search_app.evaluation.agreement import MEASURES
    from search_app.evaluation.comparison import compare_sides
    from search_app.evaluation.query_files import read_queries

    if plot and not (plot.suffix.lower() in PLOT_ENDINGS and plot.parent.is_dir()):
        raise InputError("--plot must be a .png, .svg or .pdf file in a folder that exists.")
    queries = read_queries(queries_file, **start)
    pairs = compare_sides(worthwalk, sides, queries, k=k, progress=show_progress)
    if plot:
        from search_app.evaluation.plots import save_plot

        save_plot(pairs, plot)
    if as_json:
        echo_json({"k": k, "queries": queries, "pairs": pairs})
        return
    rows = [["", "queries", *MEASURES]]
    for pair in pairs:
        rows.append(summary_row(f"{pair.first} and {pair.second}", pair.overall))
        bands = {band: each for band, each in pair.by_overlap.items() if each.queries}
        if len(pairs) == 1 and len(bands) > 1:
            rows += [summary_row(f"  overlap {band}", each) for band, each in bands.items()]
        for query, agreement in zip(queries, pair.per_query, strict=True) if per_query else ():
            values = asdict(agreement).values() if agreement else [None] * len(MEASURES)
            rows.append([f"  {query.text!r:.40}", "", *map(format_value, values)])
    echo_table(rows)
    click.echo(f"Means over the top {k}, ± standard error. 1 is the same ranking.")
    if any(pair.overall.queries < len(queries) for pair in pairs):
        click.echo(f"Of {len(queries)} queries, those that neither side answers are left out.")


@click.command()
@click.option("--qrels", type=existing_file, required=True, help="The judgments.")
@click.option(
    "--run", "runs", type=existing_file, required=True, multiple=True, help="A run. Repeatable."
)
@click.option("--cutoff", type=click.IntRange(1), default=5, help="The depth of P@5 and nDCG@5.")
@click.option("--min-grade", type=float, default=1, help="The least grade that is relevant.")
@encoding_option
@per_query_option
@json_option
def evaluate(
    qrels: Path,
    runs: tuple[Path, ...],
    encoding: str | None,
    per_query: bool,
    as_json: bool,
    **scoring: Any,
) -> None:
    """Score TREC runs against judgments: P@5, MRR and nDCG.

    With --json, each run is one line.

    \b
    Example:
      worthwalk evaluate --qrels qrels.txt --run ours.txt --run baseline.txt
    """
    from search_app.evaluation import read_qrels, read_run, score_run

    judgments = read_qrels(qrels, encoding)
    scores = {str(path): score_run(judgments, read_run(path, encoding), **scoring) for path in runs}
    rows = [["run", "queries", *scores[str(runs[0])].measures]]
    for name, score in scores.items():
        if as_json:
            means = {measure: each.mean for measure, each in score.measures.items()}
            errors = {measure: each.standard_error for measure, each in score.measures.items()}
            echo_json(
                {"run": name, "queries": len(judgments), **means, "standard_errors": errors}
                | {"unanswered": len(score.unanswered), "unjudged": len(score.unjudged)}
                | ({"per_query": score.per_query} if per_query else {})
            )
        rows.append([name, str(len(judgments)), *map(format_estimate, score.measures.values())])
        for query, values in score.per_query.items() if per_query else ():
            rows.append([f"  {query}", "", *map(format_value, values.values())])
    if not as_json:
        echo_table(rows)
    for name, score in scores.items():
        if count := len(score.unanswered):
            click.echo(f"{name} lacks {count} of the judged queries; each scores 0.", err=True)


def summary_row(label: str, summary: "Summary") -> list[str]:
    return [label, str(summary.queries), *map(format_estimate, summary.measures.values())]


def format_value(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def format_estimate(estimate: "Estimate | None") -> str:
    if estimate is None or estimate.standard_error is None:
        return format_value(estimate.mean if estimate else None)
    return f"{estimate.mean:.4f} ± {estimate.standard_error:.3f}"
