"""How well search finds what is meant: by hidden category, and a known place by its name.

python -m benchmarks.relevance --data FOLDER [--development]

The weights were chosen with --development, which shares no query with the report.
"""

import argparse
import hashlib
import random
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from elasticsearch import helpers

from benchmarks.harness import print_table, scratch_data_set
from indexer import build_index
from indexer.demo import demo_sources
from indexer.errors import InputError
from indexer.kinds.everyday_words import EverydayWords
from indexer.kinds.of_places import is_minor
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources import read_catalog
from indexer.text.folding import close_up, fold
from search_app import Worthwalk
from search_app.evaluation.effectiveness import ndcg
from search_app.evaluation.estimates import estimate
from search_app.ranking.weights import Weights

LARGEST_CATEGORY = 400
TEXT_ALONE = {"sentiment": 0, "walk_scale_m": 1e15}
TRIALS = 400
PLAIN_QUERIES = {
    f"{kind}, name^{boost}": {"type": kind, "fields": [f"name^{boost}", "address", "reviews"]}
    for kind in ("best_fields", "most_fields", "cross_fields")
    for boost in (1, 2, 3, 5)
}


def hidden_categories(folder: Path, keep: Callable[[str], bool], smallest: int = 8) -> list[object]:
    """Each category's name is a query, and its places are the right answers."""
    with scratch_data_set() as settings:
        files = [each for each in sorted(folder.glob("*.json")) if each.name != "business.json"]
        with read_catalog([folder / "business.json"], files, scratch=settings.home) as catalog:
            labelled = catalog.places
            reviews = list(catalog.reviews_of([place.id for place in labelled]))
        right: dict[str, dict[str, float]] = defaultdict(dict)
        for place in labelled:
            for category in place.categories:
                right[category][place.id] = 1
        queries = [
            category
            for category, places in right.items()
            if smallest <= len(places) <= LARGEST_CATEGORY and keep(category)
        ]
        hidden = [replace(each, categories=(), description="", closed=False) for each in labelled]
        build_index(settings, places=hidden, reviews=[each for some in reviews for each in some])

        def judge(rank: Callable[[str], list[str]]) -> list[float]:
            return [ndcg(rank(query), right[query], 10) for query in queries]

        tuned = judge(tuned_ranking(settings))
        unguessed = judge(tuned_ranking(settings, guessed_kind=0, discussed_kind=0))
        plain = {name: judge(rank) for name, rank in plain_rankings(settings, hidden, reviews)}
        helped = max(map(judge, rankings_with_synonyms(settings, hidden, reviews)), key=sum)
    best = max(plain, key=lambda name: sum(plain[name]))
    gain = estimate(ours - theirs for ours, theirs in zip(tuned, plain[best], strict=True))
    return [
        len(queries),
        f"{estimate(plain[best]).mean:.3f} ({best})",
        f"{estimate(tuned).mean:.3f}",
        f"{sum(tuned) / sum(plain[best]):.2f}x",
        f"{gain.mean:.3f} ± {gain.standard_error:.3f}",
        f"{estimate(unguessed).mean:.3f}",
        f"{estimate(helped).mean:.3f}",
        f"{sum(tuned) / sum(helped):.2f}x",
    ]


def tuned_ranking(settings: Settings, **changes: float) -> Callable[[str], list[str]]:
    worthwalk = Worthwalk(settings, weights=Weights(**{**weights(), **TEXT_ALONE, **changes}))
    everywhere = {**worthwalk.status()["centre"], "radius_m": 50_000}
    return lambda query: [each["id"] for each in worthwalk.search(query, **everywhere)["features"]]


def weights() -> dict[str, float]:
    return Weights.from_environment().model_dump()


def plain_rankings(
    settings: Settings,
    places: Sequence[Place],
    reviews: Sequence[Sequence[Review]],
    more_fields: Sequence[str] = (),
) -> Iterator[tuple[str, Callable[[str], list[str]]]]:
    """BM25 with the engine's English analyser, on an index of its own."""
    rank = _bm25(settings, "-".join(["plain", *more_fields]), places, reviews)
    for name, usual in PLAIN_QUERIES.items():
        options = usual | {"fields": [*usual["fields"], *more_fields]}
        yield (
            name,
            lambda query, options=options: rank({"multi_match": {"query": query, **options}}),
        )


def rankings_with_synonyms(
    settings: Settings, places: Sequence[Place], reviews: Sequence[Sequence[Review]]
) -> Iterator[Callable[[str], list[str]]]:
    """The same, with our everyday words added to the names that suggest them, and to the query."""
    rank, everyday = _bm25(settings, "synonyms", places, reviews), EverydayWords()

    def ranked(query: str, in_names: float, in_query: float) -> list[str]:
        asked = replace(places[0], categories=(query.lower(),))
        others = " ".join([*everyday.kinds(asked), *everyday.guessed_kinds(asked)])
        fields = {"type": "most_fields", "fields": ["name^2", "address", "reviews"]}
        clauses = [
            {"multi_match": {"query": query, **fields}},
            {"match": {"synonyms": {"query": f"{query} {close_up(query)}", "boost": in_names}}},
            {"multi_match": {"query": others, "boost": in_query, **fields}},
        ]
        return rank({"bool": {"should": clauses}})

    for in_names, in_query in product((0.5, 1, 2), (0, 0.15, 0.5)):
        yield partial(ranked, in_names=in_names, in_query=in_query)


