import pytest

from indexer.streets.barriers import blocked_modes
from indexer.streets.model import MODES
from indexer.streets.quantities import crossing_time_s, speed_limit_kmh
from indexer.streets.rules import PUSH_KMH, way_profile


def tags_of(text):
    return dict(pair.split("=") for pair in text.split())


def usage(text):
    """For walk, bike and drive, along and against: + open, p pushing the bike, - closed."""
    profile = way_profile(tags_of(text))

    def sign(mode, speed):
        return "-" if not speed else "p" if mode == "bike" and speed <= PUSH_KMH else "+"

    return profile and " ".join("".join(sign(m, s) for s in getattr(profile, m)) for m in MODES)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("highway=residential", "++ ++ ++"),
        ("highway=residential oneway=yes", "++ +p +-"),
        ("highway=residential oneway=-1", "++ p+ -+"),
        ("highway=residential oneway=yes oneway:bicycle=no", "++ ++ +-"),
        ("highway=residential oneway=yes cycleway=opposite_lane", "++ ++ +-"),
        ("highway=primary junction=roundabout", "++ +p +-"),
        ("highway=motorway", "-- -- +-"),
        ("highway=trunk motorroad=yes", "-- -- ++"),
        ("highway=footway", "++ pp --"),
        ("highway=footway access=yes", "++ pp --"),
        ("highway=footway bicycle=yes", "++ ++ --"),
        ("highway=footway oneway:foot=yes", "+- p- --"),
        ("highway=pedestrian bicycle=no", "++ -- --"),
        ("highway=pedestrian motor_vehicle=destination", "++ pp ++"),
        ("highway=steps bicycle=yes", "++ pp --"),
        ("highway=service access=private", None),
        ("highway=service access=private foot=yes", "++ pp --"),
        ("highway=residential vehicle=no bicycle=yes", "++ ++ --"),
        ("highway=residential motor_vehicle=psv;destination", "++ ++ ++"),
        ("highway=primary motor_vehicle:backward=no", "++ ++ +-"),
        ("highway=primary motorcar:forward=private", "++ ++ -+"),
        ("highway=primary vehicle:backward=no", "++ +p +-"),
        ("highway=primary vehicle:backward=no oneway:bicycle=no", "++ ++ +-"),
        ("highway=primary access:forward=no foot=yes", "++ p+ -+"),
        ("highway=primary access=no motorcar:forward=yes", "-- -- +-"),
        ("highway=primary access:backward=no motorcar=yes", "+- +- ++"),
        ("highway=primary bicycle:forward=use_sidepath", "++ p+ ++"),
        ("highway=primary oneway:motor_vehicle=yes", "++ ++ +-"),
        ("highway=primary oneway:motorcar=-1", "++ ++ -+"),
        ("highway=primary oneway:vehicle=yes", "++ +p +-"),
        ("highway=primary oneway=yes oneway:motor_vehicle=no", "++ +p ++"),
        ("highway=primary oneway=yes oneway:bus=no psv:backward=yes", "++ +p +-"),
        ("highway=primary oneway=yes oneway:bicycle=unknown", "++ +p +-"),
        ("highway=primary oneway=reversible", "++ pp --"),
        ("highway=primary oneway=alternating", "++ ++ ++"),
        ("highway=primary oneway=-1;yes", "++ pp --"),
        ("highway=primary busway:left=opposite_lane", "++ +p +-"),
        ("highway=primary lanes=3 lanes:forward=2 lanes:psv:backward=1", "++ ++ +-"),
        ("highway=primary lanes=4 lanes:backward=2 lanes:psv:backward=1", "++ ++ ++"),
        ("highway=primary lanes=2 lanes:bus=2", "++ ++ --"),
        ("highway=primary bus:lanes:backward=designated", "++ ++ +-"),
        ("highway=primary bus:lanes:backward=yes|designated", "++ ++ ++"),
        ("highway=primary motor_vehicle:lanes:forward=no|no", "++ ++ -+"),
        ("highway=primary motor_vehicle:lanes:forward=yes|no", "++ ++ ++"),
        ("highway=primary oneway=yes cycleway:both=opposite", "++ ++ +-"),
        ("highway=primary oneway=yes cycleway:left=lane cycleway:left:oneway=-1", "++ ++ +-"),
        ("highway=primary oneway=yes cycleway:right=track cycleway:right:oneway=no", "++ ++ +-"),
        ("highway=primary oneway=yes cycleway:left=separate cycleway:left:oneway=no", "++ +p +-"),
        ("highway=primary oneway=yes cycleway:right=lane cycleway:right:oneway=yes", "++ +p +-"),
        ("highway=primary oneway=-1 cycleway:right=lane cycleway:right:oneway=yes", "++ ++ -+"),
        ("highway=primary oneway=yes bicycle:backward=yes", "++ ++ +-"),
        ("highway=steps oneway=yes", "+- p- --"),
        ("highway=steps conveying=backward", "-+ -- --"),
        ("highway=steps conveying=reversible", "++ -- --"),
        ("highway=footway conveying=forward", "+- p- --"),
        ("highway=footway oneway=yes", "+- p- --"),
        ("highway=footway oneway=yes bicycle=yes", "++ +p --"),
        ("highway=footway oneway=yes oneway:foot=no", "++ pp --"),
        ("highway=footway foot:backward=no", "+- p- --"),
        ("highway=path oneway=yes", "++ +p --"),
        ("highway=path sac_scale=hiking", "++ ++ --"),
        ("highway=path sac_scale=mountain_hiking", "++ -- --"),
        ("highway=path sac_scale=demanding_mountain_hiking", None),
        ("highway=path sac_scale=hiking;alpine_hiking foot=designated", None),
        ("highway=path via_ferrata_scale=1", None),
        ("highway=via_ferrata foot=yes", None),
        ("highway=path mtb:scale=1+", "++ ++ --"),
        ("highway=path mtb:scale=2", "++ pp --"),
        ("highway=path mtb:scale=4-", "++ -- --"),
        ("highway=unclassified smoothness=very_horrible", "++ pp --"),
        ("highway=unclassified smoothness=impassable", "++ -- --"),
        ("route=ferry oneway=yes", "+- +- --"),
        ("highway=construction", None),
        ("route=ferry", "++ ++ --"),
        ("route=ferry motorcar=yes foot=no", "-- ++ ++"),
        ("railway=rail", None),
    ],
)
def test_who_may_pass(tags, expected):
    assert usage(tags) == expected


