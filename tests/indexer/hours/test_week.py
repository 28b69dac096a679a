from datetime import date

import pytest

from indexer.hours.week import week_from

MONDAY = date(2030, 5, 13)
ALL_DAY = [(0, 1440)]


@pytest.mark.parametrize(
    ("hours", "spans"),
    [
        ("Tu 09:00-12:00,14:00-18:00", [[], [(540, 720), (840, 1080)], [], [], [], [], []]),
        ("Fr,Su 20:00-03:00", [[], [], [], [], [(1200, 1620)], [], [(1200, 1620)]]),
        ("24/7", [ALL_DAY] * 7),
        ("ask at the door", []),
    ],
)
def test_each_day_has_its_hours_and_a_night_belongs_to_its_evening(hours, spans):
    assert [day.spans for day in week_from(MONDAY, hours, "Europe/Berlin")] == spans


def test_a_holiday_is_closed_and_a_doubtful_day_says_so():
    christmas = week_from(date(2030, 12, 25), "09:00-17:00; PH off", "Europe/Berlin")[0]
    assert (christmas.spans, christmas.is_certain) == ([], True)
    assert not week_from(MONDAY, "09:00-17:00; SH off", "Europe/Berlin")[0].is_certain