def _bm25(
    settings: Settings, suffix: str, places: Sequence[Place], reviews: Sequence[Sequence[Review]]
) -> Callable[[dict[str, Any]], list[str]]:
    client, index = Worthwalk(settings).snapshot().client, f"{settings.name}.{suffix}"
    text, everyday = {"type": "text", "analyzer": "english"}, EverydayWords()
    fields = dict.fromkeys(("name", "address", "categories", "reviews", "synonyms"), text)
    client.indices.create(index=index, mappings={"properties": fields})
    documents = (
        {
            "_id": place.id,
            "name": place.name,
            "address": place.address,
            "categories": place.categories,
            "reviews": [review.text for review in some],
            "synonyms": everyday.guessed_kinds(place),
        }
        for place, some in zip(places, reviews, strict=True)
    )
    helpers.bulk(client, documents, index=index, refresh=True)

    def rank(query: dict[str, Any]) -> list[str]:
        found = client.search(index=index, query=query, source=False)
        return [hit["_id"] for hit in found["hits"]["hits"]]

    return rank


def with_typo(place: Place, rng: random.Random) -> str | None:
    """One letter dropped, added, changed or swapped with the next, in a word of four or more."""
    words = place.name.split()
    long_enough = [row for row, word in enumerate(words) if len(word) >= 4 and word.isalpha()]
    if not long_enough:
        return None
    row = rng.choice(long_enough)
    word, letter = words[row], rng.choice(string.ascii_lowercase)
    at = rng.randrange(len(word) - 1)
    words[row] = rng.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + letter + word[at:],
            word[:at] + letter + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        ]
    )
    return " ".join(words)


def without_accents(place: Place, rng: random.Random) -> str | None:
    letters = unicodedata.normalize("NFD", place.name.replace("ß", "ss"))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return plain if plain != place.name else None


def with_street(place: Place, rng: random.Random) -> str | None:
    words = place.address.partition(",")[0].split()
    street = " ".join(word for word in words if not any(map(str.isdigit, word)))
    return f"{place.name} {street}" if street else None


TRIAL_KINDS = {
    "Exact name": lambda place, rng: place.name,
    "One typo": with_typo,
    "No accents": without_accents,
    "With its street": with_street,
}


def known_places(path: Path, language: str, show_misses: bool) -> list[str]:
    """Asked from another place, chosen at random. A namesake counts, unless the street differs."""
    with scratch_data_set() as settings, Worthwalk(settings) as worthwalk:
        with read_catalog([path], scratch=settings.home) as catalog:
            places = [place for place in catalog.places if not place.closed]
        build_index(settings, places=places, streets=[path], language=language)
        by_id, cells = {place.id: place for place in places}, []
        places = [place for place in places if not is_minor(place)]  # No one knows a bench by name.
        for kind, spell in TRIAL_KINDS.items():
            rng = random.Random(kind)
            spelt = [(place, spell(place, rng)) for place in rng.sample(places, len(places))]
            trials = [(place, query) for place, query in spelt if query][:TRIALS]
            found = 0
            for place, query in trials:
                start = rng.choice(places)
                try:
                    best = worthwalk.search(query, lat=start.lat, lon=start.lon, limit=1)
                except InputError:
                    best = {"features": [], "searched_for": None}
                first = next((by_id[each["id"]] for each in best["features"]), None)
                identity = with_street if spell is with_street else TRIAL_KINDS["Exact name"]
                if first and fold(identity(first, rng) or "") == fold(identity(place, rng) or ""):
                    found += 1
                elif show_misses:
                    print(place.name, query, best["searched_for"], first and first.name, sep=" | ")
            cells.append(f"{found / len(trials):.1%} of {len(trials)}")
    return cells


def is_for_tuning(category: str) -> bool:
    return hashlib.sha256(category.encode()).digest()[0] % 2 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--only", choices=["categories", "names"])
    options = parser.parse_args()
    yelp, osm = options.data / "yelp", options.data / "osm"
    towns: dict[str, tuple[Any, ...]] = {
        "Cleveland, held-out half": (yelp / "cleveland", lambda name: not is_for_tuning(name)),
        "Ajax": (yelp / "ajax", lambda name: True),
    }
    cities = {
        "Munich": (osm / "munchen.osm.pbf", "german"),
        "Porto": (osm / "porto-centre.osm.pbf", "portuguese"),
    }
    if options.development:
        towns = {"Cleveland, tuning half": (yelp / "cleveland", is_for_tuning)}
        towns |= {
            name: (yelp / name, lambda name: True, 3) for name in ("brooklyn-oh", "ahwatukee")
        }
        cities = {"Helsinki": (demo_sources().streets, "english")}
    if options.only != "names":
        print_table(
            [
                "nDCG@10",
                "Queries",
                "Best plain BM25",
                "`tuned`",
                "Ratio",
                "Gain",
                "No guessed kinds",
                "BM25 with our synonyms",
                "Ratio",
            ],
            [[name, *hidden_categories(*town)] for name, town in towns.items()],
        )
    if options.only != "categories":
        print_table(
            ["First", *TRIAL_KINDS],
            [[name, *known_places(*city, options.development)] for name, city in cities.items()],
        )


if __name__ == "__main__":
    main()
