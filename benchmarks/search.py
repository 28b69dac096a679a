"""Search over HTTP on Milan's streets, beside rivals on the same engine and web server.

python -m benchmarks.search --data FOLDER [--quick]
"""

import argparse
import statistics
import sys
from collections.abc import Callable
from contextlib import closing

import orjson
from elasticsearch import helpers

from benchmarks.city import add_city_options, generated_city, starts
from benchmarks.generated import generate_queries
from benchmarks.harness import Visitor, print_table, race, serving
from benchmarks.search_peers import MOST_MATCHES
from indexer.generations.stored import StoredCatalog
from indexer.records import Position
from search_app import Worthwalk

IN_RANGE = 10_000
PEER_SERVER = (sys.executable, "-m", "benchmarks.search_peers")
RANKERS = ("tuned", "paper")
SHORTCUTS = {
    f"{label}, `{ranker}`": (rival, ranker)
    for label, rival in (("Top 100", "shortcut"), ("Top 10", "first_page"))
    for ranker in RANKERS
}
SENTENCES = (
    "where can I get a good {} open now",
    "cheap {} with wifi within 20 minutes",
    "{} near the bank, open late, no chains",
)

Question = tuple[str, Position]


def add_plain_index(worthwalk: Worthwalk) -> None:
    """The same places and words with one BM25 field, as anyone would first index them."""
    snapshot, name = worthwalk.snapshot(), worthwalk.settings.name
    client, generation = snapshot.client.options(request_timeout=600), snapshot.generation
    window = {"max_result_window": MOST_MATCHES}  # lets rival (b) fetch every match at once
    client.indices.put_settings(index=generation.places_index, settings=window)
    if client.indices.exists(index=f"{name}.plain"):
        return
    fields = {"text": {"type": "text", "analyzer": "english"}, "location": {"type": "geo_point"}}
    mappings = {"dynamic": False, "_source": {"excludes": ["text"]}, "properties": fields}
    client.indices.create(index=f"{name}.plain", mappings=mappings)
    sources = [hit["_source"] for hit in helpers.scan(client, index=generation.places_index)]
    sources.sort(key=lambda source: source["slot"])
    reviews = StoredCatalog(client, name, generation).reviews_of([each["id"] for each in sources])
    documents = (
        source
        | {
            "_id": source["id"],
            "text": [source["name"], source["address"], *source["categories"]]
            + [review.text for review in some],
        }
        for source, some in zip(sources, reviews, strict=True)
    )
    helpers.bulk(client, documents, index=f"{name}.plain", chunk_size=2_000)
    client.indices.forcemerge(index=f"{name}.plain", max_num_segments=1)
    client.indices.refresh(index=f"{name}.plain")


def asker(visitor: Visitor, path: str, ranker: str) -> Callable[[Question], bytes]:
    return lambda asked: visitor.get(path, q=asked[0], ranker=ranker, **asked[1]._asdict())


