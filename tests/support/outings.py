"""A town with every sort of stop, under every sort of opening hours."""

import random
from dataclasses import replace

from tests.support.streets import at
from tests.support.worlds import place

HOURS = [
    None,
    "24/7",
    "Mo-Su 09:00-17:00; PH off",
    "Tu-Su 11:00-14:00,17:30-23:00",
    "Mo-Fr 08:00-12:10,15:00-18:00; Sa 08:00-13:00",
    "Mo-Su 18:00-03:00",
    "Apr-Oct 10:00-19:00",
]
KINDS = ["museum", "place of worship", "park", "restaurant", "cafe", "pub", "attraction"]
AWKWARD_NAME = "Tom & <Jerry>; a,b\r\nEND:VEVENT"


def spot(id, kind, east_m, north_m, name=None, **fields):
    return place(id, name, categories=(kind,), **at(east_m, north_m)._asdict(), **fields)


def town_places():
    rng = random.Random(0)
    many = [
        spot(
            f"{kind[:4]}{number}", kind, rng.uniform(0, 500), rng.uniform(0, 500),
            opening_hours=hours, wikidata=f"Q{number + 1}",
        )
        for kind in KINDS
        for number, hours in enumerate(HOURS)
    ]  # fmt: skip
    return [
        *many,
        spot("terrace", "restaurant", 400, 0, features=("outdoor_seating",), opening_hours="24/7"),
        spot("gelato", "ice cream", 0, 400, opening_hours="Mo-Su 10:00-20:00"),
        spot("awkward", "museum", 300, 300, AWKWARD_NAME, other_ids=("formerly",)),
        spot("early", "cinema", 0, 100, opening_hours="Mo-Su 10:00-11:20"),
        spot("rival", "cinema", 500, 500, opening_hours="Mo-Su 10:00-11:20"),
        spot("resting", "museum", 10, 0, temporary_closure="temporarily closed"),
        spot("ending", "museum", 20, 0, opening_hours="24/7", closing_date="2030-01-01"),
        spot("dentist", "dentist", 0, 10, rating=5.0, rating_count=900),
        spot("zoom", "shoes", 0, 20),
        spot("nameless", "park", 0, 30, unnamed=True),
        spot("swings", "playground", 250, 210, unnamed=True),
        replace(spot("bistro", "bar", 100, 100), categories=("bar", "restaurant")),
    ]
