from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.countries import time_zone_of
from indexer.hours.open_times import is_open, weekly_minutes
from indexer.hours.rules import varies_by_date

MONDAY = datetime(2027, 1, 4)


def local(day, clock):
    hour, minute = map(int, clock.split(":"))
    days = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].index(day)
    return MONDAY + timedelta(days=days, hours=hour, minutes=minute)


@pytest.mark.parametrize(
    ("hours", "day", "clock", "expected"),
    [
        ("Fr 20:00-03:00", "Sa", "01:30", True),
        ("Fr 20:00-03:00", "Fr", "01:30", False),
        ("Fr 20:00-03:00", "Sa", "03:00", False),
        ("Fr 20:00-27:00", "Sa", "02:59", True),
        ("Su 22:00-02:00", "Mo", "01:00", True),
        ("Fr 20:00-03:00; Sa 10:00-12:00", "Sa", "01:30", True),
        ("Fr 20:00-03:00; Sa off", "Sa", "01:30", True),
        ("Mo-Su 20:00-03:00; Fr off", "Sa", "01:30", False),
        ("Mo-Su 20:00-03:00; Fr 10:00-12:00", "Sa", "01:30", False),
        ("Mo-Su 20:00-03:00; Fr 00:00-12:00", "Sa", "01:30", False),
        ("Tu-Sa 10:00-18:00; Su off", "Su", "12:00", False),
        ("Tu-Sa 10:00-18:00; Su off", "Sa", "10:00", True),
        ("Mo, We 14:00-17:00", "Mo", "03:00", False),
        ("Mo-Sa 09:00-18:00; Su, PH off", "Su", "12:00", False),
        ("Mo unknown; Tu-Fr 10:00-18:00", "Mo", "12:00", None),
        ('"by appointment"', "Mo", "12:00", None),
        ("sunrise-sunset", "Mo", "18:00", None),
        ("when the owner is awake", "Mo", "12:00", None),
        ("", "Mo", "12:00", None),
        (None, "Mo", "12:00", None),
    ],
)
def test_open_closed_or_unknown(hours, day, clock, expected):
    moment = local(day, clock)
    assert is_open(hours, "Europe/Helsinki", moment) is expected
    minute = (moment - MONDAY) // timedelta(minutes=1)
    assert any(start <= minute < end for start, end in weekly_minutes(hours) or []) == bool(
        expected
    )


def test_hours_are_in_the_places_own_time_zone():
    moment = datetime(2027, 7, 5, 7, 30, tzinfo=UTC)
    assert is_open("Mo 10:00-11:00", time_zone_of(60.17, 24.94), moment)
    assert is_open("Mo 00:00-01:00", time_zone_of(37.78, -122.41), moment)
    assert is_open("Mo 10:00-11:00", time_zone_of(37.78, -122.41), moment) is False


def test_seasonal_hours_follow_the_week():
    hours = "Jun-Aug Mo 10:00-11:00"
    assert varies_by_date(hours)
    assert not varies_by_date("Mo-Fr 09:00-17:00; PH off")
    assert weekly_minutes(hours, date(2027, 7, 7)) == [(600, 660)]
    assert weekly_minutes(hours, date(2027, 1, 7)) == []


PIECES = [
    "; ", " ", "Mo", "Su", "-", ",", "off", "22:00", "02:00", "48:00", "99:99", "24/7", '"', "+",
    "Jan", "||", "/", "00:00", "\0", "PH", "SH", " -1 day",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text())
def test_any_text_gives_ordered_spans_within_the_week_or_unknown(text):
    edges = [edge for span in weekly_minutes(text) or [] for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= 7 * 24 * 60 for edge in edges)


BERLIN, SHOP = "Europe/Berlin", "Mo-Sa 09:00-19:00; Su,PH off"


@pytest.mark.parametrize(
    ("hours", "zone", "moment", "expected"),
    [
        (SHOP, BERLIN, "2027-01-01T12:00", False),
        (SHOP, BERLIN, "2027-01-08T12:00", True),
        (SHOP, BERLIN, "2027-01-06T12:00", None),  # Epiphany, in three of its states
        (SHOP, BERLIN, "2027-01-06T20:00", False),
        (SHOP, "Europe/Helsinki", "2027-01-06T12:00", False),
        (SHOP, "Europe/Paris", "2027-01-06T12:00", True),
        (SHOP, "Europe/Paris", "2027-12-20T12:00", True),  # a holiday on Réunion
        (SHOP, "Europe/London", "2027-01-01T12:00", False),
        (SHOP, "Etc/GMT+3", "2027-01-08T12:00", None),
        (SHOP, BERLIN, "2400-01-03T12:00", None),
        ("10:00-18:00; PH 10:00-14:00", BERLIN, "2027-01-01T15:00", False),
        ("10:00-18:00; PH 10:00-14:00", BERLIN, "2027-01-06T11:00", True),
        ("Su,PH 10:00-14:00", BERLIN, "2027-01-01T11:00", True),
        ("Su,PH 10:00-14:00", BERLIN, "2027-01-08T11:00", False),
        ("20:00-03:00; PH off", BERLIN, "2027-01-01T01:00", True),
        ("20:00-03:00; PH off", BERLIN, "2027-01-02T01:00", False),
        ("10:00-18:00; PH -1 day 10:00-12:00", BERLIN, "2026-12-31T15:00", False),
        ("10:00-18:00; PH Su off", BERLIN, "2027-01-01T15:00", None),
        ("Mo-Fr 08:00-18:00; SH Mo-Fr 08:00-12:00", BERLIN, "2027-01-08T09:00", True),
        ("Mo-Fr 08:00-18:00; SH Mo-Fr 08:00-12:00", BERLIN, "2027-01-08T15:00", None),
        ("Mo-Fr 08:00-18:00; SH Mo-Fr 08:00-12:00", BERLIN, "2027-01-09T09:00", False),
        ("10:00-18:00; PH, Su off", BERLIN, "2027-01-01T15:00", False),
        ("10:00-18:00; Su, PH off", BERLIN, "2027-01-03T15:00", False),
        ("10:00-18:00; Su, PH off", BERLIN, "2027-01-01T15:00", False),
        ("10:00-18:00;PHoff", BERLIN, "2027-01-01T15:00", False),
        ("10:00-18:00; Sa SH off", BERLIN, "2027-01-08T15:00", True),
        ("Dec 24, Dec 31 07:00-12:00", BERLIN, "2027-12-24T15:00", False),
        ("Dec-Feb off", BERLIN, "2027-01-08T12:00", False),
        ("Dec-Feb off", BERLIN, "2027-06-08T12:00", None),
        ("Mo off; PH closed", BERLIN, "2027-01-08T12:00", None),
        ("Mo-Fr; PH off", BERLIN, "2027-01-09T12:00", False),
        ("off", BERLIN, "2027-01-08T12:00", False),
    ],
)
def test_holidays_and_days_off(hours, zone, moment, expected):
    assert is_open(hours, zone, datetime.fromisoformat(moment)) is expected


def test_the_weeks_minutes_are_those_of_a_week_without_holidays():
    assert weekly_minutes("Fr 10:00-11:00; PH off", date(2027, 1, 1)) == [(6360, 6420)]
