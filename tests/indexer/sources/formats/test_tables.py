import csv
import gzip
import io
import json
import uuid

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.sources.formats import files, json_records
from indexer.sources.formats.parquet import parquet_records
from indexer.sources.formats.tables import read_table
from tests.support.catalogs import write

COLUMNS = {"name": ["title"], "note": []}
EXPECTED = [{"name": "Café, Süß", "note": "a"}, {"name": "B", "note": None}]


def cells(path, **options):
    return [row.cells for row in read_table(path, COLUMNS, required=["name"], **options)]


@pytest.mark.parametrize(
    "text",
    [
        'name,note\n"Café, Süß",a\nB,\n',
        '\ufeffNAME , Note\r\n"Café, Süß", a\r\n\r\n,\r\nB',
        "sep=;\nnote;Title;\na;Café, Süß;\n;B;\n;;\n",
        "Our list, 2024\n\nname\tnote\rCafé, Süß\ta\rB\t\r",
        "name|note\nCafé, Süß|a\nname|note\nB|\n",
        '```csv\nname,note\n"Café, Süß",a\nB,\n```\n',
        '{"Name": "Café, Süß", "note": "a"}\n\n{"name": "B"}\n',
        '[{"name": "Café, Süß", "note": "a"},\n {"name": "B", "note": null},]',
        '{"count": 2, "data": [{"name": "Café, Süß", "note": "a"}, {"name": "B"}]}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert cells(write(tmp_path, "table.txt", text)) == EXPECTED
    (tmp_path / "table.TXT.GZ").write_bytes(gzip.compress(text.encode()))
    assert cells(tmp_path / "table.TXT.GZ") == EXPECTED


def test_a_workbook_gives_its_fitting_sheets_with_their_row_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in (["A title"], [], ["Name", "Note"], ["Café, Süß", "a"], ["B"]):
        sheet.append(row)
    sheet.append([None, "c"])
    sheet.merge_cells("A5:A6")
    book.save(tmp_path / "book.xlsx")
    rows = list(read_table(tmp_path / "book.xlsx", COLUMNS))
    assert rows == [(4, EXPECTED[0]), (5, EXPECTED[1]), (6, {"name": "B", "note": "c"})]


def test_line_numbers_count_the_lines_inside_cells(tmp_path):
    path = write(tmp_path, "a.csv", 'name,note\nA,"one\ntwo"\n\nB,x\n')
    assert [row.line for row in read_table(path, COLUMNS)] == [2, 5]


def test_a_headerless_file_is_split_into_the_expected_columns(tmp_path):
    path = write(tmp_path, "a.txt", "A;x,y,z\nB;x,y,z\n")
    assert [row["name"] for row in cells(path, headerless=["name", "note"])] == ["A", "B"]


def test_bare_quotation_marks_in_a_headerless_file_swallow_nothing(tmp_path):
    path = write(tmp_path, "a.txt", '"Odd start\t1\nplain, with a comma\t0\nan "end"\t1\n')
    names = [row["name"] for row in cells(path, headerless=["name", "note"])]
    assert names == ['"Odd start', "plain, with a comma", 'an "end"']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"name,note\n", "has no rows"),
        ("a.csv", b"who,note\nA,b\n", r"no column for name \(it has who, note\)"),
        ("a.csv", b"name (owner),note\nA,b\n", "no column for name"),
        ("a.csv", b'name,note\n"A,b\nC,d\n', "line 2: a quotation mark"),
        ("a.csv", b"name,note\nA,b,c\n", "line 2: more cells"),
        ("a.csv", "name\nCafé\n".encode("cp1252"), "not UTF-8"),
        ("a.csv.gz", gzip.compress(b"name\nA\n" * 99)[:-12], "cannot be read"),
        ("a.json", b'[{"name": "A"},\n{"name": }]', "line 2: not valid JSON"),
        ("a.json", b'[{"name": "A"}', "not valid JSON"),
        pytest.param("a.json", b"[" * 100_000, "nested too deeply", id="deep"),
        ("a.xlsx", b"name,note", "not a workbook"),
        ("a.parquet", b"name,note", "not a whole Parquet file"),
    ],
)
def test_an_unusable_file_gives_one_sentence(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        cells(tmp_path / name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv does not exist"):
        cells(tmp_path / "nowhere.csv")
    with pytest.raises(InputError, match="is a folder"):
        cells(tmp_path)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_CHARS", 1000)
    with pytest.raises(InputError, match="over 1,000 characters"):
        cells(write(tmp_path, "a.csv", "name\n" + "x" * 5000))


CELL = st.text(st.characters(codec="utf-8"), max_size=8).map(lambda text: f"x{text}x")
JSON = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=30),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "note"), *rows])
    path = write(tmp_path_factory.getbasetemp(), "fuzz.csv", text.getvalue())
    assert [tuple(row.values()) for row in cells(path)] == rows


@given(st.lists(JSON, max_size=4), JSON, st.integers(1, 40), st.sampled_from([None, 1]))
def test_streamed_json_equals_the_standard_parser(tmp_path_factory, notes, extra, chunk, indent):
    records = [{"note": note} for note in notes]
    text = json.dumps({"before": extra, "features": records, "after": extra}, indent=indent)
    path = write(tmp_path_factory.getbasetemp(), "fuzz.json", text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "CHUNK_CHARS", chunk)
        assert [record for _, record in json_records.json_records(path)] == records


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "+09:00", "-03:30", "UTC"])
def test_parquet_keeps_local_times_under_any_name_and_compression(tmp_path, zone):
    table = pyarrow.table({"name": pyarrow.array([1_700_000_000], pyarrow.timestamp("s", zone))})
    pyarrow.parquet.write_table(table, path := tmp_path / "a[1]*.parquet")
    (packed := tmp_path / "a1.parquet.gz").write_bytes(gzip.compress(path.read_bytes()))
    for each in (path, packed):
        [row] = read_table(each, {"name": ()})
        assert row.cells["name"].isoformat() == table["name"][0].as_py().isoformat()


@pytest.mark.parametrize("has_arrow_schema", [True, False])
def test_parquets_uuids_are_text_and_its_maps_have_paths(tmp_path, has_arrow_schema):
    id, texts = uuid.UUID(int=7), pyarrow.map_(pyarrow.string(), pyarrow.string())
    table = pyarrow.table(
        {
            "id": pyarrow.array([id.bytes], pyarrow.uuid()),
            "tags": pyarrow.array([[("name", "Säde")]], texts),
        }
    )
    pyarrow.parquet.write_table(table, path := tmp_path / "a.pq", store_schema=has_arrow_schema)
    assert list(parquet_records(path)) == [(1, {"id": str(id), "tags": {"name": "Säde"}})]


def test_a_parquet_file_cut_anywhere_is_refused_in_one_sentence(tmp_path, capfd):
    pyarrow.parquet.write_table(pyarrow.table({"name": ["Säde"]}), path := tmp_path / "a.parquet")
    whole = path.read_bytes()
    for length in range(1, len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="not a whole Parquet file"):
            list(parquet_records(path))
    assert capfd.readouterr().err == ""
