"""Sentiment: accuracy on held-out rows, and the speed of compressing, labelling and training.

python -m benchmarks.sentiment --data FOLDER [--only quality|speed]
"""

import argparse
import time
import zlib
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from indexer.arrays import Array
from indexer.records import Place, Review
from indexer.sentiment.evaluation.experiments import Design, evaluate
from indexer.sentiment.evaluation.measures import Measures
from indexer.sentiment.evaluation.methods import pipeline_of
from indexer.sentiment.krimp.compress import krimp
from indexer.sentiment.krimp.fimi import read_fimi
from indexer.sentiment.krimp.slim import slim
from indexer.sentiment.labelled import read_labelled
from indexer.sentiment.places import judge_place
from indexer.sentiment.reading import read_opinions
from indexer.sentiment.reasons import reasons_of
from indexer.sentiment.training import class_of_stars, train
from indexer.sources import read_catalog

GOOGLE_PLACES = "san-francisco/google-places.json"
ENGLISH_RIVALS = ("paper", "linear-svm", "own-features-svm", "vader")
# Files, the measure reported, and the rivals that suit the language.
SETS = {
    "UCI Yelp sentences": ("sentiment/uci-yelp.txt", "accuracy", ENGLISH_RIVALS),
    "Yelp reviews": ("yelp/*/review.json", "balanced_accuracy", ENGLISH_RIVALS),
    "Yelp Phoenix": ("sentiment/yelp-phoenix.csv", "balanced_accuracy", ENGLISH_RIVALS),
    "San Francisco": (GOOGLE_PLACES, "balanced_accuracy", ENGLISH_RIVALS),
    "Waimai (Chinese)": (
        "sentiment/waimai-zh.csv",
        "accuracy",
        ("character-svm", "own-features-svm"),
    ),
}
FEW_ROWS, FEW_ROWS_SEEDS = 50, 4
# What the authors' C++ reaches at minimum support 1: bits, and seconds where they were timed.
AUTHORS = {
    ("mushroom", "KRIMP"): (274_220, 2.3),
    ("mushroom", "SLIM"): (206_383, 7.6),
    ("tictactoe", "KRIMP"): (28_863, None),
    ("tictactoe", "SLIM"): (22_919, None),
}
REVIEWS_PER_PLACE = 7


def is_development_row(text: str) -> bool:
    """The quarter of each file on which settings were chosen. It is never scored."""
    return zlib.crc32(text.strip().encode()) % 4 == 0


def read_set(data: Path, pattern: str) -> tuple[list[str], Array]:
    if pattern == GOOGLE_PLACES:
        with read_catalog(places=[data / pattern]) as catalog:
            reviews = sorted(catalog.starred_sample(catalog.review_count), key=lambda r: r.id)
        return [r.text for r in reviews], np.array([class_of_stars(r.stars) for r in reviews])
    files = [read_labelled(path) for path in sorted(data.glob(pattern))]
    if not files:
        raise SystemExit(f"There is no {pattern} in {data}.")
    return [text for file in files for text in file.texts], np.hstack([f.labels for f in files])


def held_out(texts: list[str], labels: Array, method: str, size: int | None) -> list[Measures]:
    reported = ~np.array(list(map(is_development_row, texts)))
    measures = []
    for seed in range(FEW_ROWS_SEEDS if size else 1):
        (outcome,) = evaluate(texts, labels, Design(methods=[method], train_size=size, seed=seed))
        scored = reported[outcome.rows]
        measures.append(Measures.of(outcome.truth[scored], outcome.labels[scored]))
    return measures


