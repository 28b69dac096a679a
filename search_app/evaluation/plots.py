"""The paper's figures 8 and 9, for any comparison."""

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from indexer.errors import InputError
from search_app.evaluation.comparison import PairComparison, Summary, summarise_by_overlap

# Told apart with any kind of colour blindness.
COLOURS = {"overlap": "#999999", "F": "#009e73", "G": "#e69f00", "M": "#0072b2"}


def draw_comparison(pairs: Sequence[PairComparison]) -> Figure:
    """Above, F, G and M by interval of overlap, over all pairs. Below, the means of each pair."""
    figure = Figure(figsize=(max(8, 1.5 * len(pairs)), 8), dpi=150, layout="constrained")
    above, below = figure.subplots(2)
    agreements = [each for pair in pairs for each in pair.per_query if each]
    bands = summarise_by_overlap(agreements)
    labels = [f"{band}\nn = {summary.queries}" for band, summary in bands.items()]
    draw_bars(above, labels, list(bands.values()), ("F", "G", "M"))
    above.set_title("Agreement by overlap", loc="left")
    above.set_xlabel("Share of the results that both sides return")
    labels = [f"{pair.first}\n{pair.second}" for pair in pairs]
    draw_bars(below, labels, [pair.overall for pair in pairs], list(COLOURS))
    below.set_title("Agreement of each pair", loc="left")
    figure.legend(*below.get_legend_handles_labels(), loc="outside upper right", ncols=4)
    return figure


def draw_bars(
    axes: Axes, labels: Sequence[str], summaries: Sequence[Summary], measures: Sequence[str]
) -> None:
    width = 0.8 / len(measures)
    for index, name in enumerate(measures):
        estimates = [summary.measures[name] for summary in summaries]
        shift = (index - (len(measures) - 1) / 2) * width
        bars = axes.bar(
            [group + shift for group in range(len(summaries))],
            [each.mean if each else math.nan for each in estimates],
            width * 0.92,
            yerr=[(each and each.standard_error) or 0 for each in estimates],
            error_kw={"elinewidth": 0.8},
            color=COLOURS[name],
            label=name,
        )
        texts = [f"{each.mean:.2f}" if each else "" for each in estimates]
        axes.bar_label(bars, texts, fontsize=7, padding=2)
    margin = max(0.5, (4 - len(labels)) / 2)
    axes.set(xlim=(-margin, len(labels) - 1 + margin), ylim=(0, 1.1))
    axes.set_ylabel("Mean and standard error")
    axes.set_xticks(range(len(labels)), labels)
    axes.spines[["top", "right"]].set_visible(False)


def save_plot(pairs: Sequence[PairComparison], path: Path) -> None:
    """The file's ending picks the format: .png, .svg or .pdf."""
    try:
        draw_comparison(pairs).savefig(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
