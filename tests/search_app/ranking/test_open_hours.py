"""The filters and the answers agree on holidays and closures, in search and in suggestions."""

from datetime import datetime

import pytest

from indexer import build_index
from indexer.hours.open_times import is_open
from indexer.records import Place
from search_app import Worthwalk

HERE = {"lat": 48.137, "lon": 11.575}
HOURS = {
    "plain": "09:00-19:00",
    "shop": "Mo-Sa 09:00-19:00; Su,PH off",
    "short": "09:00-19:00; PH 10:00-14:00",
    "feast": "Su,PH 10:00-14:00",
    "club": "20:00-03:00; PH off",
    "eve": "09:00-19:00; PH -1 day off",
    "winter": "Nov-Mar 09:00-19:00; PH off",
    "school": "09:00-19:00; SH 09:00-13:00",
}
ALWAYS = {
    "paused": {"temporary_closure": "temporarily closed"},
    "closing": {"closing_date": "2090-06-01"},
    # As a place is stored whose closing date has come since the build.
    "gone": {"closing_date": "2021-01-01"},
}


@pytest.fixture(scope="module")
def worthwalk(module_settings):
    def place(id, **fields):
        return Place(id=id, name=id.title(), categories=("cafe",), **HERE, **fields)

    places = [place(id, opening_hours=hours) for id, hours in HOURS.items()]
    places += [place(id, opening_hours="24/7", **fields) for id, fields in ALWAYS.items()]
    build_index(module_settings, places=places)
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def offered(worthwalk, **options):
    found, suggested = (
        {each["id"] for each in ask(**HERE, limit=20, **options)["features"]}
        for ask in (worthwalk.search, worthwalk.suggest)
    )
    assert found == suggested
    return found


def test_on_new_years_day_only_those_that_say_so_are_open(worthwalk):
    expected = {"plain", "short", "feast", "eve", "school", "closing"}
    assert offered(worthwalk, open_at="2080-01-01T12:00") == expected


@pytest.mark.parametrize(
    "day", ["2079-12-31", "2080-01-01", "2080-01-02", "2080-01-06", "2080-01-10"]
)
@pytest.mark.parametrize("clock", ["01:00", "15:00"])
def test_the_filter_keeps_what_is_surely_open(worthwalk, day, clock):
    moment = datetime.fromisoformat(f"{day}T{clock}")
    expected = {id for id, hours in HOURS.items() if is_open(hours, "Europe/Berlin", moment)}
    assert offered(worthwalk, open_at=moment) == expected | {"closing"}


def test_a_closing_date_takes_effect_by_itself(worthwalk):
    assert "closing" in offered(worthwalk, open_at="2090-05-31T23:59")
    assert "closing" not in offered(worthwalk, open_at="2090-06-01T00:00")
    assert offered(worthwalk) == {*HOURS, "paused", "closing"}
    gone = worthwalk.place("gone")["features"][0]["properties"]
    assert (gone["closed"], gone["open_now"]) == (True, False)
    assert gone["closing_date"] == ALWAYS["gone"]["closing_date"]


def test_a_temporarily_closed_place_says_so_and_is_never_open(worthwalk):
    assert "paused" not in offered(worthwalk, open_now=True)
    shown = worthwalk.search("paused", **HERE)["features"][0]["properties"]
    assert (shown["open_now"], shown["temporary_closure"]) == (False, "temporarily closed")
