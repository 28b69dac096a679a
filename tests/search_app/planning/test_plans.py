import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise
from xml.etree import ElementTree

import pytest
from icalendar import Calendar

from indexer.errors import InputError, NotFoundError
from indexer.hours.open_times import is_open
from search_app.web.app import create_app
from tests.support.commands import run_worthwalk
from tests.support.outings import spot, town_places
from tests.support.searching import facts, ids, opened
from tests.support.streets import at, grid_town, way, write_osm

START = at(250, 200)._asdict()
FRIDAY = START | {"start": "2030-05-17T10:00"}
NEVER_OFFERED = {"resting", "ending", "dentist", "zoom", "nameless", "early", "rival"}
MINUTE = timedelta(minutes=1)


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    streets = write_osm(tmp_path_factory.mktemp("town") / "town.osm", grid_town())
    with opened(module_settings, town_places(), streets=streets) as worthwalk:
        yield worthwalk


def moment(text):
    return datetime.fromisoformat(text).astimezone(UTC)


def random_request(seed):
    rng = random.Random(seed)
    # A weekday, a Sunday, Christmas, and the nights on which the clocks change.
    day = rng.choice(["2030-05-17", "2030-01-13", "2030-12-25", "2030-03-30", "2030-10-26"])
    request = at(rng.uniform(0, 500), rng.uniform(0, 500))._asdict() | {
        "start": f"{day}T{rng.randrange(6, 24):02}:{rng.randrange(60):02}",
        "minutes": rng.choice([30, 90, 240, 480, 960]),
        "mode": rng.choice(["walk", "walk", "bike", "drive"]),
        "refuse": [f"{kind}{rng.randrange(7)}" for kind in ("muse", "rest", "park")],
        "limit": rng.choice([3, 20, 20]),
    }
    if rng.random() < 0.5:
        request["to_lat"], request["to_lon"] = at(rng.uniform(0, 500), rng.uniform(0, 500))
    return request | rng.choice([{}, {"must": "attr1"}, {"wishes": "a park, then ice cream"}])


