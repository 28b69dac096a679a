"""What the `sentiment` commands print."""

from collections.abc import Sequence
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Any

import click

from search_app.cli.options import echo_table

if TYPE_CHECKING:
    from indexer.sentiment.evaluation.experiments import Outcome
    from indexer.sentiment.krimp.code_table import CodeTable
    from indexer.sentiment.model import SentimentModel

_SHOWN_CHARACTERS, _SHOWN_CODES = 100, 8


def _classes(labels: list[int]) -> str:
    return (
        f"{labels.count(1):,} positive, {labels.count(-1):,} negative, "
        f"{labels.count(0):,} neutral or unlabelled"
    )


def echo_training(row_count: int, labels: list[int], model: "SentimentModel") -> None:
    from indexer.sentiment.lexicon import LANGUAGES

    sampled = f", and sampled {len(labels):,}" if len(labels) < row_count else ""
    click.echo(f"Read {row_count:,} reviews{sampled}: {_classes(labels)}.")
    if 1 in labels and -1 in labels:
        patterns = {pattern for table in model.tables() for pattern in table.patterns}
        items = model.tables()[0].item_count
        click.echo(f"The code tables hold {items:,} items and {len(patterns):,} patterns.")
    elif model.language in LANGUAGES:
        click.echo("Without both positive and negative reviews, the model is the lexicon alone.")
    else:
        click.echo("Without both positive and negative reviews, the model knows only emoji.")


def echo_labels(
    model: "SentimentModel", rows: Sequence[tuple[int, str]], *, explain: bool, as_json: bool
) -> None:
    import orjson

    from indexer.sentiment.aspects import named
    from indexer.sentiment.model import SENTIMENT_OF
    from indexer.sentiment.reading import read_opinions

    read = read_opinions(model, [text for _, text in rows])
    columns = read.labels.tolist(), read.bits.tolist(), map(named, read.aspects.tolist())
    lines = []
    for (line, text), label, bits, aspects in zip(rows, *columns, strict=True):
        evidence = model.explain(text) if explain else []
        if as_json:
            answer = {"line": line, "sentiment": SENTIMENT_OF[label], "bits": bits, "text": text}
            reasons = {"reasons": [asdict(one) for one in evidence]} if explain else {}
            lines.append(orjson.dumps(answer | {"aspects": aspects} | reasons).decode())
            continue
        shown = " ".join(text[:_SHOWN_CHARACTERS].split()) + "…" * (len(text) > _SHOWN_CHARACTERS)
        lines.append(f"{SENTIMENT_OF[label] or 'none'}\t{bits:+.2f}\t“{shown}”")
        for one in evidence[:_SHOWN_CODES]:
            name = "{" + ", ".join(one.items) + "}" if one.items else "the class itself"
            lines.append(f"\t{one.bits:+.2f}\t{name}")
        if rest := evidence[_SHOWN_CODES:]:
            lines.append(f"\t{sum(one.bits for one in rest):+.2f}\t{len(rest)} more")
        if explain and aspects:
            lines.append("\t" + ", ".join(f"{name}: {side}" for name, side in aspects.items()))
    click.echo("\n".join(lines))


def table_summary(table: "CodeTable", names: list[int]) -> dict[str, Any]:
    from indexer.sentiment.krimp.code_table import shannon_bits

    codes = [*((item,) for item in range(table.item_count)), *table.patterns]
    entries = zip(codes, table.usages.tolist(), shannon_bits(table.usages).tolist(), strict=True)
    used = sorted((entry for entry in entries if entry[1]), key=lambda entry: -entry[1])
    return {
        "items": table.item_count,
        "candidates": table.candidates,
        "patterns": len(table.patterns),
        "standard_bits": table.standard_bits,
        "data_bits": table.data_bits,
        "table_bits": table.table_bits,
        "total_bits": table.total_bits,
        "code_table": [
            {"items": [names[item] for item in items], "usage": usage, "bits": bits}
            for items, usage, bits in used
        ],
    }


def echo_compression(summary: dict[str, Any], top: int) -> None:
    share = summary["total_bits"] / summary["standard_bits"] if summary["standard_bits"] else 1
    click.echo(
        "{transactions:,} transactions of {items:,} items.\n"
        "{patterns:,} patterns kept of {candidates:,} candidates, in {seconds:.2f} s.\n"
        "Standard size: {standard_bits:,.0f} bits\n"
        "Total size: {total_bits:,.0f} bits ({share:.1%}): "
        "{data_bits:,.0f} of data and {table_bits:,.0f} of table".format(**summary, share=share)
    )
    patterns = [code for code in summary["code_table"] if len(code["items"]) > 1][:top]
    rows = [
        (" ".join(map(str, c["items"])), f"{c['usage']:,}", f"{c['bits']:.2f}") for c in patterns
    ]
    _echo_section(("Pattern", "Usage", "Bits"), rows, names=1)


def echo_outcomes(labels: list[int], outcomes: Sequence["Outcome"]) -> None:
    click.echo(f"{len(labels):,} reviews: {_classes(labels)}. Measures are in percent.")
    measures = ("Accuracy", "Balanced", "Precision", "Recall", "F1", "TNR", "PPCR", "No label")
    rows = [
        (
            *(one.method, one.evaluation, str(one.folds), f"{one.truncation:.0%}"),
            *(f"{100 * value:.1f}" for value in astuple(one.measures)),
            f"{one.train_s + one.label_s:.2f}",
        )
        for one in outcomes
    ]
    _echo_section(("Method", "Rows", "Folds", "Cut", *measures, "CPU s"), rows, names=2)
    described = {one.method: one for one in reversed(outcomes) if one.code_tables}
    counts = ("Rows", "Items", "Longest", "Tried", "Singles", "Patterns")
    bits = ("L(D,ST)", "L(D|CT)", "L(CT)", "Total")
    rows = [
        (method, table.sentiment, *("-" if n is None else f"{n:,.0f}" for n in astuple(table)[1:]))
        for method, one in reversed(described.items())
        for table in one.code_tables
    ]
    _echo_section(("First fold", "Class", *counts, *bits), rows, names=2)
    for method, one in reversed(described.items()):
        click.echo(f"Database dissimilarity under {method}: {one.dissimilarity:.3f}")


def _echo_section(header: Sequence[str], rows: Sequence[Sequence[str]], *, names: int) -> None:
    if rows:
        click.echo()
        echo_table([header, *rows], names=names)
