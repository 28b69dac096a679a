"""The paper's figures: accuracy against truncation, and the differences in code length."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from indexer.errors import InputError
from indexer.sentiment.evaluation.experiments import Outcome

_MARKERS = "osD^vP*Xhp"


def save_plots(outcomes: Sequence[Outcome], folder: Path) -> list[Path]:
    figures = {"accuracy-by-truncation.png": _accuracy_figure(outcomes)}
    # For each method, the unseen rows with the least truncation and the most folds.
    unseen = [one for one in outcomes if len(one.margins) and one.evaluation == "unseen"]
    unseen.sort(key=lambda one: (one.method, -one.truncation, one.folds))
    if fullest := {one.method: one for one in unseen}:
        figures["code-length-differences.png"] = _margin_figure(list(fullest.values()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, figure in figures.items():
            figure.savefig(folder / name, dpi=110)
    except OSError as error:
        raise InputError(f"Cannot write plots to {folder}: {error.strerror}.") from error
    return [folder / name for name in figures]


def _accuracy_figure(outcomes: Sequence[Outcome]) -> Figure:
    kinds = list(dict.fromkeys(one.evaluation for one in outcomes))
    fold_counts = list(dict.fromkeys(one.folds for one in outcomes))
    methods = list(dict.fromkeys(one.method for one in outcomes))
    size = (3 + 3.4 * len(fold_counts), 1 + 3.2 * len(kinds))
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(len(kinds), len(fold_counts), sharex=True, sharey=True, squeeze=False)
    for (row, column), axes in np.ndenumerate(grid):
        kind, folds = kinds[row], fold_counts[column]
        for method, marker in zip(methods, _MARKERS, strict=False):
            points = sorted(
                (100 * one.truncation, 100 * one.measures.accuracy)
                for one in outcomes
                if (one.method, one.evaluation, one.folds) == (method, kind, folds)
            )
            deltas, accuracies = zip(*points, strict=True)
            axes.plot(deltas, accuracies, marker=marker, label=method)
            axes.set_xticks(deltas)
        split = f"{folds} folds" if folds > 1 else "80:20 split"
        axes.set(
            title=f"{kind.capitalize()} rows, {split}",
            xlabel="Truncation (%)",
            ylabel="Accuracy (%)",
        )
        axes.label_outer()
        axes.grid(alpha=0.3)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def _margin_figure(outcomes: Sequence[Outcome]) -> Figure:
    figure = Figure(figsize=(5.5 * len(outcomes), 4), layout="constrained")
    panels = figure.subplots(1, len(outcomes), squeeze=False)[0]
    for axes, outcome in zip(panels, outcomes, strict=True):
        reach = max(float(np.quantile(np.abs(outcome.margins), 0.99)), 1)
        edges = np.linspace(-reach, reach, 41).tolist()
        for side, name, colour in ((-1, "Negative", "tab:orange"), (1, "Positive", "tab:blue")):
            margins = outcome.margins[outcome.truth == side].clip(-reach, reach)
            axes.hist(margins, edges, alpha=0.6, color=colour, label=f"{name} reviews")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(f"{outcome.method}: unseen rows, {outcome.truncation:.0%} truncation")
        axes.set(
            xlabel="Bits under the negative table less bits under the positive", ylabel="Reviews"
        )
        axes.legend()
    return figure
