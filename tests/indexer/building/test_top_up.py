"""A top-up must store what a full build with the same sentiment model does."""

import random
from dataclasses import replace

import numpy as np
import pytest
from elasticsearch import AuthorizationException

import indexer
from indexer.building import top_up
from indexer.generations import cloning, live_generation, origins
from indexer.generations.inventory import take_inventory
from indexer.generations.stored import StoredCatalog
from indexer.records import Review
from indexer.suggestions.store import Attractions
from search_app import Worthwalk
from tests.support.meaning import with_model
from tests.support.stored_bytes import holding
from tests.support.worlds import CENTRE, index_world, place, stored_world

TOPICS = ("pizza", "staff", "coffee", "terrace", "price", "soup")
VERDICTS = ("delicious", "rude", "cheap", "not clean", "lovely", "cold", "quiet")
PLACES = [
    place(f"p{n}", north_m=70 * n, categories=(("cafe", "restaurant", "bar")[n % 3],))
    for n in range(12)
]


def reviews_from(rng, count, prefix):
    return [
        Review(
            id=f"{prefix}-{number}",
            place_id=rng.choice(PLACES).id,
            text=f"The {rng.choice(TOPICS)} was {rng.choice(VERDICTS)}. Ask {prefix}ish people.",
            stars=rng.choice([None, 1, 2, 4, 5]),
            reviewer=f"person-{rng.randrange(150)}",
            date=f"2026-0{rng.randint(1, 9)}-15",
        )
        for number in range(count)
    ]


NAMED = Review(id="named", place_id="p1", text="Zorblatt was rude. Zorblatt!", stars=1)
REVIEWS = [NAMED, *reviews_from(random.Random(0), 200, "old")]
NEWS = reviews_from(random.Random(1), 3, "new")
APPROXIMATE = ("suggestions", "digests")  # the bundles that a top-up makes otherwise


@pytest.fixture(autouse=True)
def small_data_sets_are_topped_up(monkeypatch):
    monkeypatch.setattr(top_up, "LEAST_REVIEWS", 0)


def contents(client, settings):
    live = live_generation(client, settings)
    stored = StoredCatalog(client, settings.name, live)
    reviews = stored.review_documents_of([each.id for each in PLACES])
    attractions = Attractions.load(live.folder("suggestions"))
    rows = attractions.row_of_slot
    with Worthwalk(settings) as worthwalk:
        found = [
            worthwalk.search(text, lat=CENTRE.lat, lon=CENTRE.lon, ranker=ranker)["features"]
            for text in ("pizza", "cheap coffee", "inn")
            for ranker in ("tuned", "paper")
        ]
    return {
        "places": stored.place_documents(),
        "reviews": [sorted(some, key=lambda each: each["id"]) for some in reviews],
        "files": {k: v.fingerprint for k, v in live.bundles.items() if k not in APPROXIMATE},
        "traits": [sorted(attractions.traits.of_row(row)) for row in rows],
        "poorly rated": np.asarray(attractions.facts["poorly_rated"])[rows].tolist(),
        "scores": [[(e["id"], e["properties"]["score"]) for e in some] for some in found],
        "counts": (live.place_count, live.review_count, live.time_zones, live.centre),
    }


@pytest.mark.parametrize("seed", range(2))
def test_nights_of_top_ups_agree_with_a_full_build(client, settings, tmp_path, seed):
    rng, places, reviews = random.Random(seed), list(PLACES), list(REVIEWS)
    settings = with_model(settings) if seed else settings
    index_world(settings, places, reviews, shards=1 + seed)
    model = tmp_path / "model.json"
    model.write_bytes(
        live_generation(client, settings).file("models", "sentiment.json").read_bytes()
    )
    for night in ("monday", "tuesday"):
        news, row = reviews_from(rng, rng.randint(1, 8), night), rng.randrange(len(places))
        places[row] = replace(places[row], name=f"{night} Inn", rating=rng.choice([2.0, 4.5]))
        reviews += news
        rng.shuffle(reviews)
        summary = index_world(settings, places, reviews, shards=1 + seed)
        assert summary.topped_up == len({places[row].id, *(each.place_id for each in news)})
    topped_up = contents(client, settings)
    assert all(topped_up["scores"])

    full = index_world(settings, places, reviews, shards=1 + seed, sentiment_model=model)
    assert full.topped_up is None
    assert contents(client, settings) == topped_up
    assert summary.positive_places == full.positive_places > 0


