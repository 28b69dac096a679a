from datetime import datetime

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from indexer import values
from indexer.errors import InputError
from indexer.fields import price_of
from indexer.hours.clock import MINUTES_PER_DAY
from indexer.hours.open_times import weekly_minutes
from indexer.links import website_of
from indexer.sources.rows import positions
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.dates import DateOrder, chosen_date
from indexer.sources.rows.ratings import RatingScale, stars
from indexer.sources.rows.schedules import from_periods, opening_hours_of


@pytest.mark.parametrize(
    ("lat", "lon", "geometry"),
    [
        ("40.5", "-74.25", None),
        ("40,5", "−74,25", None),
        ("４０.５", "(74.25)", None),
        ("40.5° N", "74.25 W", None),
        ("40°30'0\"N", "74°15′W", None),
        (None, "", "40.5, -74.25"),
        (None, None, "(40.5,-74.25)"),
        (None, None, "40,5; -74,25"),
        (None, None, "POINT (-74.25 40.5)"),
        (None, None, {"type": "Point", "coordinates": [-74.25, 40.5, 12]}),
        (None, None, shapely.Point(-74.25, 40.5).wkb),
        (None, None, shapely.box(-74.5, 40, -74, 41).wkb),
        (None, None, shapely.box(-74.5, 40, -74, 41).__geo_interface__),
    ],
)
def test_positions_in_every_spelling(lat, lon, geometry):
    assert positions.position_of(lat, lon, geometry) == (40.5, -74.25)


def on_five(*written):
    scale = RatingScale()
    ratings = [scale.see(each) for each in written]
    return [stars(rating, scale.top) for rating in ratings]


def test_ratings_are_mapped_to_five_stars():
    assert on_five("4", "4,5", "★★★☆☆", "8/10", "90%", "2 stars", "FIVE") == [
        4,
        4.5,
        3,
        4,
        4.5,
        2,
        5,
    ]
    assert on_five(8, 4, 10, 1) == [4, 2, 5, 1]
    assert on_five(80, 100, 40) == [4, 5, 2]
    assert on_five("0", "n/a", "-1", True, "3/0") == [None] * 5


def test_one_slip_does_not_change_the_scale():
    assert on_five(4, 5, 3, 4, 5, 7) == [4, 5, 3, 4, 5, None]
    assert on_five(5, 1, 3, 9) == [5, 1, 3, None]
    assert on_five(4, 5, 45) == [4, 5, None]


def dates(*written):
    order = DateOrder()
    seen = [order.see(each, line) for line, each in enumerate(written, 2)]
    return [chosen_date(each, order.day_first("a.csv")) for each in seen]


@pytest.mark.parametrize(
    "written",
    ["2021-03-04", "2021-03-04T10:00:00Z", "2021/3/4", "4.3.2021", "4 Mar 2021", "March 4, 2021",
     "20210304", 44259.0, "1614859200", 1614859200000, datetime(2021, 3, 4, 23)],
)  # fmt: skip
def test_dates_in_every_spelling(written):
    assert dates(written) == ["2021-03-04"]


def test_the_order_of_day_and_month_is_never_guessed():
    assert dates("03/04/2021", "12/25/21") == ["2021-03-04", "2021-12-25"]
    assert dates("March 2021", "2021-12", "2021/11", "a month ago", "2021-13-45") == [None] * 5


