import gzip

import pytest
from click.testing import CliRunner

from indexer.errors import InputError
from search_app.cli.main import worthwalk
from search_app.evaluation import read_qrels
from search_app.evaluation.query_files import read_queries
from tests.support.catalogs import read

TABLE = "name\tlat\tlon\r\n{}\t60.17\t24.94\r\n"


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Bäcker’s"), ("UTF-16", "Süß"), ("shift_jis", "喫茶店")]
)
@pytest.mark.parametrize("text", [TABLE, '[{{"name": "{}", "lat": 60.17, "lon": 24.94}}]'])
def test_a_file_is_read_in_the_named_encoding_and_never_guessed(tmp_path, encoding, name, text):
    content = text.format(name).encode(encoding)
    for file, saved in (("a.txt", content), ("a.txt.gz", gzip.compress(content))):
        (tmp_path / file).write_bytes(saved)
        assert read(tmp_path / file, encoding=encoding).only.name == name
        with pytest.raises(InputError, match=r"not UTF-8 text.*--encoding"):
            read(tmp_path / file)


@pytest.mark.parametrize(
    ("name", "saved_as", "named", "message"),
    [
        ("Café", "utf-8", "cp1252", "is UTF-8 text, not cp1252"),
        ("Cafe", "utf-8-sig", "latin-1", "is UTF-8 text, not latin-1"),
        ("Cafe", "utf-8", "utf-16", "is not utf-16 text"),
        ("Cafe", "utf-8", "klingon", "“klingon” is not a text encoding"),
        ("Cafe", "utf-8", "base64", "“base64” is not a text encoding"),
    ],
)
def test_a_wrong_encoding_is_named(tmp_path, name, saved_as, named, message):
    (tmp_path / "a.tsv").write_bytes(TABLE.format(name).encode(saved_as))
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.tsv", encoding=named)


def test_naming_utf_8_still_skips_the_byte_order_mark(tmp_path):
    (tmp_path / "a.json").write_text('[{"name": "Café", "lat": 60.1, "lon": 24.9}]', "utf-8-sig")
    assert read(tmp_path / "a.json", encoding="UTF8").only.name == "Café"


def test_other_tables_take_an_encoding_too(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("query,lat,lon\ncafé,60.1,24.9\n", "cp1252")
    assert read_queries(path, encoding="cp1252")[0].text == "café"
    path.write_text("1 0 café 2\n", "utf-16")
    assert read_qrels(path, "utf-16") == {"1": {"café": 2}}
    path.write_text("text,stars\nA lovely café,5\n", "cp1252")
    arguments = ["sentiment", "label", str(path), "--encoding", "cp1252"]
    assert "lovely café" in CliRunner().invoke(worthwalk, arguments).output