def quality(data: Path) -> None:
    rows = []
    for name, (pattern, measure, rivals) in SETS.items():
        texts, labels = read_set(data, pattern)
        for method in ("mdl", *rivals):
            sizes = {"mdl": (0, FEW_ROWS, None), "vader": (0,)}.get(method, (FEW_ROWS, None))
            runs = {size: held_out(texts, labels, method, size) for size in sizes}
            cells = [
                f"{100 * np.mean([getattr(one, measure) for one in runs[size]]):.1f}"
                if size in runs
                else ""
                for size in (0, FEW_ROWS, None)
            ]
            rows.append(
                [f"{name}, {measure.replace('_', ' ')}" * (method == "mdl"), method, *cells]
            )
    print_table(["Data", "Method", "No rows", f"{FEW_ROWS} rows", "All rows"], rows)


def best_cpu_s(*works: Callable[[], object], repeats: int = 3) -> list[float]:
    """The works take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for number, work in enumerate(works):
            started = time.process_time()
            work()
            best[number] = min(best[number], time.process_time() - started)
    return best


def compression(data: Path) -> None:
    rows = []
    for (name, algorithm), (their_bits, their_s) in AUTHORS.items():
        database, items = read_fimi(data / "itemsets" / f"{name}.dat")
        search = partial(krimp if algorithm == "KRIMP" else slim, database, len(items))
        bits, (cpu_s,) = search().total_bits, best_cpu_s(search)
        sizes = (f"{bits:,.0f}", f"{their_bits:,}", f"{bits / their_bits - 1:+.1%}")
        rows.append([name, algorithm, *sizes, f"{cpu_s:.2f}", str(their_s or "")])
    print_table(
        ["File", "Search", "Bits", "Authors' bits", "Difference", "CPU s", "Authors' s"], rows
    )


def labelling(data: Path) -> None:
    texts, labels = read_set(data, "yelp/*/review.json")
    unseen, _ = read_set(data, "sentiment/yelp-phoenix.csv")
    starred = np.flatnonzero(labels).tolist()
    model = train(texts, labels)
    rival = pipeline_of("linear-svm").set_params(tfidfvectorizer__token_pattern=r"\b\w\w+\b")
    rival.fit([texts[row] for row in starred], labels[starred])
    reviews = [Review(id="", place_id="", text=text) for text in unseen]
    places = [slice(at, at + REVIEWS_PER_PLACE) for at in range(0, len(unseen), REVIEWS_PER_PLACE)]

    def describe() -> None:
        read, place = (
            read_opinions(model, unseen, phrases=True),
            Place(id="", name="", lat=0, lon=0),
        )
        for own in places:
            judge_place(place, reviews[own], read.labels[own], read.aspects[own])
            reasons_of(place, reviews[own], read.mentions[own])

    works: dict[str, Callable[[], object]] = {
        "Label, mdl": lambda: model.label(unseen),
        "Label with aspects": lambda: read_opinions(model, unseen),
        "The same with places' scores, praise and complaints": describe,
        "Label, scikit-learn tf-idf and linear SVM": lambda: rival.predict(unseen),
    }
    times = best_cpu_s(*works.values())
    rows = [
        [name, f"{len(unseen) / cpu_s:,.0f}", f"{times[-1] / cpu_s:.1f}x"]
        for name, cpu_s in zip(works, times, strict=True)
    ]
    print_table(["Whole reviews, one core", "Reviews a second", "Against scikit-learn"], rows)

    rows = []
    for count in (1_000, 10_000, 100_000, 1_000_000):
        many = list(islice(cycle(texts), count))
        (cpu_s,) = best_cpu_s(partial(train, many, np.resize(labels, count)), repeats=1)
        rows.append(
            [f"Train on {count:,} reviews (the same {len(texts):,}, repeated)", f"{cpu_s:.2f}"]
        )
    (cpu_s,) = best_cpu_s(partial(model.label, [" ".join(unseen)[:1_000_000]]))
    print_table(["Work", "CPU s"], [*rows, ["Label one review of 1 MB", f"{cpu_s:.2f}"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["quality", "speed"])
    arguments = parser.parse_args()
    if arguments.only != "speed":
        quality(arguments.data)
    if arguments.only != "quality":
        compression(arguments.data)
        labelling(arguments.data)


if __name__ == "__main__":
    main()
