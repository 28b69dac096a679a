"""When words such as "on Sunday" next come round, with no engine."""

from datetime import datetime

import pytest

from search_app.ranking.hours import period_of
from search_app.understanding.grammar import read
from search_app.understanding.reader import is_kind


@pytest.mark.parametrize(
    ("now", "text", "first", "last"),
    [
        ("Wed 15:00", "open now", "Wed 15:00", "Wed 15:00"),
        ("Wed 15:00", "today", "Wed 15:00", "Wed 23:59"),
        ("Wed 15:00", "at 9 am", "Thu 09:00", "Thu 09:00"),
        ("Wed 15:00", "on monday morning", "Mon 08:00", "Mon 11:00"),
        ("Wed 15:00", "at the weekend", "Sat 07:00", "Sun 23:59"),
        ("Wed 15:00", "friday night at 1", "Sat 01:00", "Sat 01:00"),
        ("Wed 21:00", "tonight", "Wed 21:00", "Wed 22:00"),
        ("Wed 23:45", "open late", "Wed 23:45", "Wed 23:45"),
        ("Wed 23:45", "tonight", "Wed 23:45", "Wed 23:45"),
        ("Wed 00:30", "open until 2", "Wed 01:59", "Wed 01:59"),
        ("Wed 15:00", "9am-1pm", "Thu 09:00", "Thu 12:59"),
        ("Wed 15:00", "on friday 11pm to 2am", "Fri 23:00", "Sat 01:59"),
        ("Wed 15:00", "on 18 May at 6 pm", "Sat 18:00", "Sat 18:00"),
        ("Wed 15:00", "on 14 May at 6 pm", "Wed 18:00", "Wed 18:00"),
    ],
)
def test_a_time_is_the_next_of_its_kind(now, text, first, last):
    wednesday = datetime.fromisoformat(f"2030-05-15T{now[4:]}")
    period = period_of(read(f"bar {text}", ["en"], is_kind).when, wednesday)
    assert [f"{each:%a %H:%M}" for each in period[:2]] == [first, last]
    assert period.first >= wednesday
