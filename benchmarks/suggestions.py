"""Suggestions: their quality on the track's data and Yelp's, and the speed of a live request.

python -m benchmarks.suggestions --data FOLDER [--only speed|judged|profiles|yelp]
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks import suggestion_quality as quality
from benchmarks.generated import generate_places, generate_queries, generate_reviews
from benchmarks.harness import print_table, race, scratch_data_set
from indexer import build_index
from indexer.suggestions.features import COMPARED, profile_counts
from indexer.suggestions.people import Person
from indexer.suggestions.store import PART_NAME, Attractions
from indexer.suggestions.vectors.topics import scaled
from search_app import Worthwalk
from search_app.suggestions.models import INTERPOLATION, Suggester
from search_app.suggestions.offers import open_offers
from search_app.suggestions.taste import piece_weight, taste_weights
from search_app.suggestions.trips import Trips

PLACES, REVIEWS, CANDIDATES = 20_000, 100_000, 10_000
CENTRAL_MILAN = (45.43, 9.14, 45.50, 9.24)
ROUNDS, WARM_UP_ROUNDS = 200, 300
LIKES, DISLIKES = 15, 5
TRIP = {"trip_type": "holiday", "duration": "weekend trip", "group": "family", "season": "summer"}


class ScikitScorer:
    """The same models with scikit-learn's cosine_similarity, on matrices prepared beforehand."""

    def __init__(self, attractions: Attractions) -> None:
        self.attractions, self.tfidf, self.lsi = attractions, {}, {}
        self.trips = Trips(attractions)
        for name, field in {**attractions.fields, "traits": attractions.traits.field}.items():
            starts, terms, values, norms = field.texts
            shape = len(norms), len(field.model.idf)
            counts = csr_array((values, terms, starts), shape, np.float32)
            self.tfidf[name] = scaled(counts, field.model.idf)
            self.lsi[name] = self.tfidf[name][:, field.model.topic_terms] @ field.model.lsi

    def default(self, person: Person, rows):
        traits = self.tfidf["traits"]
        weights = taste_weights(self.attractions, person)
        taste = cosine_similarity(traits[rows], traits[person.rows]) @ weights
        trip = sum(self.trips.fit(piece)[rows] for piece in person.trip.items())
        return self.attractions.appeal[rows] + taste + piece_weight(person) * trip

    def irkm2(self, person: Person, rows):
        profile, scores = profile_counts(self.attractions, person), 0
        for name, weight in INTERPOLATION["irkm2"].items():
            field = COMPARED[name]
            model = self.attractions.fields[field].model
            query = (profile[name] * model.idf)[None]
            tfidf = cosine_similarity(self.tfidf[field][rows], csr_array(query))
            lsi = cosine_similarity(self.lsi[field][rows], query[:, model.topic_terms] @ model.lsi)
            scores += weight * (tfidf + lsi)[:, 0]
        return scores


def measure(worthwalk: Worthwalk, ids: list[str]) -> None:
    snapshot, random = worthwalk.snapshot(), np.random.default_rng(0)
    attractions = Attractions.load(snapshot.generation.folder(PART_NAME))
    ours, peer = Suggester(attractions), ScikitScorer(attractions)
    centre = snapshot.generation.centre
    reach = snapshot.router.reach(centre, mode="walk", max_m=50_000)
    offered = np.zeros(len(reach.slots), bool)
    nobody = Person(rows=reach.slots[:0], ratings=np.zeros(0, np.int8), trip=TRIP)
    offered[open_offers(ours, "default", nobody, reach.slots).kept] = True
    radius_m = float(np.sort(reach.distance_m[offered])[: CANDIDATES + LIKES + DISLIKES][-1]) + 1
    where = {"lat": centre.lat, "lon": centre.lon, "radius_m": radius_m}
    rows = attractions.row_of_slot[reach.slots[offered & (reach.distance_m <= radius_m)]]
    rated = [random.choice(ids, LIKES + DISLIKES, replace=False).tolist() for _ in range(600)]
    ratings = np.array([4] * LIKES + [0] * DISLIKES, np.int8)
    people = [
        Person(rows=attractions.row_of_slot[attractions.slots_of(each)], ratings=ratings, trip=TRIP)
        for each in rated
    ]
    queries = generate_queries(len(rated), terms=2)
    for model, tolerance in ("default", 1e-4), ("irkm2", 1e-2):  # LSI is stored in single bytes
        theirs = getattr(peer, model)(people[0], rows)
        np.testing.assert_allclose(ours.scores(model, people[0], rows), theirs, atol=tolerance)

    def suggest(number: int, **more):
        like, dislike = rated[number][:LIKES], rated[number][LIKES:]
        return worthwalk.suggest(like=like, dislike=dislike, **TRIP, **where, **more)

    requests = {
        "Search, two terms": lambda n: worthwalk.search(queries[n], **where),
        "Suggest": suggest,
        "Suggest, open at a time": lambda n: suggest(n, open_at="2030-05-17T19:30"),
    }
    race(requests, range(-WARM_UP_ROUNDS, 0))
    times = race(requests, range(ROUNDS)) | race(
        {
            "Suggest, irkm2": lambda n: suggest(n, model="irkm2"),
            "Scoring alone": lambda n: ours.scores("default", people[n], rows),
            "Scoring alone, scikit-learn": lambda n: peer.default(people[n], rows),
            "Scoring alone, irkm2": lambda n: ours.scores("irkm2", people[n], rows),
            "Scoring alone, irkm2, scikit-learn": lambda n: peer.irkm2(people[n], rows),
        },
        range(ROUNDS // 4),
    )
    p50 = {name: each[0] for name, each in times.items()}
    lines = [[name, *(f"{ms:.2f}" for ms in each)] for name, each in times.items()]
    ratios = [
        [f"{one} / {other}", f"{p50[one] / p50[other]:.1f}"]
        for one, other in (
            ("Suggest", "Search, two terms"),
            ("Suggest, open at a time", "Search, two terms"),
            ("Scoring alone, scikit-learn", "Scoring alone"),
            ("Scoring alone, scikit-learn", "Suggest"),
            ("Scoring alone, irkm2, scikit-learn", "Scoring alone, irkm2"),
            ("Scoring alone, irkm2, scikit-learn", "Suggest, irkm2"),
        )
    ]
    header = [f"{suggest(0)['total']:,} candidates, Python API", "p50 ms", "p95 ms"]
    print_table(header, lines)
    print_table(["Ratio", "p50"], ratios)


def speed(data: Path) -> None:
    """On generated places along Milan's streets. Each answer has ten places with routes."""
    streets = data / "osm" / "milan.osm.pbf"
    places = generate_places(PLACES, bounds=CENTRAL_MILAN)
    reviews = generate_reviews(places, REVIEWS)
    with scratch_data_set() as settings, Worthwalk(settings) as worthwalk:
        build_index(settings, places=places, reviews=reviews, streets=[streets])
        measure(worthwalk, [place.id for place in places])


def main() -> None:
    parts = {
        "speed": speed,
        "judged": quality.judged,
        "profiles": quality.cross_validated,
        "yelp": quality.yelp,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](options.data)


if __name__ == "__main__":
    main()
