import csv

import geopandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import values
from indexer.errors import InputError
from indexer.records import Place, Position, Review
from indexer.sources.export import write_catalog
from tests.support.catalogs import read

ENDINGS = ["geojson", "jsonl", "csv", "csv.gz", "parquet"]
FULL = Place(
    id="-1", name="=Juniper()", lat=-33.9, lon=-70.6, address="+1 Main St", other_ids=("osm-n1",),
    other_names=("A; B", "@c"), categories=("bar, grill", "cafe"), description="'Tis\ngood",
    rating=4.5, rating_count=0, price=2, opening_hours="Fr 20:00-03:00", wheelchair="limited",
    website="https://example.org", entrances=(Position(-33.91, -70.61),), closed=True, sample=True,
)  # fmt: skip
REVIEWS = [
    Review(id="2", place_id="-1", text="=cmd|' /C'!A0", stars=1.5,
           reviewer=values.reviewer_hash("u"), date="2021-03-04"),
    Review(id="1", place_id="-1", text="", stars=5),
]  # fmt: skip
TWINS = [Place(id=id, name="Twin", lat=-33.8, lon=-70.5) for id in "ab"]
CATALOG = [(FULL, REVIEWS), *((twin, []) for twin in TWINS)]
AWKWARD_TEXT = st.text("'=+-@\",;\n\t[{é😀a1 ", min_size=1).map(values.prose).filter(bool)


def read_back(path):
    found = read([path])
    assert not found.report.rejected
    return list(zip(found.places.values(), found.reviews.values(), strict=True))


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_export_imports_again_whole(tmp_path, ending):
    write_catalog(tmp_path / f"out.{ending}", iter(CATALOG))
    assert read_back(tmp_path / f"out.{ending}") == CATALOG


@settings(max_examples=10)
@given(st.lists(AWKWARD_TEXT, min_size=10, max_size=10))
def test_any_text_survives_and_none_is_a_formula(tmp_path_factory, texts):
    catalog = [
        (
            Place(id=id, name=values.label(text), lat=60.1, lon=24.9),
            [Review(id=f"r{id}", place_id=id, text=text)],
        )
        for id, text in zip("abcdefghij", texts, strict=True)
    ]
    for ending in ENDINGS:
        write_catalog(path := tmp_path_factory.getbasetemp() / f"fuzz.{ending}", catalog)
        assert read_back(path) == catalog
    with path.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as stream:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(stream) for cell in row)


def test_other_tools_read_the_geographic_formats(tmp_path):
    for ending, reader in (("geojson", geopandas.read_file), ("parquet", geopandas.read_parquet)):
        write_catalog(tmp_path / f"out.{ending}", CATALOG)
        assert list(reader(tmp_path / f"out.{ending}").geometry.y) == [-33.9, -33.8, -33.8]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def failing():
        yield CATALOG[0]
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_catalog(tmp_path / "out.csv", failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(InputError, match="must end in"):
        write_catalog(tmp_path / "out.doc", CATALOG)
    with pytest.raises(InputError, match="cannot be written"):
        write_catalog(tmp_path / "nowhere" / "out.csv", CATALOG)


def test_an_export_from_a_newer_release_is_refused():
    with pytest.raises(InputError, match="newer Worthwalk"):
        read([[{"name": "A", "lat": 60.1, "lon": 24.9, "worthwalk_format": 2}]])
