"""Suggestion models over a few places, with no engine, and the track's requests."""

import json
import random

import numpy as np

from indexer.records import Findings, Place
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions

KINDS = ("museum", "pizza", "park", "sushi", "bank", "pub")


def spot(id, name=None, *categories, **fields):
    return Place(
        id=id, name=name or id.title(), lat=48.1, lon=11.5, categories=categories, **fields
    )


def stored(
    folder, places, reviews=(), *, part=None, first_slot=0, labels=None, findings=None, **options
):
    """Take a build's step. Slots follow the order of `places`."""
    part = part or SuggestionsPart(**options)
    for slot, place in enumerate(places, first_slot):
        theirs = [review for review in reviews if review.place_id == place.id]
        given = [(labels or {}).get(review.id, 0) for review in theirs]
        part.add(
            slot,
            place,
            theirs,
            np.array(given, np.int8),
            (findings or {}).get(place.id, Findings()),
        )
    folder.mkdir(exist_ok=True)
    part.write(folder)
    return Attractions.load(folder)


def rows(*numbers):
    return np.array(numbers, np.int32)


def person(ratings=None, **fields):
    """`ratings` maps rows to 0-4."""
    ratings = ratings or {}
    return Person(rows=rows(*ratings), ratings=np.array(list(ratings.values()), np.int8), **fields)


def request(id=1, ratings=None, candidates=None, person=None, **body):
    preferences = [{"documentId": key, "rating": value} for key, value in (ratings or {}).items()]
    traveller = {"id": id, "preferences": preferences} | (person or {})
    listed = {} if candidates is None else {"candidates": candidates}
    return {"id": id, "body": {"person": traveller, **body}, **listed}


def write_lines(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")
    return path


def track_id(kind, number, city):
    return f"TRECCS-{KINDS.index(kind):04}{number:04}-{city}"


def track_world(people=12, seed=0):
    """Attractions in cities 1 and 2, and people who rate the first's and ask about the second's.

    Everyone loves sushi and hates banks. Odd people love museums and hate pubs.
    Even ones do the reverse.
    """
    rng = random.Random(seed)
    attractions = [
        {
            "id": track_id(kind, n, city),
            "context": city,
            "name": f"{kind} {city}x{n}",
            "categories": [kind],
        }
        for city in (1, 2)
        for kind in KINDS
        for n in range(5)
    ]
    requests = []
    for number in range(1, people + 1):
        odd = number % 2
        taste = {"sushi": 4, "bank": 0, "museum": 4 * odd, "pub": 4 - 4 * odd}
        ratings = {
            track_id(kind, n, 1): taste.get(kind, rng.randint(1, 2))
            for kind in KINDS
            for n in range(5)
        }
        candidates = [track_id(kind, 0, 2) for kind in KINDS]
        traits = {"gender": rng.choice(["Female", "male", None]), "age": rng.randint(18, 70)}
        requests.append(request(number, ratings, candidates, traits, location={"id": 2}))
    return attractions, requests
