from datetime import date, datetime

import pytest

from indexer.records import Position
from indexer.sources.osm.tags import place_from_tags
from indexer.sources.reading import read_catalog
from indexer.sources.rows.closures import (
    FOR_A_WHILE,
    FOR_GOOD,
    NOT_YET,
    TRADING,
    Closure,
    fields_stated,
)
from tests.support.catalogs import read


def closure_of(place):
    return Closure(place.closed, place.closing_date, place.temporary_closure)


def read_row(cells):
    """The row's closure, and whether the summary counts one of its cells."""
    found = read([[{"id": "a", "name": "A", "lat": 60.17, "lon": 24.94, **cells}]])
    (file,) = found.report.files
    return closure_of(found.places["a"]), any("not understood" in note for note in file.notes)


def rows(column, *cells):
    return [{column: cell} for cell in cells]


UNDERSTOOD = {
    FOR_GOOD: [
        *rows("closed", 1.0, "1,0", -1, "VERDADERO", "Oui", "kyllä", "SANT", True, "2018"),
        *rows("closed", "Closed since 2019", "2020-06", "Mai 2020", "3 de enero de 2020"),
        *rows("date_closed", "4/5/2020", "30.11.2020", "1 Feb 2020", 43900, datetime(2020, 1, 1)),
        *rows("date_closed", "2020-03-01T00:00:00Z", "20200301", date.today().isoformat()),
        *rows("status", "Closed (permanently)", "PermanentlyClosed", "Out of Business", "INACTIVE"),
        *rows("status", "Dauerhaft geschlossen", "Définitivement fermé", "Closed on 2020-01-31"),
        *rows("is_open", 0, 0.0, "0.0", "no"),
        {"open": "0"},
        *({column: "Y"} for column in ("closed_permanently", "Out of business?", "defunct")),
        *({column: "2020-01-31"} for column in ("closed_on", "closedAt", "Business End Date")),
        *({column: 0} for column in ("active", "is_active", "In business")),
        {"is_open": 0, "hours": "24/7"},
        {"closed": "no", "date_closed": "2020-01-31"},
    ],
    FOR_A_WHILE: [
        *rows("status", "CLOSED_TEMPORARILY", "temporarily_closed", "Vorübergehend geschlossen"),
        {"temporarilyClosed": True},
        {"closed": "Closed for renovation"},
        {"is_open": 0, "status": "Temporarily closed"},
    ],
    NOT_YET: rows("status", "FUTURE_OPENING", "Coming soon!"),
    Closure(closing_date="2098-05-17"): rows("closed", "2098-05-17", "17.5.2098", "May 17, 2098"),
    TRADING: [
        *rows("closed", 0.0, "FALSCH", "nein", "", "n/a"),
        *rows("date_closed", "0000-00-00", "9999-12-31"),
        *rows("status", "OPERATIONAL", "Active"),
        *rows("is_open", 1.0, "yes", -1),
        {"temporarilyClosed": False},
    ],
}


@pytest.mark.parametrize(
    ("cells", "expected"), [(row, key) for key, each in UNDERSTOOD.items() for row in each], ids=str
)
def test_what_a_row_says_of_closing(cells, expected):
    assert read_row(cells) == (expected, False)


@pytest.mark.parametrize(
    "cells",
    [
        *rows("closed", "Mondays", "until 2019", 7, "2098", "2098-12"),
        *rows("status", "B", "not closed", "2020-01-31", 0),
        *rows("open", False, "no", "Closed"),
        {"is_open": False, "hours": "Mo-Fr 09:00-17:00"},
        {"is_open": 0, "status": "OPERATIONAL"},
    ],
    ids=str,
)
def test_a_doubt_closes_nothing_and_is_counted(cells):
    assert read_row(cells) == (TRADING, True)


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("open", {"name", "closed", "temporary_closure"}),
        ("see notes", {"name"}),
        ("Closed from 2098-05-17", {"name", "closed", "temporary_closure", "closing_date"}),
    ],
)
def test_an_update_sets_only_what_a_status_surely_says(status, expected):
    by_columns = frozenset({"name", "closed", "temporary_closure"})
    assert fields_stated(by_columns, {"status": status}.get) == expected


@pytest.mark.parametrize(("status", "ends_it"), [("OPERATIONAL", True), (None, False)])
def test_a_provider_that_says_a_place_trades_ends_its_temporary_closure(status, ends_it):
    where = {"location": {"lat": 60.17, "lng": 24.94}}
    record = {"place_id": "a", "name": "A", "geometry": where, "business_status": status}
    with read_catalog(places=[[record]]) as catalog:
        assert catalog.is_providers("a")
        assert ("temporary_closure" in catalog.given_fields("a")) is ends_it


def test_of_two_days_to_come_the_later_closes_the_place_and_is_counted():
    assert read_row({"closed": "03/04/2098"}) == (Closure(closing_date="2098-04-03"), True)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"opening_hours": 'closed "renovation"'}, FOR_A_WHILE),
        ({"opening_hours": "24/7", "temporary:opening_hours": "off"}, FOR_A_WHILE),
        ({"opening_hours": "Mo off"}, TRADING),
        ({"opening_date": "2098-05"}, NOT_YET),
        ({"opening_date": "2020-05-17"}, TRADING),
        ({"end_date": "2098-05-17"}, Closure(closing_date="2098-05-17")),
        ({"end_date": "2020-05-17"}, FOR_GOOD),
        ({"end_date": "2020", "tourism": "museum"}, TRADING),
    ],
    ids=str,
)
def test_what_the_map_says_of_closing(tags, expected):
    tags = {"name": "A", "amenity": "cafe", **tags}
    assert closure_of(place_from_tags("osm-n1", tags, Position(60.17, 24.94), ())) == expected


@pytest.mark.parametrize("cell", ["Mondays", "22:00", "Sun", "1970-01-01 00:00:00"])
@pytest.mark.parametrize("column", ["closed_on", "closed_at"])
def test_a_day_off_or_an_empty_date_closes_nothing(column, cell):
    assert read_row({column: cell})[0] == TRADING