@pytest.mark.parametrize("seed", range(40))
def test_every_plan_keeps_to_the_router_the_hours_and_the_budget(town, seed):
    request = random_request(seed)
    plan = town.plan(**request)
    lat, lon, free_from = request["lat"], request["lon"], moment(plan["start"])

    def check_leg(leg, arrive, **to):
        [route] = facts(town.route(from_lat=lat, from_lon=lon, mode=request["mode"], **to))
        assert leg["duration_s"] == pytest.approx(route["duration_s"], abs=0.6)
        assert free_from <= moment(leg["depart"])
        assert (arrive - moment(leg["depart"])).total_seconds() >= route["duration_s"] - 0.1

    for feature in plan["features"]:
        stop = feature["properties"]
        arrive, leave = moment(stop["arrive"]), moment(stop["leave"])
        check_leg(stop["leg"], arrive, to_place=stop["id"])
        stay = [arrive + each * MINUTE for each in range((leave - arrive) // MINUTE)]
        states = {is_open(stop["opening_hours"], "Europe/Berlin", each) for each in stay}
        assert states == {True if stop["hours_known"] else None}
        assert stop["reason"]
        (lon, lat), free_from = feature["geometry"]["coordinates"], leave
    end = {"to_lat": request.get("to_lat", request["lat"])}
    check_leg(
        plan["last_leg"], moment(plan["end"]), **end, to_lon=request.get("to_lon", request["lon"])
    )
    assert plan["start"].startswith(request["start"])
    assert moment(plan["end"]) - moment(plan["start"]) <= request["minutes"] * MINUTE

    stops = ids(plan)
    assert len(set(stops)) == len(stops) <= request["limit"]
    assert not set(stops) & {*NEVER_OFFERED, *request["refuse"]}
    assert "must" not in request or "attr1" in stops
    assert stops or request["minutes"] < 480
    assert all(len(list(run)) < 3 for _, run in groupby(each["kind"] for each in facts(plan)))


def test_a_long_day_has_each_meal_once_at_its_time_and_is_the_same_again(town):
    request = START | {"start": "2030-05-17T07:30", "minutes": 840}
    plan = town.plan(**request)
    meals = [(each["meal"], each["arrive"][11:16]) for each in facts(plan) if each["meal"]]
    assert [name for name, _ in meals] == ["breakfast", "lunch", "dinner"]
    breakfast, lunch, dinner = (time for _, time in meals)
    assert breakfast <= "10:00" and "11:45" <= lunch <= "13:45" and "18:00" <= dinner <= "20:15"
    between = {each["kind"] for each in facts(plan) if not each["meal"]}
    assert "amenity/restaurant" not in between and len(between) >= 5
    assert ids(town.plan(**request)) == ids(plan)


def test_an_afternoon_has_no_meal_and_a_winter_evening_no_park(town):
    assert not any(each["meal"] for each in facts(town.plan(**START, start="2030-05-17T14:00")))
    evening = town.plan(**START, start="2030-01-11T17:00", group="family")
    assert ids(evening) and not [each for each in ids(evening) if each.startswith(("park", "pub"))]


def test_taste_and_category_choose_the_stops(town):
    short = FRIDAY | {"limit": 1, "minutes": 100}
    assert ids(town.plan(**short, tags=["park"]))[0].startswith("park")
    assert not ids(town.plan(**short))[0].startswith("park")
    museums = facts(town.plan(**FRIDAY, category="museum"))
    assert len(museums) >= 3 and {each["kind"] for each in museums} == {"tourism/museum"}


def test_each_wish_gets_a_stop(town):
    plan = town.plan(**FRIDAY, wishes="a museum, ice cream, lunch with outdoor seating")
    stops = granted(plan)
    assert stops["a museum"]["kind"] == "tourism/museum"
    assert stops["ice cream"]["id"] == "gelato"
    lunch = stops["lunch with outdoor seating"]
    assert (lunch["id"], lunch["meal"]) == ("terrace", "lunch")
    assert moment(lunch["leave"]) - moment(lunch["arrive"]) >= 60 * MINUTE
    assert plan["unmet_wishes"] == plan["notes"] == []


@pytest.mark.parametrize(
    ("wish", "why"),
    [
        ("a zoo", "no place within reach"),
        ("dinner", "outside the plan"),
        ("at 9am", "no place"),
        ("a cafe at 3pm", "its time"),
        ("ice cream", "is open"),
    ],
)
def test_an_impossible_wish_is_named_and_the_rest_is_planned(town, wish, why):
    plan = town.plan(**START, start="2030-05-17T08:00", minutes=110, wishes=[wish, "a park"])
    assert plan["unmet_wishes"] == [wish]
    assert f'"{wish}"' in plan["notes"][0] and why in plan["notes"][0]
    assert "a park" in [each["wish"] for each in facts(plan)]


def granted(plan):
    return {each["wish"]: each for each in facts(plan) if each["wish"]}


def test_wishes_keep_their_order(town):
    for order in ["a park", "a museum", "ice cream"], ["ice cream", "a museum", "a park"]:
        assert list(granted(town.plan(**FRIDAY, wishes=" then ".join(order)))) == order
    stops = facts(town.plan(**FRIDAY, wishes="end with coffee, a park first"))
    assert (stops[0]["wish"], stops[-1]["wish"]) == ("a park first", "end with coffee")


@pytest.mark.parametrize(
    ("wish", "kind", "first", "last"),
    [
        ("ice cream at 4pm", "amenity/ice_cream", "15:50", "16:20"),
        ("a museum in the afternoon", "tourism/museum", "14:00", "17:00"),
        ("a park after 17:00", "leisure/park", "17:00", "21:00"),
        ("coffee after lunch", "amenity/cafe", "13:45", "15:45"),
        ("a park before dinner", "leisure/park", "16:00", "18:00"),
        ("lunch at 2pm", "amenity/restaurant", "13:50", "14:20"),
        ("a cheap lunch", "amenity/restaurant amenity/bar", "11:45", "13:45"),
        ("a light lunch", "amenity/restaurant amenity/bar", "11:45", "13:45"),
        ("a late lunch", "amenity/restaurant amenity/bar", "13:35", "14:05"),
        ("nature", "leisure/park", "10:00", "21:00"),
        ("dinner at 7", "amenity/restaurant", "18:50", "19:20"),
        ("a drink", "amenity/pub amenity/bar", "18:00", "21:00"),
    ],
)
def test_a_wish_is_granted_at_its_time(town, wish, kind, first, last):
    stop = granted(town.plan(**FRIDAY, minutes=660, wishes=wish))[wish]
    assert stop["kind"] in kind.split() and first <= stop["arrive"][11:16] <= last


def test_a_wish_may_count_or_refuse(town):
    def kinds(plan):
        return [each["kind"] for each in facts(plan)]

    assert "tourism/museum" in kinds(town.plan(**FRIDAY))
    plan = town.plan(**FRIDAY, wishes="three parks and no museums, no surprises")
    assert kinds(plan).count("leisure/park") == 3 and "tourism/museum" not in kinds(plan)
    assert plan["unmet_wishes"] == ["no surprises"]
    assert list(granted(plan)) == ["three parks"]


def test_a_wish_that_refuses_a_fault_still_asks_for_the_place(town):
    assert list(granted(town.plan(**FRIDAY, wishes=["not noisy cafe"]))) == ["not noisy cafe"]


def test_a_quick_meal_is_short_and_little_walking_is_little(town):
    lunch = granted(town.plan(**FRIDAY, wishes="a quick lunch"))["a quick lunch"]
    assert moment(lunch["leave"]) - moment(lunch["arrive"]) <= 45 * MINUTE
    plan = town.plan(**FRIDAY, wishes="not too much walking")
    assert plan["unmet_wishes"] == []
    assert 0 < plan["distance_m"] < town.plan(**FRIDAY)["distance_m"]


def test_an_interest_outweighs_fame_at_a_meal(town):
    plan = town.plan(**FRIDAY, tags="outdoor seating")
    assert [each["id"] for each in facts(plan) if each["meal"]] == ["terrace"]


@pytest.mark.parametrize("model", ["default", "irkm1"])
def test_a_family_gets_a_nameless_playground_and_no_bar(town, model):
    day = FRIDAY | {"minutes": 780, "model": model}
    stops = ids(town.plan(**day, group="family"))
    assert "swings" in stops and not [each for each in stops if each.startswith("pub")]
    assert "swings" not in ids(town.plan(**day))


def test_a_restaurant_with_a_bar_is_a_stop_for_a_drink_but_not_with_children(town):
    pubs = [f"pub{number}" for number in range(7)]
    late = START | {"start": "2030-05-17T22:00", "minutes": 180, "refuse": pubs}
    reasons = {each["id"]: each["reason"] for each in facts(town.plan(**late))}
    assert reasons["bistro"].startswith("For a drink.")
    assert "bistro" not in ids(town.plan(**late, group="family"))


def test_ice_cream_is_for_winter_only_if_wished_for(town):
    afternoon = START | {"minutes": 300, "group": "family"}
    assert "gelato" in ids(town.plan(**afternoon, start="2030-07-12T13:00"))
    assert "gelato" not in ids(town.plan(**afternoon, start="2030-01-11T13:00"))
    assert "gelato" in ids(town.plan(**afternoon, start="2030-01-11T13:00", wishes="ice cream"))


def test_musts_are_kept_whatever_they_are(town):
    musts = ["dentist", "formerly", "plac1", "plac2", "plac0", "early"]
    plan = town.plan(**FRIDAY, minutes=300, must=musts, dislike=["plac1", "nobody"])
    kept = {each["id"] for each in facts(plan) if each["must"]}
    assert kept == {*musts, "awkward"} - {"formerly"}
    assert plan["unknown_ids"] == ["nobody"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"must": "resting"}, "Resting .* closed"),
        ({"must": "ending"}, "Ending .* closed"),
        ({"must": "muse2", "start": "2030-12-25T10:00"}, "Muse2 .* closed"),
        ({"must": "early", "start": "2030-05-17T11:00"}, "Early .* cannot be visited"),
        ({"must": ["early", "rival"]}, "(Early|Rival) .* beside the rest"),
        ({"must": "early", "refuse": "early"}, "both must and refuse"),
        ({"must": "formerly", "refuse": "awkward"}, "both must and refuse"),
        ({"must": [str(each) for each in range(13)]}, "must"),
        ({"wishes": "a,b,c,d,e,f,g,h,i"}, "more than 8"),
        ({"minutes": 961}, "minutes"),
        ({"start": "2030-05-17"}, "start"),
        ({"start": "9999-12-31T23:00"}, "start"),
        ({"to_lat": 48.0}, "together"),
    ],
)
def test_what_cannot_be_planned_is_refused_in_a_sentence(town, options, said):
    with pytest.raises(InputError, match=said):
        town.plan(**FRIDAY | options)


