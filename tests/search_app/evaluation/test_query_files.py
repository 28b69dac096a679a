import pytest

from indexer.errors import InputError
from search_app.evaluation.query_files import read_queries


def read(tmp_path, text, **defaults):
    (tmp_path / "queries.txt").write_text(text)
    queries = read_queries(tmp_path / "queries.txt", **defaults)
    return [(query.text, query.lat, query.lon, query.mode) for query in queries]


@pytest.mark.parametrize(
    "text",
    [
        "query,lat,lon\npizza,60.17,24.94\n",
        "pizza\t60.17\t24.94\n",
        "Our queries\n\nLongitude;Latitude;Q;Mode\n24,94;60,17;pizza;Walk\n",
        '{"q": "pizza", "lat": 60.17, "lon": 24.94}\n',
    ],
)
def test_a_table_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [("pizza", 60.17, 24.94, "walk")]


@pytest.mark.parametrize("header", ["", "Query\n"])
def test_a_plain_list_takes_the_given_position(tmp_path, header):
    queries = read(tmp_path, f"{header}pizza\n\nsalt & vine\n", lat=60, lon=25, mode="bike")
    assert queries == [("pizza", 60, 25, "bike"), ("salt & vine", 60, 25, "bike")]


@pytest.mark.parametrize("row", ["pizza,,", "pizza,60.17,", "pizza,north,24.94", "pizza,95,200"])
def test_a_row_with_no_usable_position_is_named(tmp_path, row):
    with pytest.raises(InputError, match="line 3"):
        read(tmp_path, f"query,lat,lon\ntea,60,25\n{row}\n")


@pytest.mark.parametrize("header", ["", "Query\n", "Our searches\n\nquery\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["fish, chips"],
        ["tea", "fish, chips", "soup, bread, cheese, wine, and a view"],
        ["bed; breakfast", "bar | grill", "pier, 39", '12" records', '"Blue" Note, jazz'],
    ],
)
def test_in_a_plain_list_a_separator_is_part_of_its_query(tmp_path, header, lines):
    queries = read(tmp_path, header + "\n".join(lines), lat=60, lon=25)
    assert [text for text, *_ in queries] == lines


def test_a_list_that_a_spreadsheet_saved_loses_its_quotation_marks(tmp_path):
    queries = read(tmp_path, 'tea,\r\n"fish, chips",\r\n"12"" records",\r\n', lat=60, lon=25)
    assert [text for text, *_ in queries] == ["tea", "fish, chips", '12" records']


@pytest.mark.parametrize("row", ["pizza,60.17", "pizza,north,24.94", "pizza,95,200"])
def test_a_faulty_position_is_not_taken_for_part_of_a_query(tmp_path, row):
    with pytest.raises(InputError, match="line 1"):
        read(tmp_path, f"{row}\n", lat=60, lon=25)