@pytest.mark.parametrize(
    ("maxspeed", "kmh"), [("50", 40), ("30 mph", 38.6), ("signals", 25), ("0", 25)]
)
def test_speed_limits(maxspeed, kmh):
    profile = way_profile({"highway": "residential", "maxspeed": maxspeed})
    assert profile.drive[0] == pytest.approx(kmh, abs=0.1)


@pytest.mark.parametrize(
    ("tags", "blocked"),
    [
        ("barrier=gate", ""),
        ("barrier=bollard", "drive"),
        ("barrier=bollard motor_vehicle=yes", ""),
        ("barrier=gate access=private", "walk bike drive"),
        ("barrier=gate access=no foot=yes", "bike drive"),
        ("barrier=gate locked=yes", "walk bike drive"),
        ("barrier=turnstile", "bike drive"),
        ("barrier=turnstile bicycle=yes", "drive"),
        ("barrier=wall", "walk bike drive"),
    ],
)
def test_barriers(tags, blocked):
    assert blocked_modes(tags_of(tags)) == set(blocked.split())


@pytest.mark.parametrize(
    ("tags", "kmh"),
    [
        ("maxspeed=walk", 7),
        ("maxspeed=none", 130),
        ("maxspeed=IT:urban", 50),
        ("maxspeed=RU:urban", 60),
        ("maxspeed=DE:zone:30", 30),
        ("maxspeed=GB:zone20", 32.2),
        ("maxspeed=70;50", 50),
        ("zone:maxspeed=FR:30", 30),
        ("maxspeed=signals maxspeed:type=DE:rural", 100),
        ("maxspeed=60 maxspeed:forward=40 source:maxspeed=DE:urban", 40),
        ("source:maxspeed=2019-05", None),
    ],
)
def test_speed_limits_in_words_and_zones(tags, kmh):
    assert speed_limit_kmh(tags_of(tags), "forward") == pytest.approx(kmh, abs=0.1)


@pytest.mark.parametrize(
    ("seconds", "texts"),
    [
        (1500, ["25", "00:25", "0:25:00", "PT25M", "pt1500s", "25 min", "25 minutes"]),
        (5400, ["1:30", "PT1H30M", "PT1.5H", "1h30", "1 h 30 min", "1,5 hours"]),
        (93_600, ["26:00", "P1DT2H"]),
        (None, ["soon", "0", "", "P", "P1M", "999:00"]),
    ],
)
def test_ferry_durations(seconds, texts):
    assert {text: crossing_time_s(text) for text in texts} == dict.fromkeys(texts, seconds)
