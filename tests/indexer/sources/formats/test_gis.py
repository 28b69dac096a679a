"""Shapefile, GeoPackage, KML and GPX, as a GIS or a device saves them."""

import struct
import subprocess
import sys
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely

from indexer.errors import InputError
from tests.support.catalogs import read, write

LAT, LON = 60.17, 24.94
POINT = shapely.Point(LON, LAT)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def save(path, shape=POINT, crs=3067, layer=None, encoding=None, **columns):
    frame = geopandas.GeoDataFrame([columns or {"name": "Säde"}], geometry=[shape], crs=4326)
    frame = frame.to_crs(crs) if crs else frame.set_crs(None, allow_override=True)
    frame.to_file(path, layer=layer, encoding=encoding, driver={".kml": "KML"}.get(path.suffix))
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            archive.write(file, f"export/{file.name}")
            archive.writestr(f"__MACOSX/export/._{file.name}", "")
    return path


def position(place):
    return pytest.approx((place.lat, place.lon), abs=1e-5)


@pytest.mark.parametrize("crs", [4326, 3067, 3857, 2393])
@pytest.mark.parametrize("ending", [".shp", ".gpkg", ".zip"])
@pytest.mark.parametrize("shape", [POINT, POINT.buffer(0.001)])
def test_a_shape_is_placed_by_the_files_own_coordinate_system(tmp_path, crs, ending, shape):
    file = tmp_path / f"a{ending.replace('zip', 'shp')}"
    save(file, shape, crs, name="Säde", X=385_000.0, Y=6_672_000.0, Lat=1.0)
    if ending == ".zip":
        file = zipped(tmp_path / "all.zip", list(tmp_path.iterdir()))
    place = read([file]).only
    assert place.name == "Säde"
    assert position(place) == (LAT, LON)


def test_ten_letter_names_are_understood_where_they_are_sure(tmp_path):
    columns = {
        "business_name": "Säde", "opening_hours": "24/7", "description": "Small", "review_count": 7,
        "addr:street": "Kuja", "addr:housenumber": "4", "operating_licence": "closed",
    }  # fmt: skip
    file = save(tmp_path / "a.shp", **columns)
    found = read([file])
    place = found.only
    assert (place.name, place.opening_hours, place.description) == ("Säde", "24/7", "Small")
    assert (place.address, place.rating_count, place.closed) == ("Kuja 4", 7, False)
    assert found.report.files[0].unused_columns == ["operating_"]
    assert read([file], columns={"name": "descriptio"}).only.name == "Small"


def test_a_cut_name_never_displaces_a_whole_one(tmp_path):
    file = save(tmp_path / "a.shp", name="Säde", business_number="123")
    assert read([file]).only.name == "Säde"


@pytest.mark.parametrize("ending", [".shx", ".dbf", ".prj"])
def test_a_missing_part_of_a_shapefile_is_named(tmp_path, ending):
    save(tmp_path / "a.shp").with_suffix(ending).unlink()
    with pytest.raises(InputError, match=f"needs a{ending}"):
        read([tmp_path / "a.shp"])


