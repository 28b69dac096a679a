"""Review sheets as people keep them: beside their places, with reviewers' names, through Excel."""

import openpyxl
import pytest

from indexer.errors import InputError
from indexer.sources.rows.names import name_similarity
from tests.support.catalogs import read, write

PLACES = "id,name,lat,lon\n007,Juniper,60.17,24.94\n12,Anvil,60.18,24.95\n"


def test_ids_are_joined_after_a_spreadsheet_has_made_numbers_of_them(tmp_path):
    places = write(tmp_path, "p.csv", PLACES + "05,Quay,60.19,24.96\n005,Oar,60.2,24.97\n")
    found = read(places, write(tmp_path, "r.csv", "place_id,text\n7,Cake\n12.0,Nails\n5,Which\n"))
    assert (found.texts("007"), found.texts("12")) == (["Cake"], ["Nails"])
    assert found.report.rejected == {"unknown place": 1}


def test_a_review_given_by_id_and_again_by_name_is_one(tmp_path):
    by_id = write(tmp_path, "a.csv", "place_id,text\n12,Good\n12,Good\n007,Good\n")
    by_name = write(tmp_path, "b.csv", "place,text\nAnvil,Good\n")
    found = read(write(tmp_path, "p.csv", PLACES), [by_id, by_name])
    assert (found.texts("12"), found.texts("007")) == (["Good", "Good"], ["Good"])
    assert found.report.rejected == {"repeated review": 1}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("", ""), (",lat,lon", ",60.18,24.95"), (",place_id,lat,lon", ",99,60.18,24.95")],
)
def test_reviewers_names_are_not_taken_for_places(tmp_path, header, cells):
    places = write(tmp_path, "p.csv", PLACES)
    form = write(tmp_path, "r.csv", f"Name,Where?,Review{header}\nAnn Private,Anvil,Good{cells}\n")
    with pytest.raises(InputError, match="reviewers’ names") as raised:
        read(places, form)
    assert "Ann" not in str(raised.value)
    assert read(places, form, columns={"name": "Where?"}).texts("12") == ["Good"]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Lat", "Lon", "Comments"])
    book.active.append(["Anvil", 60.18, 24.95, "Owes us money"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("as_reviews_too", [False, True])
def test_a_workbook_gives_its_reviews_and_not_its_notes(tmp_path, as_reviews_too):
    path = workbook(tmp_path / "a.xlsx", Guests=[["Place", "Comment", "Score"], ["Anvil", "Ok", 4]])
    found = read(path, [path] if as_reviews_too else [])
    assert [review.text for review in found.all_reviews] == ["Ok"]


def test_a_sheet_that_may_be_notes_is_left_and_named(tmp_path):
    found = read(workbook(tmp_path / "a.xlsx", Calls=[["Place", "Comment"], ["Anvil", "Rude"]]))
    assert found.all_reviews == []
    assert "[Calls] was not read" in found.report.lines()[-1]


def test_rows_of_reviews_given_as_places_do_not_make_places_of_people(tmp_path):
    rows = write(tmp_path, "r.csv", "Restaurant,Lat,Lon,Name,Comment\nAnvil,60.18,24.95,Ann,Good\n")
    with pytest.raises(InputError, match="could name the place"):
        read(rows)
    unread = read(rows, columns={"name": "Restaurant"})
    assert (unread.only.name, unread.all_reviews) == ("Anvil", [])
    assert "“Comment” was not read" in unread.report.lines()[-1]
    assert len(read(rows, columns={"text": "Comment"}).all_reviews) == 1


def test_a_row_of_data_taken_for_the_header_is_not_repeated_in_the_error(tmp_path):
    rows = write(tmp_path, "r.csv", "12,Ann Private,ann@example.org,Good\n" * 2 + "7,B,b@c.de,Ok\n")
    with pytest.raises(InputError, match="no header row") as raised:
        read(write(tmp_path, "p.csv", PLACES), rows)
    assert "Ann" not in str(raised.value)


@pytest.mark.parametrize(
    "pair", [("54 Mint Wine Bar", "54 Mint SF"), ("Blue Door East", "Blue Door Yard")]
)
def test_names_are_as_alike_whichever_file_comes_first(pair):
    assert name_similarity(*pair) == name_similarity(*reversed(pair))