def test_an_unknown_must_is_not_found(town):
    with pytest.raises(NotFoundError, match="nobody"):
        town.plan(**FRIDAY, must="nobody")


def test_downloads_hold_each_stop_and_names_stay_text(town):
    client, request = create_app(town).test_client(), FRIDAY | {"must": ["awkward"]}
    stops = facts(client.post("/api/plan", json=request).json)
    calendar = client.post("/api/plan", json=request | {"format": "ics"})
    assert calendar.mimetype == "text/calendar"
    assert "plan.ics" in calendar.headers["Content-Disposition"]
    events = Calendar.from_ical(calendar.data).events
    assert [(each.start, each.end) for each in events] == [
        (moment(each["arrive"]), moment(each["leave"])) for each in stops
    ]
    assert calendar.text.splitlines().count("END:VEVENT") == len(stops)
    assert any(str(each["summary"]).startswith("Tom & <Jerry>; a,b") for each in events)
    gpx = ElementTree.fromstring(client.post("/api/plan", json=request | {"format": "gpx"}).data)
    names = [each.text for each in gpx.findall("{*}wpt/{*}name")]
    assert len(names) == len(stops) < len(gpx.findall(".//{*}trkpt"))
    assert any("Tom & <Jerry>" in each for each in names)


def test_the_command_prints_a_timetable(town):
    flags = [f"--{name}={value}" for name, value in FRIDAY.items()]
    done = run_worthwalk(town.settings, "plan", *flags, "--must", "muse0", "--wish", "a zoo")
    assert "Friday 2030-05-17" in done.stdout and "hours unknown · id muse0" in done.stdout
    assert 'The wish "a zoo" is not met' in done.stdout


