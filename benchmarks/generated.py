"""Seeded, invented places, reviews and queries, with the skew of real ones.

Words, categories and reviews per place follow Zipf-like laws, places crowd into districts, and
what a review says agrees with its stars most of the time.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Place, Review

Bounds = tuple[float, float, float, float]  # south, west, north, east
MILAN: Bounds = (45.39, 9.04, 45.54, 9.28)
VOCABULARY_SIZE = 60_000
MEAN_SENTENCES = 5
REVIEWS_AT_ONCE = 5_000


def words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


FUNCTION_WORDS = words("""the and a i to was of it is for in we with my that they this but on you
had have so were at are there as be our very here if all out one just their me get when up""")
TOPICS = words("""food place service staff time menu order table pizza coffee chicken price lunch
dinner wine bar room cheese salad sauce burger beer breakfast bread pasta sushi fish steak soup
dessert cake tea garden terrace music view rice noodles tacos sandwich cocktail espresso brunch
gelato curry ramen risotto seafood bakery vegan parking haircut museum market books flowers
pharmacy bicycle gallery dumplings falafel pancakes oysters croissant tiramisu barbecue""")
CATEGORIES = words("""restaurant cafe bar fast_food clothes hairdresser supermarket bakery pharmacy
pub hotel bank ice_cream beauty convenience dentist books florist gym museum park cinema bicycle
butcher gallery theatre library laundry""")
CUISINES = words("pizza italian burger sushi chinese seafood indian mexican thai vegan ramen")
NAME_WORDS = words("""golden little old blue green corner royal happy urban central sunny red silver
olive harbour maple copper lantern anchor willow""")
STREET_KINDS = words("Street Road Avenue Lane Square")
PRAISE = words("""great good delicious friendly excellent amazing fresh lovely perfect wonderful
really_nice not_bad""")
BLAME = words("""bad rude terrible slow cold bland awful dirty disappointing overpriced not_good
never_fresh""")
HOURS = (
    "Mo-Sa 09:00-19:00",
    "Mo-Su 11:00-23:00",
    "Tu-Su 12:00-15:00,18:30-23:00",
    "Mo-Fr 07:00-18:00; Sa 08:00-13:00",
    "Mo-Th 17:00-01:00; Fr-Sa 17:00-03:00",
    "24/7",
    None,
    None,
)


@cache
def vocabulary() -> list[str]:
    """Commonest first: function words, topics, then a long tail of invented words."""
    syllables = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
    invented = ["".join(parts) for parts in product(syllables, repeat=3)]
    chosen = np.random.default_rng(0).choice(len(invented), VOCABULARY_SIZE, replace=False)
    return [*FUNCTION_WORDS, *TOPICS, *(invented[each] for each in chosen)]


def zipf(rng: np.random.Generator, among: Sequence[str], count: int, skew: float = 1) -> list[str]:
    weights = 1 / (np.arange(len(among)) + 2.7) ** skew
    return [among[i] for i in rng.choice(len(among), count, p=weights / weights.sum()).tolist()]


def generate_positions(
    rng: np.random.Generator, count: int, bounds: Bounds, along: NDArray[np.float64] | None
) -> NDArray[np.float64]:
    if along is not None:
        jitter = rng.normal(0, 12 / METRES_PER_DEGREE, (count, 2))
        return np.asarray(along[rng.integers(len(along), size=count)] + jitter)
    low, high = np.array(bounds[:2]), np.array(bounds[2:])
    districts = rng.uniform(low, high, (40, 2))[rng.integers(40, size=count)]
    crowded = rng.normal(districts, (high - low) / 30)
    fits = ((low <= crowded) & (crowded <= high)).all(axis=1) & (rng.random(count) < 0.6)
    return np.where(fits[:, None], crowded, rng.uniform(low, high, (count, 2)))


def generate_places(
    count: int, *, bounds: Bounds = MILAN, along: NDArray[np.float64] | None = None, seed: int = 0
) -> list[Place]:
    """Places within `bounds`, or else beside the (lat, lon) rows of `along`, such as junctions."""
    rng = np.random.default_rng([seed, 1])
    positions = generate_positions(rng, count, bounds, along).round(6).tolist()
    tail = vocabulary()[-VOCABULARY_SIZE:]
    kinds, cuisines = zipf(rng, CATEGORIES, count), zipf(rng, CUISINES, count)
    firsts, owners = zipf(rng, NAME_WORDS, count), zipf(rng, tail, count, 0.7)
    lasts = zipf(rng, TOPICS[8:], count)
    streets = zipf(rng, tail[5_000:9_000], count, 0.5)
    dice = rng.integers(1 << 30, size=(count, 6)).tolist()
    places = []
    for row, (lat, lon) in enumerate(positions):
        shape, number, hours, price, rating, raters = dice[row]
        kind, street = kinds[row], streets[row]
        name = (
            f"{owners[row]} {kind}",
            f"{firsts[row]} {owners[row]}",
            f"{owners[row]} {lasts[row]}",
            f"{firsts[row]} {lasts[row]} {owners[row]}",
        )[shape % 4]
        places.append(
            Place(
                id=f"place-{row}",
                name=name.title(),
                lat=lat,
                lon=lon,
                address=f"{1 + number % 200} {street.title()} {STREET_KINDS[ord(street[0]) % 5]}",
                categories=(kind, cuisines[row])
                if kind in ("restaurant", "fast food")
                else (kind,),
                rating=(25 + rating % 26) / 10,
                rating_count=1 + raters % 300,
                price=1 + price % 4,
                opening_hours=HOURS[hours % len(HOURS)],
            )
        )
    return places


def generate_reviews(places: Sequence[Place], count: int, *, seed: int = 0) -> Iterator[Review]:
    """Reviews of about 50 words, in no order. The busiest place has about one in a hundred."""
    rng = np.random.default_rng([seed, 2])
    popularity = rng.permutation(1 / np.arange(1, len(places) + 1) ** 0.7)
    reviewed = rng.choice(len(places), count, p=popularity / popularity.sum())
    for first in range(0, count, REVIEWS_AT_ONCE):
        batch = [places[row] for row in reviewed[first : first + REVIEWS_AT_ONCE].tolist()]
        usual = np.array([place.rating or 3.7 for place in batch])
        stars = np.clip(np.rint(rng.normal(usual, 1.2)), 1, 5)
        reviewers = rng.integers(1 + count // 4, size=len(batch)).tolist()
        days = np.datetime64("2018-01-01") + rng.integers(3_000, size=len(batch))
        rows = zip(batch, _texts(rng, stars), stars.tolist(), reviewers, days, strict=True)
        for number, (place, text, star, reviewer, day) in enumerate(rows, first):
            yield Review(
                id=f"review-{number}",
                place_id=place.id,
                text=text,
                stars=star,
                reviewer=f"{reviewer:016x}",
                date=str(day),
            )


def _texts(rng: np.random.Generator, stars: NDArray[np.float64]) -> Iterator[str]:
    counts = rng.geometric(1 / MEAN_SENTENCES, len(stars))
    total = int(counts.sum())
    lengths = rng.integers(3, 15, total)
    filler = iter(zipf(rng, vocabulary(), int(lengths.sum()), 1.2))
    judges = (rng.random(total) < 0.5).tolist()
    pleased = (rng.random(total) < np.repeat(stars - 0.6, counts) / 4.8).tolist()
    topics, praise, blame = (zipf(rng, among, total) for among in (TOPICS, PRAISE, BLAME))

    def sentence(row: int, length: int) -> str:
        rest = " ".join(islice(filler, length))
        if judges[row]:
            return f"The {topics[row]} was {(praise if pleased[row] else blame)[row]}, {rest}."
        return f"{rest.capitalize()}."

    sentences = (sentence(row, length) for row, length in enumerate(lengths.tolist()))
    return (" ".join(islice(sentences, count)) for count in counts.tolist())


def generate_queries(count: int, *, terms: int, seed: int = 0) -> list[str]:
    """What visitors ask for: kinds of place, dishes, and now and then a word from a name."""
    rng = np.random.default_rng([seed, 3, terms])
    kinds = [each for each in CATEGORIES + CUISINES if " " not in each]
    wanted = [word for pair in zip(kinds, TOPICS[8:], strict=False) for word in pair]
    wanted += NAME_WORDS + vocabulary()[-VOCABULARY_SIZE:][:200]
    drawn = (list(dict.fromkeys(zipf(rng, wanted, 8 * terms))) for _ in range(count))
    return [" ".join(each[:terms]) for each in drawn]
