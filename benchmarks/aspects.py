"""Aspects: how well they are found and labelled in English sentences that people annotated.
With the reported half, also the six other languages, on model-written reviews.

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
SIDES = {"+": "positive", "-": "negative"}
MEASURES = ("Mentions", "Precision", "Recall", "F1", "Right side", "Where it takes one")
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


def aspects_in(texts: list[str]) -> tuple[list[int], list[dict[str, str]]]:
    """Each text's label and aspects, with no training and no language given."""
    opinions = read_opinions(prior_model("english"), texts)
    found = [{str(k): str(v) for k, v in named(row).items()} for row in opinions.aspects.tolist()]
    return opinions.labels.tolist(), found


def english(data: Path, half: str) -> None:
    rows = half_of(data, half)
    _, found = aspects_in([row["text"] for row in rows])
    pairs = {
        aspect: [(row[aspect], ours.get(aspect, "")) for row, ours in zip(rows, found, strict=True)]
        for aspect in ANNOTATED
    }
    pairs["all"] = [pair for aspect in ANNOTATED for pair in pairs[aspect]]
    print_table(["Aspect", *MEASURES], [[name, *measures(each)] for name, each in pairs.items()])


def other_languages() -> None:
    rows = []
    _, *sections = Path(__file__).with_name("languages.txt").read_text("utf-8").split("\n[")
    for heading, *lines in map(str.splitlines, sections):
        verdicts, judged, texts = zip(*(line.split("|") for line in lines if line), strict=True)
        labels, found = aspects_in(list(texts))
        right = sum(ours == int(f"{sign}1") for sign, ours in zip(verdicts, labels, strict=True))
        given = [{mark[0]: SIDES[mark[1]] for mark in marks.split()} for marks in judged]
        pairs = [
            (theirs.get(aspect[0], ""), ours.get(aspect, ""))
            for theirs, ours in zip(given, found, strict=True)
            for aspect in ANNOTATED
        ]
        counts = f"{right} of {len(texts)}", str(labels.count(0))
        rows.append([heading.strip("]"), *counts, *measures(pairs)])
    print_table(["Language", "Labelled rightly", "No label", *MEASURES], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--half", choices=["development", "reported"], default="development")
    arguments = parser.parse_args()
    english(arguments.data, arguments.half)
    if arguments.half == "reported":
        other_languages()


if __name__ == "__main__":
    main()
