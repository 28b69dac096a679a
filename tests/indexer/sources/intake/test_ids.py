"""No fault in the ids gives one business another's reviews."""

from datetime import date

import openpyxl
import pandas as pd
import pytest

from indexer.errors import InputError
from indexer.records import Place
from tests.support.catalogs import read, write

HEADER = "id,name,lat,lon,address\n"
PLACES = HEADER + "4,Juniper Cafe,60.1711,24.9412,Quay 1\n5,Anvil,60.1822,24.9523,Mill Road 7\n"


def joined(tmp_path, places, reviews, **options):
    found = read(write(tmp_path, "p.csv", places), write(tmp_path, "r.csv", reviews), **options)
    texts = {id: found.texts(id) for id in found.reviews if found.reviews[id]}
    return texts, found.report.files[-1].reviews.rejected


@pytest.mark.parametrize(
    "second", ["4,Oar,60.19,24.96,", "4,Oar,,,", "4,Juniper Cafe,60.2,24.8,Hill Street 30"]
)
@pytest.mark.parametrize("is_first", [False, True])
def test_an_id_of_two_places_gives_neither_a_review(tmp_path, second, is_first):
    places = f"{HEADER}{second}\n{PLACES[len(HEADER) :]}" if is_first else f"{PLACES}{second}\n"
    found = joined(tmp_path, places, "place_id,text\n4,Whose\n04,Whose\n5,Nails\n")
    assert found == ({"5": ["Nails"]}, {"ambiguous place": 1, "unknown place": 1})


def test_a_name_chooses_among_the_places_of_one_id_and_no_other_branch(tmp_path):
    places = PLACES + "4,Oar,60.19,24.96,\n6,Oar,60.3,24.7,\n"
    reviews = "place_id,restaurant,text\n4,juniper cafe,Cake\n4,Oar,Fish\n"
    assert joined(tmp_path, places, reviews) == ({"4": ["Cake"]}, {"its place was rejected": 1})


def test_a_row_that_is_only_repeated_keeps_its_reviews(tmp_path):
    places = PLACES + "5,ANVIL,60.1822,24.9523,\n5,Anvil,,,\n"
    assert joined(tmp_path, places, "place_id,text\n5,Nails\n") == ({"5": ["Nails"]}, {})


def test_a_review_beside_a_rejected_place_stays_with_it():
    rows = [
        {"place_id": 4, "name": "Juniper", "lat": 60.17, "lon": 24.94, "review": "Cake"},
        {"place_id": 4, "name": "Oar", "lat": None, "lon": None, "review": "Fish"},
    ]
    assert read([rows]).texts("4") == ["Cake"]


def test_an_update_takes_neither_of_two_places_with_one_id(tmp_path):
    path = write(tmp_path, "p.csv", PLACES + "4,Oar,60.19,24.96,\n")
    assert list(read(path, completing=True).places) == ["5"]


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("Juniper", "", "4"),
        ("Junipr Café", "", "4"),
        ("Anvil", "", None),
        ("Somewhere Else", "", None),
        ("Anvil", "Mill Road 7", "5"),
        ("Anvil", "Quay 1", None),
        ("Its Old Name", "Quay 1", "4"),
    ],
)
def test_a_name_that_disagrees_overrules_the_id(tmp_path, name, address, expected):
    found = joined(tmp_path, PLACES, f"place_id,business,address,text\n4,{name},{address},Hm\n")
    assert found == (({expected: ["Hm"]}, {}) if expected else ({}, {"id and name disagree": 1}))


def test_the_name_is_checked_against_an_indexed_place_too():
    known = [Place(id="4", name="Juniper", lat=60.17, lon=24.94)]
    rows = [{"place_id": 4, "venue": name, "text": name} for name in ("Juniper", "Oar")]
    assert read([], [rows], known_place_ids={"4"}, known_places=known).texts("4") == ["Juniper"]


@pytest.mark.parametrize("column", ["Name", "Title"])
def test_a_bare_name_counts_only_if_it_names_places(tmp_path, column):
    header = f"place_id,{column},text\n"
    people = "".join(f"4,Guest {number},Visit {number}\n" for number in range(1100))
    texts, rejected = joined(tmp_path, PLACES, f"{header}4,Anvil,Cake\n{people}")
    assert (len(texts["4"]), rejected) == (1101, {})
    found = joined(tmp_path, PLACES, f"{header}4,Anvil,Whose\n5,Anvil,Nails\n")
    assert found == ({"5": ["Nails"]}, {"id and name disagree": 1})


def rows_with(*ids):
    return [{"id": id, "name": f"Shop {n}", "lat": 60.1, "lon": 24.9} for n, id in enumerate(ids)]


@pytest.mark.parametrize(
    ("id", "became"),
    [
        ("9.87654E+17", "rounded number"),
        ("9,87654E+11", "rounded number"),
        ("1E+16", "rounded number"),
        ("9876543210987654.0", "rounded number"),
        (9876543210987654321.0, "rounded number"),
        (4876543210987650.0, "rounded number"),
        ("9876543210987650000", "rounded number"),
        (date(2024, 3, 1), "date"),
        ("01-Mar", "date"),
        ("Dec-45", "date"),
        ("3/1/2024", "date"),
    ],
)
def test_mangled_ids_stop_the_build(tmp_path, id, became):
    book = openpyxl.Workbook()
    for row in (rows_with(7)[0].keys(), *(row.values() for row in rows_with(7, id))):
        book.active.append(list(row))
    book.save(tmp_path / "a.xlsx")
    for source in (tmp_path / "a.xlsx", pd.DataFrame(rows_with(7, id))):
        with pytest.raises(InputError, match=f"column “id” is a {became}.*as text"):
            read([source])
    with pytest.raises(InputError, match=f"line 1: .* “place_id” is a {became}"):
        read([rows_with(7)], [[{"place_id": id, "text": "Good"}]])


def test_mangled_review_ids_stop_it_too():
    with pytest.raises(InputError, match="“review_id” is a rounded number"):
        read([rows_with(7)], [[{"review_id": "1.2E+18", "place_id": 7, "text": "Good"}]])


def test_an_abbreviated_reviewer_is_unknown_and_counted():
    found = read([rows_with(7)], [[{"place_id": 7, "text": "Good", "user_id": "1.08765E+20"}]])
    assert found.all_reviews[0].reviewer is None
    assert any("user_id was not understood" in line for line in found.report.lines())


def test_ids_that_only_look_mangled_are_kept(tmp_path):
    ids = ["12e45", "Mar-01", "Lyo-01", "1.25", "3-1", 4876543210987650.0, 4876543210987651.0]
    assert len(read([rows_with(*ids)]).places) == len(ids)
    assert read([rows_with(1700000000123000000, "4876543210987650")]).places
    long = [10**20 + 1, 10**20 + 2]
    lines = "\n".join(str(row).replace("'", '"') for row in rows_with(*long))
    assert list(read(write(tmp_path, "a.jsonl", lines)).places) == list(map(str, long))