@pytest.mark.parametrize("form", ["{}/{}/2021", "{} {} 2021", "Sat {}/{}/2021", "10:30 {}-{}-21"])
def test_a_date_of_two_readings_follows_the_others_or_is_asked_about(form):
    doubtful = form.format("03", "04")
    assert dates(doubtful, form.format(25, 12)) == ["2021-04-03", "2021-12-25"]
    with pytest.raises(InputError, match=f"line 2: the date {doubtful}"):
        dates(doubtful, "2021-12-25")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Mo-Fr 09:00-17:00; PH off", "Mo-Fr 09:00-17:00; PH off"),
        ("Mon-Fri 9am-5pm, Sat 10-2pm", "Mo-Fr 09:00-17:00; Sa 10:00-14:00"),
        ("Daily 5–10:30 p.m.", "Mo-Su 17:00-22:30"),
        ("Tue to Sat 11-23, closed on Sundays", "Tu-Sa 11:00-23:00; Su closed"),
        ("Fri & Sat 8pm - 2am", "Fr,Sa 20:00-02:00"),
        ("Sat 8-2am", "Sa 20:00-02:00"),
        ("Open 24 hours", "00:00-24:00"),
        (["Monday: 8:00 AM – 6:00 PM", "Tuesday: Closed"], "Mo 08:00-18:00; Tu closed"),
        ("Mon-Fri 9-5", "Mon-Fri 9-5"),
        ({"Friday": "20:0-3:0", "Saturday": "20:0-0:0"}, "Fr 20:00-03:00; Sa 20:00-24:00"),
        ({"Monday": "0:0-0:0", "Tuesday": "9:30-17:0"}, "Mo unknown; Tu 09:30-17:00"),
        ({"Monday": "0:0-0:0", "Tuesday": "0:0-0:0"}, "Mo-Tu 00:00-24:00"),
        ({"Montag": "9-17", "Dienstag": "9-17", "Sonntag": "zu"}, "Mo-Tu 09:00-17:00"),
        ({"Salı": "9-17", "sat_hours": "10-14"}, "Tu 09:00-17:00; Sa 10:00-14:00"),
        ({"Mon-Fri": "9am-5pm", "Sat": "10am-2pm"}, "Mo-Fr 09:00-17:00; Sa 10:00-14:00"),
        ({"weekdays": "9-17", "holidays": "10-14"}, "Mo-Fr 09:00-17:00; PH 10:00-14:00"),
        ({"Mon-Sun": "9-17", "Tue": "Closed"}, "Mo-Su 09:00-17:00; Tu closed"),
        ({"summer": "9-17"}, None),
        ("n/a", None),
    ],
)
def test_hours_become_openstreetmaps(written, expected):
    assert opening_hours_of(written) == expected


@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 47), st.integers(1, 150)),
        min_size=1,
        max_size=6,
    )
)
def test_periods_keep_their_minutes_through_the_syntax(halves):
    periods = [(day, 30 * start, 30 * (start + length)) for day, start, length in halves]
    expected = {
        (day * MINUTES_PER_DAY + minute) % (7 * MINUTES_PER_DAY)
        for day, opens, closes in periods
        for minute in range(opens, closes, 30)
    }
    spans = weekly_minutes(from_periods(periods))
    assert {minute for span in spans for minute in range(*span, 30)} == expected


def test_categories_are_plain_words_with_the_broad_ones_last():
    assert categories_of("Restaurants, Fast_Food; PIZZA.") == ("fast food", "pizza", "restaurants")
    assert categories_of("['Bar', \"Children's\"]") == ("bar", "children's")
    assert categories_of(["Dining and Drinking > Bar > Pub"])[:2] == ("pub", "bar")


def test_only_web_addresses_are_websites():
    assert website_of("example.org/menu") == "https://example.org/menu"
    assert website_of(["http://example.org"]) == "http://example.org"
    assert website_of("javascript:alert(1)") is website_of("owner@example.org") is None


def test_small_values():
    assert [price_of(each) for each in ("€€", "PRICE_LEVEL_MODERATE", 2.0, "25")] == [
        2,
        2,
        2,
        None,
    ]
    assert [values.count(each) for each in ("1,234", "(12)", "7 reviews", 3.0)] == [1234, 12, 7, 3]
    assert values.label(" Cafe\u0301\xa0\x1b[31mX\0\n") == "Café X"
    assert values.reviewer_hash(12.0) == values.reviewer_hash(values.reviewer_hash("12"))
