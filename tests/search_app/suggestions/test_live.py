from dataclasses import replace

import pytest

from indexer import delete_from_index, update_index
from indexer.errors import InputError
from indexer.trec.attractions import prepare_attractions
from search_app import Worthwalk
from search_app.suggestions import live
from search_app.suggestions.batch import batch_run
from search_app.suggestions.requests import SuggestRequest
from search_app.web.app import create_app
from tests.support.commands import run_worthwalk
from tests.support.streets import at, grid_town, write_osm
from tests.support.suggestions import request, track_world, write_lines
from tests.support.worlds import index_world, place, reviews_of

START = at(0, 0)._asdict()


def on_corner(id, name, kind, east_m, north_m, **fields):
    return place(id, name, categories=(kind,), **at(east_m, north_m)._asdict(), **fields)


PLACES = [
    on_corner("sushi1", "Maki", "sushi", 100, 0, other_ids=("old-maki",)),
    on_corner("sushi2", "Nori", "sushi", 400, 400, opening_hours="Mo-Su 18:00-23:00"),
    on_corner("museum", "Ship Hall", "museum", 200, 200, opening_hours="Mo-Su 09:00-17:00"),
    on_corner("pub", "Anchor", "pub", 300, 200),
    on_corner("loved", "Alder", "cafe", 300, 0),
    on_corner("hated", "Birch", "cafe", 0, 300),
    on_corner("dentist", "Smile", "dentist", 0, 100, rating=5.0, rating_count=20),
    on_corner("poor", "Grease", "diner", 100, 100, rating=2.5),
    on_corner("shut", "Gone", "zoo", 200, 100, closed=True),
    *(on_corner(f"chain{n}", "Burger Barn", "burger", 100 * n, 500) for n in range(5)),
]
REVIEWS = reviews_of(
    "loved", "Wonderful oat bannocks.", "I loved it, great.", "Excellent and friendly."
)
REVIEWS += reviews_of("hated", "Awful and rude.", "Terrible, dirty place.")


@pytest.fixture(scope="module")
def worthwalk(module_settings, tmp_path_factory):
    streets = write_osm(tmp_path_factory.mktemp("town") / "town.osm", grid_town())
    index_world(module_settings, PLACES, REVIEWS, streets)
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def suggested(worthwalk, **options):
    answer = worthwalk.suggest(**START | {"limit": 50} | options)
    return {feature["id"]: feature["properties"] for feature in answer["features"]}


def test_an_interest_that_nothing_meets_gets_a_note(worthwalk):
    notes = worthwalk.suggest(**START, tags=["sushi", "swimming"])["notes"]
    assert notes == ['Nothing on offer matches your interest in "swimming".']


def test_a_like_brings_its_kind_first_with_a_route_and_a_reason(worthwalk):
    found = suggested(worthwalk, like=["sushi1"], dislike=["pub"])
    first = next(iter(found.values()))
    assert (first["id"], first["reason"]) == ("sushi2", "Because you liked Maki: sushi")
    assert first["distance_m"] == pytest.approx(800, abs=5)
    assert first["route"]["type"] == "LineString"
    assert {each.id for each in PLACES} - found.keys() == {
        "sushi1",
        "pub",
        "poor",
        "shut",
        "dentist",
    }


def test_with_no_ratings_sentiment_and_the_trip_decide_and_errands_must_be_asked_for(worthwalk):
    found = suggested(worthwalk)
    order = list(found)
    assert order.index("loved") < order.index("hated")
    assert "dentist" not in order
    assert found["loved"]["reason"] == "Its reviews speak well of it"
    assert (
        suggested(worthwalk, category="dentist")["dentist"]["reason"] == "5.0 stars from 20 ratings"
    )
    assert found["museum"]["reason"] == "A kind of place that visitors seek out"
    night = suggested(worthwalk, duration="Night_Out", group="friends", limit=3)
    assert night["pub"]["reason"] == "Suits a night out: drinks"


def test_a_tag_finds_what_only_reviews_mention(worthwalk):
    found = suggested(worthwalk, tags="bannocks", limit=1)
    assert found["loved"]["reason"] == "Its good reviews mention bannocks"


def test_each_interest_gets_its_turn(settings):
    places = [on_corner(f"art{n}", f"Art Room {n}0", "art shop", 10 * n, 0) for n in range(6)]
    index_world(settings, [*places, on_corner("luigi", "Luigi", "italian", 0, 900)])
    with Worthwalk(settings) as worthwalk:
        found = suggested(worthwalk, tags=["art", "Italian food"], limit=3)
    assert found["luigi"]["reason"] == "Matches your interest in Italian food"


def test_a_night_out_needs_places_that_are_open_then(settings):
    hours = {"late": "Mo-Su 00:00-24:00", "lunch": "Mo-Su 11:00-11:01", "unsure": None}
    places = [on_corner(id, id, "pub", 100, 0, opening_hours=hours[id]) for id in hours]
    index_world(settings, [*places, on_corner("mall", "Arcades", "mall", 0, 100)])
    with Worthwalk(settings) as worthwalk:
        assert suggested(worthwalk).keys() == {*hours, "mall"}
        assert suggested(worthwalk, duration="night out").keys() == {"late", "unsure"}


def test_five_suggestions_are_not_five_of_one_chain(worthwalk):
    found = suggested(worthwalk, like=["chain0"], limit=5)
    assert [each for each in found if each.startswith("chain")] == ["chain1"]