def measure(worthwalk: Worthwalk, visitor: Visitor, rounds: int, *, is_quick: bool) -> None:
    def questions(count: int, terms: int, seed: int) -> list[Question]:
        where = starts(worthwalk, count, seed=seed * 10 + terms, in_range=IN_RANGE)
        return list(zip(generate_queries(count, terms=terms, seed=seed), where, strict=True))

    fast = {
        "tuned": asker(visitor, "/api/search", "tuned"),
        "paper": asker(visitor, "/api/search", "paper"),
        "(a)": asker(visitor, "/rival/plain", ""),
    }
    slow, slowest = {}, {}
    if not is_quick:
        fast["shortcut"] = asker(visitor, "/rival/shortcut", "tuned")
        slow = {f"(b) {each}": asker(visitor, "/rival/cch", each) for each in RANKERS}
        slowest = {"(c)": asker(visitor, "/rival/networkx", "paper")}
    for terms in (1, 2, 3):  # lets the engine's JIT compiler settle
        race(fast, questions(2 * rounds, terms, seed=1))
        race(slow, questions(rounds // 10 or 1, terms, seed=1))

    times, ratios, mistakes = [], [], []
    for terms in (1, 2, 3):
        asked = questions(rounds, terms, seed=2)
        ms = race(fast, asked) | race(slow, asked[: rounds // 2 or 1]) | race(slowest, asked[:20])
        answers = [worthwalk.search(q, **start._asdict()) for q, start in asked]
        reached = [
            len(worthwalk.snapshot().router.reach(each, max_m=5_000).slots) for _, each in asked
        ]
        counts = (statistics.median(each) for each in (reached, [a["total"] for a in answers]))
        times.append([terms, *(f"{n:,.0f}" for n in counts), *(pair(each) for each in ms.values())])
        for ranker in RANKERS:
            row = [terms, ranker, ratio(ms[ranker], ms["(a)"], 2)]
            if not is_quick:
                row += [ratio(ms[f"(b) {ranker}"], ms[ranker], 1), ratio(ms["(c)"], ms[ranker], 0)]
            ratios.append(row)
        if not is_quick:
            mistakes.append([terms, *(wrong(visitor, asked, *each) for each in SHORTCUTS.values())])
    print_table(["Terms", "In range", "Matches", *(f"{each}, ms" for each in ms)], times)
    header = ["Terms", "Ranker", "Ours / (a)", "(b) / ours", "(c) / ours"]
    print_table(header[: len(ratios[0])], ratios)
    if mistakes:
        print_table(["Terms", *SHORTCUTS], mistakes)


def measure_sentences(worthwalk: Worthwalk, visitor: Visitor, rounds: int) -> None:
    """Each sentence beside its own subject, asked from the same start."""
    plain, rows = asker(visitor, "/api/search", "tuned"), []
    for seed, frame in enumerate(SENTENCES):
        askers = {"plain": plain, "sentence": lambda q, f=frame: plain((f.format(q[0]), q[1]))}
        for round_seed in (10 + seed, 20 + seed):  # The first lets the engine settle.
            where = starts(worthwalk, rounds, seed=round_seed, in_range=IN_RANGE)
            subjects = generate_queries(rounds, terms=1, seed=round_seed)
            ms = race(askers, list(zip(subjects, where, strict=True)))
        times = ratio(ms["sentence"], ms["plain"], 2)
        rows.append([frame.format("X"), pair(ms["plain"]), pair(ms["sentence"]), times])
    print_table(["Sentence", "X alone, ms", "Sentence, ms", "Ratio"], rows)


def wrong(visitor: Visitor, asked: list[Question], rival: str, ranker: str) -> str:
    """How often a rival misses one of the true top ten."""
    exact, shortcut = (asker(visitor, path, ranker) for path in ("/api/search", f"/rival/{rival}"))

    def scores(answer: bytes) -> list[float]:
        features = orjson.loads(answer)["features"]
        return [each.get("score") or each["properties"]["score"] for each in features]

    # By score, so that a different choice among equals is no mistake.
    missed = sum(sum(scores(shortcut(each))) < sum(scores(exact(each))) * 0.99999 for each in asked)
    return f"{missed / len(asked):.0%}"


def pair(values, digits: int = 1) -> str:
    return " / ".join(f"{each:.{digits}f}" for each in values)


def ratio(these, those, digits: int) -> str:
    return pair([this / that for this, that in zip(these, those, strict=True)], digits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_city_options(parser)
    parser.add_argument("--rounds", type=int, default=200, help="queries of each length")
    parser.add_argument("--quick", action="store_true", help="race only the straight-line rival")
    options = parser.parse_args()
    with generated_city(options) as settings, Worthwalk(settings) as worthwalk:
        add_plain_index(worthwalk)
        with serving(settings, command=PEER_SERVER) as port, closing(Visitor(port)) as visitor:
            print("Each cell is p50 / p95.\n")
            measure(worthwalk, visitor, options.rounds, is_quick=options.quick)
            measure_sentences(worthwalk, visitor, options.rounds)


if __name__ == "__main__":
    main()
