import pytest

from indexer.hours.rules import is_readable
from indexer.sources.rows.schedules import opening_hours_of
from tests.support.catalogs import read


@pytest.mark.parametrize(
    "written",
    [
        *("Mon-Sat 8:30-6:00", "Mo-Sa 8:30-6:00", "Mon-Sat 08:30-06:00", "Wed-Sun 6-11"),
        *("We-Su 6:00-11:00", "Sat 9-12", "Daily 11:00-10:00", "Mo-Su 11:00-10:00", "Sun 12-4"),
        *("Mon-Fri 9am-5pm, Sat 10-2", "Daily 9am-11", "Daily 9-10pm", "Mon 9.00-5.00"),
        {"Monday": "8:30-6:00"},
    ],
    ids=str,
)
def test_hours_that_could_be_on_a_12_hour_clock_are_unknown_and_counted(written):
    found = read([[{"id": "a", "name": "A", "lat": 60.17, "lon": 24.94, "hours": written}]])
    assert not is_readable(found.places["a"].opening_hours or "")
    assert any("opening_hours was not understood" in note for note in found.report.files[0].notes)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("06:00-02:00", "06:00-02:00"),
        ("Mo-Su 7:00-01:00", "Mo-Su 7:00-01:00"),
        ("Su - Th 11:00 - 03:00", "Su-Th 11:00-03:00"),
        ("Mo-Su 10:00-05:00", "Mo-Su 10:00-05:00"),
        ("Mo-Fr 8:00-12:00", "Mo-Fr 8:00-12:00"),
        ("Mo-Th 17:00-1:00; Fr 11:00-2:00", "Mo-Th 17:00-1:00; Fr 11:00-2:00"),
        ("Mon-Fri 9-18, Sat 9-12", "Mo-Fr 09:00-18:00; Sa 09:00-12:00"),
        ("Daily 11:00-01:00", "Mo-Su 11:00-01:00"),
        ("Sat 09:00-12:00", "Sa 09:00-12:00"),
        ("Mon 9am-5", "Mo 09:00-17:00"),
        ("Fri 6pm-10", "Fr 18:00-22:00"),
        ("Fri 8pm-2", "Fr 20:00-02:00"),
        ("Fri 11am-10am", "Fr 11:00-34:00"),
        ("Daily 9-17, closed on public holidays", "Mo-Su 09:00-17:00; PH closed"),
        ({"Friday": "11:0-2:0"}, "Fr 11:00-02:00"),
    ],
    ids=str,
)
def test_hours_that_can_mean_one_thing_are_read(written, expected):
    assert opening_hours_of(written) == expected
    assert is_readable(expected)