def test_whatever_a_top_up_cannot_do_makes_a_full_build(client, settings, tmp_path, monkeypatch):
    places, reviews, options = list(PLACES), list(REVIEWS), {}

    def is_full():
        return index_world(settings, places, reviews, **options).topped_up is None

    index_world(settings, places, reviews)
    reviews[0] = replace(NAMED, text="Somebody was rude")
    assert is_full()
    reviews.pop()
    assert is_full()
    places[0] = replace(places[0], lat=places[0].lat + 1e-5)
    assert is_full()
    places[1] = replace(places[1], extra=(("owner", "town"),))
    assert is_full()
    options["synonyms"] = tmp_path / "words.txt"
    options["synonyms"].write_text("cafe: kaffeehaus")
    assert is_full()
    client.delete(index=f"{settings.name}.reviews", id="named", refresh=True)
    assert is_full()
    monkeypatch.setattr(origins, "code_digest", lambda: "that of another release")
    assert is_full()
    assert not is_full()
    options["full"] = True
    assert is_full()


def test_the_models_are_learnt_again_before_a_tenth_is_new_to_them(settings):
    news = reviews_from(random.Random(2), 24, "new")
    index_world(settings, PLACES, REVIEWS)
    assert index_world(settings, PLACES, REVIEWS + news[:12]).topped_up
    assert index_world(settings, PLACES, REVIEWS + news).topped_up is None


def test_a_top_up_can_be_rolled_back_and_keeps_no_deleted_word(client, settings):
    index_world(settings, PLACES, REVIEWS)
    before = stored_world(client, settings)
    assert index_world(settings, PLACES, REVIEWS + NEWS).topped_up
    indexer.rollback_index(settings)
    assert stored_world(client, settings) == before
    assert index_world(settings, PLACES, REVIEWS + NEWS).topped_up

    indexer.delete_from_index(settings, reviews=["named"])
    assert holding(client, settings, "zorblatt") == []
    assert index_world(settings, PLACES, REVIEWS + NEWS).topped_up is None
    assert index_world(settings, PLACES, REVIEWS + NEWS).topped_up == 0
    assert holding(client, settings, "zorblatt") == []


def test_an_update_before_the_clone_is_not_lost(client, settings, monkeypatch):
    index_world(settings, PLACES, REVIEWS)
    begin = top_up.TopUp.begin

    def update_first(*arguments):
        indexer.update_index(settings, reviews=NEWS)
        return begin(*arguments)

    monkeypatch.setattr(top_up.TopUp, "begin", update_first)
    assert index_world(settings, PLACES, REVIEWS).topped_up is None
    assert len(stored_world(client, settings)[1]) == len(REVIEWS + NEWS)


def test_a_build_killed_while_cloning_does_not_stop_a_take_down(client, settings, monkeypatch):
    index_world(settings, PLACES, REVIEWS)

    def killed_before_unblocking(client, name, manifest):
        if manifest.is_blocked:
            raise KeyboardInterrupt
        return manifest

    monkeypatch.setattr(cloning, "unblocked", killed_before_unblocking)
    with pytest.raises(KeyboardInterrupt):
        index_world(settings, PLACES, REVIEWS + NEWS)
    indexer.delete_from_index(settings, reviews=["named"])
    assert holding(client, settings, "zorblatt") == []
    assert not live_generation(client, settings).is_blocked


def test_an_engine_that_will_not_clone_gets_a_full_build(client, settings, monkeypatch):
    first, clone = index_world(settings, PLACES, REVIEWS), type(client.indices).clone

    def only_places(indices, *, index, **options):
        if index.endswith("reviews"):
            raise AuthorizationException("no", client.info().meta, {})
        return clone(indices, index=index, **options)

    monkeypatch.setattr(type(client.indices), "clone", only_places)
    second = index_world(settings, PLACES, REVIEWS + NEWS)
    assert (second.topped_up, second.reviews) == (None, len(REVIEWS + NEWS))
    assert not client.indices.get_settings(index=f"{settings.name}.*", name="*.blocks.*").body
    assert set(take_inventory(client, settings.name).whole) == {first.generation, second.generation}