def test_without_streets_legs_are_straight_and_clocks_are_the_starts(settings):
    far_away = spot("far", "museum", -1_500_000, -950_000)  # in Portugal
    places = [spot("near", "museum", 600, 0), spot("green", "park", 1200, 0), far_away]
    with opened(settings, places) as worthwalk:
        to_lat, to_lon = at(1800, 0)
        request = at(0, 0)._asdict() | {"to_lat": to_lat, "to_lon": to_lon}
        plan = worthwalk.plan(**request, start="2030-05-17T12:00Z")
        assert (ids(plan), plan["start"]) == (["near", "green"], "2030-05-17T14:00:00+02:00")
        assert (plan["distance_m"], plan["last_leg"]["route"]) == (1800, None)
        assert "ends early" in plan["notes"][0]
        night = worthwalk.plan(**request, start="2030-05-17T01:00")
        assert ids(night) == [] and "No place" in night["notes"][0]
        with pytest.raises(InputError, match=r"alone takes 2\d minutes"):
            worthwalk.plan(**request, minutes=15)


def test_a_leg_begins_at_the_door_where_the_last_one_ended(settings, tmp_path):
    gates = (at(100, 100), at(700, 100))
    places = [spot("zoo", "museum", 400, 190, entrances=gates), spot("mill", "museum", 800, 5)]
    ways = [
        way((0, 0), (100, 0), (400, 0), (700, 0), (800, 0)),
        *(way((east_m, 0), (east_m, 100)) for east_m in (100, 700)),
        way((400, 0), (400, 180)),  # nearest to the zoo's middle, but with no way in
    ]
    with opened(settings, places, streets=write_osm(tmp_path / "zoo.osm", ways)) as worthwalk:
        request = at(0, 0)._asdict() | {"start": "2030-05-17T11:00", "minutes": 360}
        plan = worthwalk.plan(**request, stops=["zoo", "mill"])
    legs = [*(each["leg"] for each in facts(plan)), plan["last_leg"]]
    assert [each["distance_m"] for each in legs] == pytest.approx([200, 800, 800], abs=2)
    for before, after in pairwise(each["route"]["coordinates"] for each in legs):
        assert before[-1] == after[0]


