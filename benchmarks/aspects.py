"""Aspects: how well they are found and labelled in sentences that people annotated.

python -m benchmarks.aspects --data FOLDER [--half development|reported]
"""

import argparse
import csv
import random
from pathlib import Path

from benchmarks.harness import print_table
from indexer.sentiment.aspects import named
from indexer.sentiment.mdl import prior_model
from indexer.sentiment.reading import read_opinions

ANNOTATED = ("food", "service", "value", "atmosphere")
SEED = 16
Pair = tuple[str, str]  # the annotators' label and ours; empty where the aspect is not mentioned


def half_of(data: Path, half: str) -> list[dict[str, str]]:
    with (data / "sentiment/aspects-semeval16.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    random.Random(SEED).shuffle(rows)
    return rows[: len(rows) // 2] if half == "development" else rows[len(rows) // 2 :]


def measures(pairs: list[Pair]) -> list[str]:
    both = [(theirs, ours) for theirs, ours in pairs if theirs and ours]
    given, found = (sum(map(bool, side)) for side in zip(*pairs, strict=True))
    sided = [(theirs, ours) for theirs, ours in both if theirs in ("positive", "negative")]
    decided = [theirs == ours for theirs, ours in sided if ours in ("positive", "negative")]
    shares = (len(both) / found, len(both) / given, 2 * len(both) / (given + found))
    shares += (sum(decided) / len(sided), sum(decided) / len(decided))  # type: ignore[assignment]
    return [str(given), *(f"{share:.3f}" for share in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--half", choices=["development", "reported"], default="development")
    arguments = parser.parse_args()
    rows = half_of(arguments.data, arguments.half)
    opinions = read_opinions(prior_model("english"), [row["text"] for row in rows])
    found = [{str(k): str(v) for k, v in named(row).items()} for row in opinions.aspects.tolist()]
    pairs = {
        aspect: [(row[aspect], ours.get(aspect, "")) for row, ours in zip(rows, found, strict=True)]
        for aspect in ANNOTATED
    }
    pairs["all"] = [pair for aspect in ANNOTATED for pair in pairs[aspect]]
    print_table(
        ["Aspect", "Mentions", "Precision", "Recall", "F1", "Right side", "Where it takes one"],
        [[aspect, *measures(each)] for aspect, each in pairs.items()],
    )


if __name__ == "__main__":
    main()
