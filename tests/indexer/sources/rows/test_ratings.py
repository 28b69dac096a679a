import openpyxl
import pytest

from tests.support.catalogs import read


def rated(marks, header="rating", **options):
    rows = [
        {"id": f"{n:03}", "name": "N", "lat": 60.1, "lon": 24.9, header: mark}
        for n, mark in enumerate(marks)
    ]
    found = read([rows], **options)
    return [place.rating for place in found.places.values()], found.report


def test_a_workbooks_percentages_are_not_one_star(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "name", "lat", "lon", "review", "stars"])
    for number, share in enumerate([0.9, 1, 0.4]):
        book.active.append([1, "Juniper", 60.1, 24.9, f"Visit {number}", share])
        book.active.cell(number + 2, 6).number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert sorted(each.stars for each in read(tmp_path / "a.xlsx").all_reviews) == [2, 4.5, 5]


@pytest.mark.parametrize(
    ("header", "marks", "expected"),
    [
        ("rating", ["0,7", "0.5"], [3.5, 2.5]),
        ("Rating (%)", [0.8, 1], [4, 5]),
        ("Rating (%)", [8, 4], [1, 1]),
        ("Rating 0-1", [1, 0.5], [5, 2.5]),
        ("rating", [4, 0.5, 1], [4, 1, 1]),
        ("rating", [1, 1], [1, 1]),
    ],
)
def test_fractions_are_told_from_low_marks(header, marks, expected):
    assert rated(marks, header)[0] == expected


@pytest.mark.parametrize(
    ("marks", "expected"),
    [([4, 3, 0.9], [4, 3, None]), ([1, 0, "4/5"], [None, None, 4]), ([0.5], [None])],
)
def test_a_rating_in_doubt_is_left_out_and_counted(marks, expected):
    ratings, report = rated(marks)
    assert ratings == expected
    assert any("1 of the places’ ratings" in line for line in report.lines())


@pytest.mark.parametrize(
    ("remembered", "marks", "first", "top"),
    [
        (10, [4, 5], 2, 10),
        (10, [4, 45, 3], 2, 10),
        (10, [80, 90], 4, 100),
        (10, [0.8], 4, 1),
        (10, [4] * 30, 4, 5),
        (20, [16, 18], 4, 20),
        (100, [8], 1, 100),
        (1, [1], 5, 1),
        (1, [4], 4, 5),
        (5, [8, 9], 4, 10),
        (0, [4], None, 0),
    ],
)
def test_a_remembered_scale_holds_until_a_file_shows_another(remembered, marks, first, top):
    ratings, report = rated(marks, scales={"rating": remembered})
    assert (ratings[0], report.scales) == (first, {"rating": top})


def test_files_that_differ_leave_no_scale_to_trust():
    files = [[{"name": f"N{mark}", "lat": 60.1, "lon": 24.9, "rating": mark}] for mark in (4, 9)]
    assert read(files).report.scales == {"rating": 0}
    assert rated(["8/10"])[1].scales == {}
