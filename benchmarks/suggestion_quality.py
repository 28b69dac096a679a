"""How good suggestions are: on the track's profiles and judgments, and on Yelp's reviewers."""

import random
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks.harness import print_table
from indexer.sources import read_catalog
from indexer.suggestions.facts import city_of
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.people import LOWEST_LIKE, Person
from indexer.suggestions.requests import read_requests
from indexer.trec.collection import read_attractions
from search_app.evaluation import read_qrels, read_run, score_run
from search_app.evaluation.effectiveness import ndcg
from search_app.evaluation.estimates import estimate
from search_app.suggestions.batch import batch_run, trained
from search_app.suggestions.requests import ModelName
from search_app.suggestions.track import rank_candidates

MODELS = get_args(ModelName)
FOLDS = 5
FIRST_ROUND_CITIES = (160, 161)  # everyone first rated the same 30 places in one of these
TOWNS = ("ajax", "brooklyn-oh", "ahwatukee")
LEAST_RATINGS, YELP_FOLDS, YELP_REPEATS = 4, 3, 5


def shown(values, sign: str = "") -> str:
    found = estimate(values)
    return f"{found.mean:{sign}.3f} ± {found.standard_error:.3f}"


def measures(qrels, run, names=("P@5", "MRR")) -> list[str]:
    per_query = score_run(qrels, run).per_query.values()
    return [shown(query[name] for query in per_query) for name in names]


def judged(data: Path) -> None:
    """The only place that reads the judgments."""
    trec, rows = data / "trec", []
    qrels = read_qrels(trec / "2015-qrels.txt")
    for model in MODELS:
        started = time.perf_counter()
        run = batch_run(trec / "2015-requests.jsonl", trec / "2015-attractions.jsonl", model=model)
        seconds = f"{time.perf_counter() - started:.1f}"
        rows.append([model, *measures(qrels, {str(k): ids for k, ids in run.items()}), seconds])
    for name, file in ("The paper's RUN1", "RUN1"), ("The paper's RUN2", "RUN2"), ("Best", "best"):
        rows.append([name, *measures(qrels, read_run(trec / "runs" / f"{file}.txt")), ""])
    print_table([f"TREC 2015, {len(qrels)} judged requests", "P@5", "MRR", "All 211, s"], rows)


def cross_validate(data: Path, models=MODELS, **part_options):
    """Hide a fifth of the people's second-round ratings, which like a request's candidates are
    30 suggestions in one other city, and rank them. Returns the judgments and each model's run."""
    requests = read_requests(data / "trec" / "2015-requests.jsonl")
    requests = list({request.body.person.id: request for request in requests}.values())
    attractions = read_attractions(data / "trec" / "2015-attractions.jsonl")
    places = [(each.place, []) for each in attractions]
    qrels, runs = {}, defaultdict(dict)
    for fold in range(FOLDS):
        known, hidden = list(requests), {}
        for number in range(fold, len(requests), FOLDS):
            request = known[number] = requests[number].model_copy(deep=True)
            ratings = request.body.person.preferences
            later = [each for each in ratings if city_of(each.id) not in FIRST_ROUND_CITIES]
            ratings[:] = [each for each in ratings if each not in later]
            if later:
                hidden[str(number)] = request.body, later
        part = SuggestionsPart(
            profiles=known, classifiers={"end", "smo"} & {*models}, **part_options
        )
        with trained(part, places) as suggester:
            for query, (body, later) in hidden.items():
                qrels[query] = {each.id: int(each.rating >= LOWEST_LIKE) for each in later}
                untagged = [each.model_copy(update={"tags": []}) for each in later]
                for model in models:
                    runs[model][query] = rank_candidates(suggester, model, body, untagged)
    return qrels, runs


def cross_validated(data: Path) -> None:
    qrels, runs = cross_validate(data)
    rows = [[model, *measures(qrels, run, ("P@5", "MRR", "nDCG"))] for model, run in runs.items()]
    print_table([f"TREC profiles, {len(qrels)} people", "P@5", "MRR", "nDCG"], rows)


