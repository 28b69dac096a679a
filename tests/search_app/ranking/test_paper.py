"""The engine's scores against a plain reading of the paper's formula."""

import math
import random
from collections import Counter

import pytest

from indexer.records import Place
from tests.support.searching import facts, opened
from tests.support.streets import at, grid_town, write_osm
from tests.support.worlds import reviews_of

# Words that no stemmer changes, so that splitting at spaces gives the terms.
WORDS = ["fig", "oak", "elm", "rum", "jam", "tea", "cod", "ham", "pub", "inn", "map", "gem"]
BLOCK_M, SIZE = 430, 10


def stored_length(length):
    """Lucene keeps lengths up to 23, and four significant bits of what lies beyond."""
    beyond = max(length - 24, 0)
    shift = max(beyond.bit_length() - 4, 0)
    return min(length, 24) + (beyond >> shift << shift)


def random_world(rng):
    def text(least, most):
        return " ".join(rng.choices(WORDS, range(1, len(WORDS) + 1), k=rng.randint(least, most)))

    places, reviews, blocks = [], [], {}
    for number in range(70):
        column, row = rng.randrange(SIZE), rng.randrange(SIZE)
        place = Place(
            id=f"p{number:02}",
            name=text(1, 3) if number % 7 else "oak",
            address=text(0, 2) if number % 7 else "",
            categories=tuple(text(0, 1).split()) if number % 7 else (),
            **at(column * BLOCK_M, row * BLOCK_M)._asdict(),
        )
        places.append(place)
        blocks[place.id] = column + row
        texts = [text(1, 40) for _ in range(rng.randrange(4) if number % 7 else 0)]
        reviews += reviews_of(place.id, *texts, stars=rng.choice([1, 5]))
    return places, reviews, blocks


def expected_scores(query, places, reviews, blocks):
    terms = list(dict.fromkeys(query.split()))
    fields, liking = {}, {}
    for place in places:
        own = [review for review in reviews if review.place_id == place.id]
        said = " ".join([*place.categories, *(review.text for review in own)])
        fields[place.id] = place.name.split(), place.address.split(), said.split()
        liking[place.id] = {5: 1, 1: 0.5}[own[0].stars] if own else 0.75
    texts = {id: Counter(word for part in parts for word in part) for id, parts in fields.items()}
    idf = {
        t: 1 + math.log(len(places) / (sum(t in each for each in texts.values()) + 1))
        for t in terms
    }
    query_norm = 1 / math.sqrt(sum(each**2 for each in idf.values()))
    scores = {}
    for id, (name, address, said) in fields.items():
        matched, metres = [t for t in terms if t in texts[id]], blocks[id] * BLOCK_M
        if not matched or metres > 5000:
            continue
        total = sum(
            math.sqrt(texts[id][t])
            * idf[t] ** 2
            / math.sqrt(stored_length(texts[id].total()))
            * (1 + (t in name) + (t in address))
            * (3 if t in name else 2 if t in said else 1)
            for t in matched
        )
        w_length = min(len(matched), 3)
        w_dist = 3 if metres <= 1000 else 2 if metres <= 2000 else 1
        coord = len(matched) / len(terms)
        scores[id] = query_norm * coord * w_length * w_length * liking[id] * w_dist * total
    return scores


@pytest.fixture(
    scope="module", params=[(1, 1), (2, 3), (3, 3)], ids="seed {0[0]}, {0[1]} shards".format
)
def world(request, module_settings, tmp_path_factory):
    seed, shards = request.param
    made = random_world(random.Random(seed))
    streets = write_osm(
        tmp_path_factory.mktemp("town") / "town.osm", grid_town(SIZE, block_m=BLOCK_M)
    )
    with opened(module_settings, *made[:2], streets, shards=shards) as worthwalk:
        yield worthwalk, made


def ask(worthwalk, query, **options):
    options = {"ranker": "paper", "limit": 100, "radius_m": 20_000} | options
    return facts(worthwalk.search(query, **at(0, 0)._asdict(), **options))


def test_scores_equal_the_formula(world):
    worthwalk, made = world
    rng = random.Random(0)
    for _ in range(15):
        query = " ".join(rng.choices([*WORDS, "zzz"], k=rng.randint(1, 6)))
        scores = {place["id"]: place["score"] for place in ask(worthwalk, query)}
        assert scores == pytest.approx(expected_scores(query, *made), rel=1e-4), query


def test_equal_scores_go_to_the_nearer_place_and_then_by_id(world):
    order = [(-each["score"], each["distance_m"], each["id"]) for each in ask(world[0], "oak")]
    assert order == sorted(order)
    assert len({score for score, *_ in order}) < len({each[:2] for each in order})


@pytest.mark.parametrize("ranker", ["paper", "tuned", "distance"])
@pytest.mark.parametrize("query", ["", "oak", "fig rum the gem zzz"])
def test_the_factors_multiply_out_to_the_score(world, ranker, query):
    places = ask(world[0], query, ranker=ranker, explain=True, limit=20)
    assert places
    for place in places:
        factors = {each["name"]: each["value"] for each in place["explain"]["factors"]}
        assert math.prod(factors.values()) == pytest.approx(place["score"], rel=1e-4)
        if terms := place["explain"]["terms"]:
            products = [math.prod(each["value"] for each in term["factors"]) for term in terms]
            assert sum(products) == pytest.approx(factors["text"], rel=1e-4)


def test_an_explanation_names_every_factor_of_the_paper(world):
    why = ask(world[0], "oak", explain=True)[0]["explain"]
    names = {each["name"] for each in why["factors"] + why["terms"][0]["factors"]}
    assert names == {
        *("text", "query_norm", "coord", "tf", "idf_squared", "norm"),
        *("w_length", "w_sentiment", "w_dist", "w_pop", "w_field"),
    }


def test_the_distance_ranker_lists_the_matches_nearest_first(world):
    worthwalk, (places, reviews, blocks) = world
    listed = ask(worthwalk, "fig", ranker="distance", radius_m=5_000)
    assert {each["id"] for each in listed} == set(expected_scores("fig", places, reviews, blocks))
    metres = [each["distance_m"] for each in listed]
    assert metres == sorted(metres)
    assert metres == pytest.approx([blocks[each["id"]] * BLOCK_M for each in listed], abs=3)


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar", "yen"])
def test_every_routing_algorithm_gives_the_same_ranking(world, algorithm):
    assert ask(world[0], "fig jam", algorithm=algorithm) == ask(world[0], "fig jam")


def test_the_template_scores_as_the_ranker_does_but_for_query_norm(world, client):
    worthwalk, words = world[0], ["fig", "oak", "gem", "ham"]
    places = ask(worthwalk, " ".join(words), explain=True)
    query_norm = places[0]["explain"]["factors"][1]["value"]
    distances = {each["id"]: each["distance_m"] for each in places}
    hits = client.search_template(
        index=worthwalk.settings.name,
        id="worthwalk-search",
        params={"words": words, "distances": distances, "size": 100},
        search_type="dfs_query_then_fetch",
    )["hits"]["hits"]
    assert {hit["_id"]: hit["_score"] * query_norm for hit in hits} == pytest.approx(
        {each["id"]: each["score"] for each in places}, rel=1e-4
    )