def test_access_chains_looks_and_fixtures(settings, tmp_path):
    level = {"wheelchair": "yes", "opening_hours": "24/7"}
    known = {"wikidata": "Q1", "wikipedia": "en:Opera"}
    places = [
        spot("stairs", "museum", 10, 0, wheelchair="no", **known),
        spot("lift", "museum", 300, 0, **level),
        spot("chain", "cafe", 20, 0, brand="Chain", features=("vegan",), **level),
        spot("own", "cafe", 60, 0, features=("vegan",), **level),
        replace(spot("opera", "theatre", 40, 0, **known), categories=("theatre", "attraction")),
        spot("bags", "vending machine", 30, 0, "Animals", unnamed=True),
    ]
    ways = [
        way((0, 0), (100, 0)),
        way((100, 0), (120, 0), highway="steps"),
        way((120, 0), (400, 0)),
    ]
    streets = write_osm(tmp_path / "hill.osm", ways)
    request = at(0, 0)._asdict() | {"start": "2030-05-17T14:30", "minutes": 150}
    with opened(settings, places, streets=streets) as worthwalk:
        for options in {"wheelchair": True}, {"wishes": ["wheelchair accessible", "a museum"]}:
            plan = worthwalk.plan(**request | {"wishes": "a museum"} | options)
            assert sorted(ids(plan)) == ["lift", "own"] and plan["unmet_wishes"] == []
            assert f"The way to {places[1].name} has steps." in plan["notes"]
        offered = worthwalk.suggest(**at(0, 0)._asdict(), wheelchair=True)
        assert sorted(ids(offered)) == ["chain", "lift", "own"]

        plan = worthwalk.plan(**request, tags=["vegan", "shows"], wishes="something with animals")
        reasons = {each["id"]: each["reason"] for each in facts(plan)}
        assert reasons["own"].startswith("For coffee.") and "chain" not in reasons
        assert reasons["opera"].startswith("For a look. A well-known")
        assert plan["unmet_wishes"] == ["something with animals"]


def test_given_stops_are_visited_in_their_order_whatever_the_tastes(town):
    liked = town.plan(**FRIDAY, like=["park3", "rest5"])
    assert ids(town.plan(**FRIDAY, stops=ids(liked), dislike=["park4"])) == ids(liked)
    for stops in (["attr1", "park2", "park1"], ["park1", "attr1", "park2"]):
        plan = town.plan(**FRIDAY, stops=[*stops, "resting", "gone"], must="park2")
        assert (ids(plan), plan["unknown_ids"]) == (stops, ["gone"])
        assert [each["id"] for each in facts(plan) if each["must"]] == ["park2"]
        assert sum("is closed then" in e or "no longer listed" in e for e in plan["notes"]) == 2


def test_a_swap_puts_one_of_the_same_sort_in_its_turn_until_there_is_none(town):
    stops, refused = ["attr1", "park2", "muse1"], []
    with pytest.raises(InputError) as refusal:
        while len(refused) < 30:
            plan = town.plan(**FRIDAY, stops=stops, swap=stops[1], refuse=refused)
            refused.append(stops[1])
            stops = ids(plan)
            assert (stops[::2], stops[1] in refused) == (["attr1", "muse1"], False)
            assert facts(plan)[1]["kind"] == "leisure/park"
    assert (refusal.value.code, len(refused) > 2) == ("nothing_to_swap", True)
    with pytest.raises(InputError, match="swap must be one of stops"):
        town.plan(**FRIDAY, swap="park2")