def test_an_interest_is_read_whole_and_a_liked_chain_is_no_news(settings):
    kinds = {"Spin": "music shop", "Oaks Assisted Living": "hotel", "Cellar": "concert hall"}
    places = [on_corner(name, name, kind, 100, 0) for name, kind in kinds.items()]
    places += [on_corner(f"maki{n}", "Maki", "sushi", 0, 400 * n) for n in (1, 2)]
    index_world(settings, [*places, on_corner("nori", "Nori", "sushi", 0, 900)])
    with Worthwalk(settings) as worthwalk:
        found = suggested(worthwalk, tags="live music")
        assert next(iter(found)) == "Cellar"
        assert [id for id, each in found.items() if "live music" in each["reason"]] == ["Cellar"]
        found = suggested(worthwalk, like="maki1", limit=2)
        assert [(id, each["reason"]) for id, each in found.items()] == [
            ("nori", "Because you liked Maki: sushi"),
            ("maki2", "Because you liked the other Maki: sushi"),
        ]


def test_reach_is_by_street(worthwalk):
    assert suggested(worthwalk, radius_m=350).keys() == {"sushi1", "loved", "hated"}
    assert (
        suggested(worthwalk, radius_m=20) == {} == suggested(worthwalk, radius_m=20, open_now=True)
    )


def test_only_open_places_or_one_category_if_asked(worthwalk):
    assert list(suggested(worthwalk, open_at="2030-05-17T19:30")) == ["sushi2"]
    assert worthwalk.suggest(**START, open_at="2030-05-17T10:30", limit=1)["total"] == 1
    assert list(suggested(worthwalk, category="cafe")) == ["loved", "hated"]


def test_unknown_ids_are_named_and_earlier_ids_are_known(worthwalk):
    answer = worthwalk.suggest(
        **START, like=["nowhere", "old-maki"], dislike=["nor this"], limit=50
    )
    assert answer["unknown_ids"] == ["nowhere", "nor this"]
    assert answer["features"] == worthwalk.suggest(**START, like="sushi1", limit=50)["features"]


def test_the_papers_live_models_answer_too(worthwalk):
    assert list(suggested(worthwalk, like=["sushi1"], model="irkm2", limit=1)) == ["sushi2"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"like": ["pub"], "dislike": ["pub"]}, "pub is in both"),
        ({"seasons": "summer"}, "did you mean season"),
        ({"season": "monsoon"}, "parameter season"),
        ({"like": ["x"] * 501}, "parameter like"),
        ({"model": "smo"}, "too few ratings"),
    ],
)
def test_mistakes_are_named(worthwalk, options, complaint):
    with pytest.raises(InputError, match=complaint):
        worthwalk.suggest(**START, **options)


def test_http_and_the_command_give_the_same_and_nothing_is_stored(worthwalk, module_settings):
    def files():
        return {path: path.stat().st_mtime_ns for path in module_settings.home.rglob("*.*")}

    expected, before = list(suggested(worthwalk, like=["sushi1", "pub"], limit=3)), files()
    body = START | {"like": ["sushi1", "pub"], "limit": 3}
    answer = create_app(worthwalk).test_client().post("/api/suggest", json=body).json
    assert [feature["id"] for feature in answer["features"]] == expected
    assert files() == before
    where = "--lat", START["lat"], "--lon", START["lon"]
    done = run_worthwalk(
        module_settings, "suggest", "--like", "sushi1", "pub", "x", *where, "--limit", 3
    )
    assert [
        line.rpartition("id ")[2] for line in done.stdout.splitlines() if "· id " in line
    ] == expected
    assert "no place has the id: x" in done.stderr


def test_suggestions_follow_updates_and_deletes(settings):
    index_world(settings, PLACES[:4])
    with Worthwalk(settings) as worthwalk:
        earlier = worthwalk.snapshot()
        live.warm_up(earlier)
        ramen = [
            on_corner(f"ramen{n}", name, "ramen", 50, 50 * n) for n, name in enumerate(["Ao", "Ki"])
        ]
        update_index(settings, places=[*ramen, replace(PLACES[3], closed=True)])
        delete_from_index(settings, places=["museum"])
        worthwalk.refresh()
        found = suggested(worthwalk, like=["ramen0"])
        assert list(found) == ["ramen1", "sushi1", "sushi2"]
        assert found["ramen1"]["reason"] == "Because you liked Ao: ramen"
        behind = live.suggest(earlier, SuggestRequest(**START, limit=2))
        assert [feature["id"] for feature in behind["features"]] == ["sushi1", "sushi2"]


def test_the_live_track_answers_as_a_batch_run_does(settings, tmp_path):
    attractions, requests = track_world()
    listed = write_lines(tmp_path / "attractions.jsonl", attractions)
    profiles = write_lines(
        tmp_path / "requests.jsonl", [*requests, request(99, location={"id": 2})]
    )
    # Two cities so close that only their ids tell their places apart.
    (tmp_path / "contexts.csv").write_text("1,East,MN,44.95,-93.1\n2,West,MN,44.98,-93.2\n")
    prepare_attractions(
        tmp_path / "all.jsonl", attractions=listed, contexts=tmp_path / "contexts.csv"
    )
    index_world(settings, [tmp_path / "all.jsonl"], profiles=profiles)
    with Worthwalk(settings) as worthwalk:
        client = create_app(worthwalk).test_client()
        batch = batch_run(profiles, listed)
        assert client.post("/api/trec", json=requests[0]).json == {"suggestions": batch[1]}
        assert set(worthwalk.trec(requests[0] | {"model": "end"})["suggestions"][:2]) == {
            *batch[1][:2]
        }
        in_city = worthwalk.trec(request(99, location={"id": 2}))["suggestions"]
        assert sorted(in_city) == sorted(batch[99])
        nearby = worthwalk.trec(request(99, location={"lat": 44.98, "lng": -93.2}))["suggestions"]
        assert len(nearby) == 50
        refused = client.post("/api/trec", json={"body": {"season": 3}})
        assert (refused.status_code, "body.season" in refused.json["error"]) == (400, True)
