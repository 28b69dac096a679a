import gzip
import json

import pytest

from indexer.errors import InputError
from indexer.sources.formats.tables import read_table
from tests.support.catalogs import write

POSITIONS = "id,lat,lon\n1,60.17112,24.94123\n2,60.18223,24.95234\n"
DATES = "id,text,date\n1,Good,2024-03-14\n2,Bad,2024-04-02\n"
SENTENCES = "id,text\n" + "".join(f"{n},Visit {n} was fine.\n" for n in range(40))
WORDS = "id,kind\n" + "1,bakery\n2,wine bar\n" * 20
LINES = "".join(json.dumps({"id": n, "at": {"lat": 60.1}}) + "\n" for n in range(3))


def count(path):
    return len(list(read_table(path, {"id": (), "text": ()})))


@pytest.mark.parametrize(
    ("before", "last"),
    [
        *((POSITIONS, "3,60.19334,24.96345"[:end]) for end in range(1, 17)),
        (POSITIONS, "3,60.19334,24.96345\0\0"),
        (DATES, "3,Fine,2024-05-2"),
        (DATES, '3,"Fine, but'),
        (SENTENCES, "41,The soup was not"),
        (WORDS, "3,bak"),
        (LINES, '{"id": 3, "at": {"lat": 60.1}'),
        (LINES.partition("\n")[0] + "\n", '{"id": 3, "a'),
        ("[", '{"id": 1}, {"id": 2'),
    ],
)
def test_a_file_cut_inside_a_row_is_refused(tmp_path, before, last):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress((before + last).encode()))
    for path in (write(tmp_path, "a.txt", before + last), tmp_path / "a.txt.gz"):
        with pytest.raises(InputError, match="cut short"):
            count(path)


def test_a_cut_inside_a_character_or_an_archive_is_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("id,text\n1,Café".encode()[:-1])
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(SENTENCES.encode())[:-20])
    for name in ("a.csv", "a.csv.gz"):
        with pytest.raises(InputError, match="cut short"):
            count(tmp_path / name)


@pytest.mark.parametrize(
    ("before", "last"),
    [
        (POSITIONS, "3,60.19334,24.96345"),
        (POSITIONS, "3,60.19,24.963"),
        (POSITIONS, "3,60.19334,9.96345"),
        (POSITIONS, "Exported on Monday"),
        (POSITIONS, "3,60.2,24.9\n"),
        (DATES, "3,Fine,"),
        ("id,rating\n1,4.5\n2,3.5\n", "3,4"),
        ("id,text,more\n1,Good,x\n2,Bad\n", "3,Fine"),
        (SENTENCES, '41,"No full stop"'),
        (WORDS, "3,wine"),
        (LINES, '{"id": 3}'),
    ],
)
def test_a_whole_file_needs_no_final_line_break(tmp_path, before, last):
    expected = count(write(tmp_path, "a.txt", before)) + 1
    assert count(write(tmp_path, "a.txt", before + last)) == expected