@pytest.mark.parametrize("name", ["a.shp", "a.shx", "a.dbf", "a.gpkg"])
def test_a_file_cut_short_is_refused(tmp_path, name):
    file, part = save(tmp_path / ("a.gpkg" if name == "a.gpkg" else "a.shp")), tmp_path / name
    content = part.read_bytes()
    part.write_bytes(content[: len(content) // 2 if name == "a.gpkg" else -6])
    with pytest.raises(InputError, match=r"damaged|not a whole"):
        read([file])


def test_a_shapefiles_encoding_is_its_own_or_else_never_guessed(tmp_path):
    file = save(tmp_path / "a.shp", encoding="cp1251", name="Кафе")
    assert read([file]).only.name == "Кафе"
    file.with_suffix(".cpg").unlink()
    with pytest.raises(InputError, match="--encoding"):
        read([file])
    assert read([file], encoding="cp1251").only.name == "Кафе"
    save(tmp_path / "b.shp", name="Кафе").with_suffix(".cpg").unlink()
    assert read([tmp_path / "b.shp"]).only.name == "Кафе"


@pytest.mark.parametrize(
    ("cpg", "mark", "encoding"),
    [
        ("ANSI 1251", 0, "cp1251"),
        ("88595", 0, "iso8859-5"),
        ("65001", 0x57, "utf-8"),
        ("", 0x65, "cp866"),
    ],
)
def test_the_ways_to_name_a_shapefiles_encoding(tmp_path, cpg, mark, encoding):
    file = save(tmp_path / "a.shp", encoding=encoding, name="Кафе")
    file.with_suffix(".cpg").write_text(cpg)
    table = bytearray(file.with_suffix(".dbf").read_bytes())
    table[29] = mark
    file.with_suffix(".dbf").write_bytes(table)
    assert read([file]).only.name == "Кафе"


@pytest.mark.parametrize("ending", [".shp", ".gpkg", ".kml"])
def test_a_place_lies_on_its_shape_and_not_in_a_hole(tmp_path, ending):
    ring = POINT.buffer(0.002) - POINT.buffer(0.001)
    bend = shapely.LineString([(LON, LAT), (LON + 0.01, LAT), (LON + 0.01, LAT + 0.01)])
    for name, shape in (("a", ring), ("b", bend)):
        place = read([save(tmp_path / f"{name}{ending}", shape, 4326)]).only
        assert shape.distance(shapely.Point(place.lon, place.lat)) < 1e-6


def test_a_deleted_row_or_a_missing_shape_shifts_no_other_position(tmp_path):
    shapes = [shapely.Point(25, LAT), None, POINT]
    frame = geopandas.GeoDataFrame({"name": ["Gone", "Nowhere", "Säde"]}, geometry=shapes, crs=4326)
    frame.to_file(file := tmp_path / "a.shp")
    table = file.with_suffix(".dbf")
    table.write_bytes(table.read_bytes().replace(b" Gone", b"*Gone"))
    found = read([file])
    assert (found.only.name, position(found.only)) == ("Säde", (LAT, LON))
    assert found.report.rejected == {"no position": 1}


@pytest.mark.parametrize("crs", [4326, 3067, 3857])
def test_geoparquet_is_read_in_its_own_coordinate_system(tmp_path, crs):
    frame = geopandas.GeoDataFrame({"name": ["Säde", "Lost"]}, geometry=[POINT, None], crs=4326)
    frame.to_crs(crs).to_parquet(file := tmp_path / "a.parquet")
    found = read([file])
    assert position(found.only) == (LAT, LON)
    assert found.report.rejected == {"no position": 1}


def test_a_geopackages_false_is_not_the_number_0(tmp_path):
    assert not read([save(tmp_path / "a.gpkg", name="Säde", open=False)]).only.closed
    assert read([save(tmp_path / "b.gpkg", name="Säde", open=0)]).only.closed


def test_a_geopackage_without_a_coordinate_system_is_refused(tmp_path):
    with pytest.raises(InputError, match="no coordinate system"):
        read([save(tmp_path / "a.gpkg", crs=None)])


def test_a_geopackage_gives_its_layers_of_places_and_reviews(tmp_path):
    file = save(tmp_path / "a.gpkg", layer="cafes", id=7, name="Säde")
    save(file, shapely.Point(24.95, LAT).buffer(0.001), 3857, "parks", name="Puisto")
    save(file, shapely.LineString([(LON, LAT), (25, LAT)]), layer="roads", name="Kuja")
    save(file, layer="trees", height=9)
    reviews = pd.DataFrame([{"place_id": 7, "text": "Good", "stars": 5}])
    pyogrio.write_dataframe(reviews, file, layer="reviews")
    found = read([file])
    assert sorted(place.name for place in found.places.values()) == ["Puisto", "Säde"]
    assert found.texts("7") == ["Good"]
    assert any("roads" in line and "trees" in line for line in found.report.lines())


def test_a_curved_outline_is_read(tmp_path):
    ring = struct.pack("<BII6d", 1, 8, 3, LON - 0.001, LAT, LON + 0.001, LAT, LON - 0.001, LAT)
    circle = np.array([struct.pack("<BII", 1, 10, 1) + ring], object)
    names, file = [np.array(["Säde"], object)], tmp_path / "a.gpkg"
    pyogrio.raw.write(file, circle, names, ["name"], geometry_type="Unknown", crs="EPSG:4326")
    assert position(read([file]).only) == (LAT, LON)


KML = f"""<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://earth.google.com/kml/2.1" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>
<NetworkLink><Link><href>other.kml</href></Link></NetworkLink>
<Folder><name>Cafes</name>
 <Placemark><name>Säde</name><description><![CDATA[owner: Private<br>rating: 4]]></description>
  <ExtendedData><Data name="owner"><value>Private</value></Data>
   <Data name="rating"><value>4</value></Data></ExtendedData>
  <Point><coordinates> {LON},{LAT},0 </coordinates></Point></Placemark>
 <Placemark><name>Nowhere</name></Placemark>
 <Folder><name>Parks</name>
  <Placemark><name>Puisto</name><description><![CDATA[<b>Oaks</b> &amp; elms]]></description>
   <ExtendedData><SchemaData><SimpleData name="website">example.org</SimpleData></SchemaData>
   </ExtendedData><Polygon><outerBoundaryIs><LinearRing><coordinates>
   24.95,60.17 24.96,60.17 24.96,60.18 24.95,60.18 24.95,60.17
   </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder>
 <Placemark><name>Walk</name><gx:Track><gx:coord>24.9 60.1 0</gx:coord></gx:Track></Placemark>
</Folder></Document></kml>"""


@pytest.mark.parametrize("is_zipped", [False, True])
def test_kml_is_read_from_every_folder_with_its_data(tmp_path, is_zipped):
    write(tmp_path, "other.kml", KML.replace("Säde", "Linked"))
    file = write(tmp_path, "doc.kml", KML)
    file = zipped(tmp_path / "a.kmz", [file]) if is_zipped else file
    found = read([file], columns={"categories": "folder"})
    park, cafe = sorted(found.places.values(), key=lambda place: place.name)
    assert (cafe.name, cafe.rating, cafe.description) == ("Säde", 4, "")
    assert (cafe.categories, park.categories) == (("cafes",), ("parks",))
    assert (park.description, park.website) == ("Oaks & elms", "https://example.org")
    assert (position(cafe), position(park)) == ((LAT, LON), (60.175, 24.955))
    assert found.report.rejected == {"no position": 1}
    summary = "\n".join(found.report.lines())
    assert all(word in summary for word in ("owner", "Tracks", "Network links"))
    assert "Private" not in summary


def test_a_damaged_kmz_is_refused(tmp_path):
    file = zipped(tmp_path / "a.kmz", [write(tmp_path, "doc.kml", KML)])
    file.write_bytes(file.read_bytes().replace(b"Puisto", b"Puisti"))
    with pytest.raises(InputError, match="not a whole zip"):
        read([file])


def test_a_long_kml_file_keeps_each_name_with_its_point(tmp_path):
    marks = "".join(
        f"<Placemark id='{n}'><name>N{n}</name><Point><coordinates>{LON + n / 1e5},{LAT}"
        "</coordinates></Point></Placemark>"
        for n in range(2500)
    )
    found = read([write(tmp_path, "a.kml", f"<kml><Document>{marks}</Document></kml>")])
    assert len(found.places) == 2500
    assert all(round((each.lon - LON) * 1e5) == int(id) for id, each in found.places.items())


WAYPOINT = f"""<wpt lat="{LAT}" lon="{LON}"><name>Säde</name><desc>Small</desc>
    <link href="https://example.org"/><type>Cafe</type></wpt>"""
GPX = f"""<?xml version="1.0"?><gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">
    {WAYPOINT}<trk><name>Walk</name><trkseg><trkpt lat="60.1" lon="24.9"/></trkseg></trk></gpx>"""


def test_waypoints_are_places_and_tracks_are_not(tmp_path):
    found = read([write(tmp_path, "a.gpx", GPX)])
    place = found.only
    assert (place.name, place.description, place.categories) == ("Säde", "Small", ("cafe",))
    assert (position(place), place.website) == ((LAT, LON), "https://example.org")
    assert "Tracks" in found.report.lines()[-1]
    with pytest.raises(InputError, match="no waypoints"):
        read([write(tmp_path, "b.gpx", GPX.replace(WAYPOINT, ""))])


def test_odd_coordinates_are_read_rightly_or_rejected(tmp_path):
    odd = WAYPOINT.replace(str(LAT), "60,17") + WAYPOINT.replace(str(LAT), "north")
    marks = "".join(
        f"<k:Placemark><k:name>A</k:name><k:Point><k:coordinates>{text}</k:coordinates>"
        "</k:Point></k:Placemark>"
        for text in (f"{LON}, {LAT}", "24,94,60,17")
    )
    kml = f'<k:kml xmlns:k="http://www.opengis.net/kml/2.2">{marks}</k:kml>'
    for name, text in (("a.gpx", GPX.replace(WAYPOINT, odd)), ("a.kml", kml)):
        found = read([write(tmp_path, name, text)])
        assert (position(found.only), found.report.rejected.total()) == ((LAT, LON), 1)


@pytest.mark.parametrize(("name", "text"), [("a.kml", KML), ("a.gpx", GPX)])
def test_xml_that_is_cut_short_is_refused(tmp_path, name, text):
    with pytest.raises(InputError, match="cut short"):
        read([write(tmp_path, name, text[:-30])])


@pytest.mark.parametrize("ending", [".shp", ".gpkg", ".kml", ".kmz", ".gpx", ".zip", ".vrt"])
def test_a_file_that_only_points_at_another_is_not_followed(tmp_path, ending):
    other = save(tmp_path / "a.shp").replace(tmp_path / "b.shp")
    pointer = f"""<OGRVRTDataSource><OGRVRTLayer name="waypoints"><SrcLayer>c</SrcLayer>
        <SrcDataSource>{save(other.with_name("c.shp"))}</SrcDataSource></OGRVRTLayer>
        </OGRVRTDataSource>"""
    with pytest.raises(InputError):
        read([write(tmp_path, f"a{ending}", pointer)])


def test_a_path_is_only_a_path(tmp_path):
    folder = tmp_path / "a.zip!b;c?"
    folder.mkdir()
    assert read([save(tmp_path / "a.gpkg").replace(folder / "Eat!.GPKG")]).only.name == "Säde"
    archive = zipped(tmp_path / "a.zip", [save(tmp_path / "b.gpkg")])
    with pytest.raises(InputError, match="does not exist"):
        read([f"/vsizip/{archive}/export/b.gpkg"])


def test_coordinate_systems_are_loaded_only_for_these_formats():
    modules = "search_app.cli.main, search_app.api, indexer.sources.reading"
    code = f"import sys, {modules}; print('pyproj' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