def yelp_trials(data: Path, half: int, models=("default", "irkm1")) -> Iterator[tuple]:
    """Hide half the reviews of some regular reviewers, and score every place for each of them.

    Places' own ratings and counts are dropped, since they include the hidden reviews.
    """
    for town in TOWNS:
        folder = data / "yelp" / town
        with read_catalog([folder / "business.json"], [folder / "review.json"]) as catalog:
            places = [replace(each, rating=None, rating_count=None) for each in catalog.places]
            reviews = list(catalog.reviews_of([place.id for place in places]))
        stars_by = defaultdict(dict)
        for slot, theirs in enumerate(reviews):
            for review in theirs:
                stars_by[review.reviewer].setdefault(slot, review.stars)
        regulars = [
            reviewer
            for reviewer, rated in sorted(stars_by.items())
            if len(rated) >= LEAST_RATINGS and zlib.crc32(reviewer.encode()) % 2 == half
        ]
        for trial in range(YELP_REPEATS * YELP_FOLDS if regulars else 0):
            pick = random.Random(trial).sample
            hidden = {
                reviewer: pick(sorted(stars_by[reviewer]), (len(stars_by[reviewer]) + 1) // 2)
                for reviewer in regulars[trial % YELP_FOLDS :: YELP_FOLDS]
            }
            seen = [
                [each for each in theirs if slot not in hidden.get(each.reviewer, ())]
                for slot, theirs in enumerate(reviews)
            ]
            given = [[each.stars for each in theirs] for theirs in seen]
            overall = np.mean([stars for theirs in given for stars in theirs])
            baselines = {
                "Popularity": np.array([len(theirs) for theirs in given]),
                "Average rating": np.array([np.mean(theirs or overall) for theirs in given]),
            }
            everywhere = np.arange(len(places), dtype=np.int32)
            part = SuggestionsPart(classifiers=())
            with trained(part, list(zip(places, seen, strict=True))) as suggester:
                for reviewer, slots in hidden.items():
                    known = {k: v for k, v in stars_by[reviewer].items() if k not in slots}
                    person = Person(
                        rows=np.array(list(known), np.int32),
                        ratings=np.array([stars - 1 for stars in known.values()], np.int8),
                    )
                    scores = {each: suggester.scores(each, person, everywhere) for each in models}
                    held_out = {slot: stars_by[reviewer][slot] for slot in slots}
                    yield reviewer, known, held_out, scores | baselines


def yelp_measures(trials) -> dict[str, dict[str, dict[str, float]]]:
    """By measure, ranker and reviewer."""
    found = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    ties = np.random.default_rng(0)
    for reviewer, known, held_out, scores in trials:
        slots, stars = np.array(list(held_out)), np.array(list(held_out.values()))
        preferred = stars[:, None] > stars
        liked = {slot: 1 for slot, given in held_out.items() if given >= 4}
        for ranker, score in scores.items():
            if preferred.any():
                order = (np.sign(score[slots][:, None] - score[slots]) + 1) / 2
                found["Pairs in order"][ranker][reviewer].append(order[preferred].mean())
            if liked:
                ranking = np.lexsort((ties.random(len(score)), -score)).tolist()
                unrated = [slot for slot in ranking if slot not in known]
                found["Town nDCG@10"][ranker][reviewer].append(ndcg(unrated, liked, 10))
    return {
        measure: {
            ranker: {reviewer: np.mean(values) for reviewer, values in by_reviewer.items()}
            for ranker, by_reviewer in by_ranker.items()
        }
        for measure, by_ranker in found.items()
    }


def yelp(data: Path, half: int = 1) -> None:
    """Settings were chosen on half 0 of the reviewers."""
    found = yelp_measures(yelp_trials(data, half))
    header, rows = ["Yelp"], defaultdict(list)
    for measure, by_ranker in found.items():
        ours = by_ranker["default"]
        header += [f"{measure}, {len(ours)} reviewers", "Default's lead"]
        for ranker, theirs in by_ranker.items():
            lead = "" if theirs is ours else shown((ours[k] - theirs[k] for k in ours), "+")
            rows[ranker] += [shown(theirs.values()), lead]
    print_table(header, [[ranker, *cells] for ranker, cells in rows.items()])
