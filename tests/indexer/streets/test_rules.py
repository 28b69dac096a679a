import pytest

from indexer.streets.model import MODES
from indexer.streets.rules import PUSH_KMH, blocked_modes, crossing_time_s, way_profile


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
        ("barrier=wall", "walk bike drive"),
    ],
)
def test_barriers(tags, blocked):
    assert blocked_modes(tags_of(tags)) == set(blocked.split())


def test_ferry_durations():
    texts = ["25", "00:25", "1:05:30", "soon", "0"]
    assert [crossing_time_s(text) for text in texts] == [1500, 1500, 3930, None, None]
