import json

import networkx as nx
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.basemap.build import build_basemap
from indexer.basemap.packing import place_dots
from indexer.basemap.store import Basemap
from indexer.basemap.tiles import cut_tile
from indexer.errors import TooNewError
from indexer.streets.build import build_streets
from tests.support.streets import at, way, write_osm
from tests.support.tiles import mercator_m, read_tile, tile_at

FRAME = [way((-400, -400), (400, -400)), way((-400, 400), (400, 400))]


def ring(west, south, east, north, **tags):
    corners = [(west, south), (east, south), (east, north), (west, north)]
    return way(*corners, corners[0], **{"highway": None} | tags)


class Drawn:
    def __init__(self, basemap, folder):
        self.basemap, self.folder = basemap, folder

    def tile(self, east_m=0, north_m=0, zoom=15):
        tile = tile_at(at(east_m, north_m), zoom)
        return read_tile(cut_tile(self.basemap, *tile), tile, self.folder)

    def at(self, east_m, north_m, zoom=15):
        """The kinds and names within about a metre of a position."""
        point = mercator_m(at(east_m, north_m))
        shapes = self.tile(east_m, north_m, zoom)
        return {key for key, shape in shapes.items() if shape.distance(point) < 2 ** (16 - zoom)}


def draw(folder, ways, name="town.osm.pbf", **options):
    written = write_osm(folder / name.lower(), ways, **options)
    build_basemap([written.rename(folder / name)], folder / "basemap")
    return Drawn(Basemap.load(folder / "basemap"), folder)


@pytest.mark.parametrize("name", ["town.osm.pbf", "town.osm", "TOWN.OSM"])
def test_streets_water_parks_and_buildings_are_drawn_where_they_are(tmp_path, name):
    ways = [
        way((0, 0), (300, 0), highway="primary", name="Hämeentie 大街"),
        way((0, 50), (300, 50), highway="footway"),
        way((0, 20), (300, 20), highway="footway", footway="sidewalk"),
        ring(0, 100, 200, 300, leisure="park", name="Linden Park"),
        ring(0, -200, 200, -100, natural="water"),
        ring(250, 100, 280, 130, building="yes", name="Depot"),
    ]
    drawn = draw(tmp_path, ways, name, nodes={(-50, 0): {"place": "suburb", "name": "Oldtown"}})
    assert drawn.at(150, 0) == {("primary", "Hämeentie 大街")}
    assert drawn.at(150, 50) == {("path", "")}
    assert drawn.at(150, 20) == set()
    assert drawn.at(100, 200) == {("green", ""), ("park", "Linden Park")}
    assert drawn.at(100, -150) == {("water", "")}
    assert drawn.at(260, 110) == {("building", "")}
    assert drawn.at(-50, 0) == {("district", "Oldtown")}


def test_a_wide_view_leaves_out_small_things_and_names(tmp_path):
    ways = [
        way((0, 0), (900, 0), highway="primary", name="High Street"),
        way((0, 50), (900, 50), name="Back Lane"),
        ring(0, 100, 20, 120, natural="water"),
    ]
    assert set(draw(tmp_path, ways).tile(zoom=10)) == {("primary", "")}


def test_a_street_s_ways_are_joined_so_that_its_name_fits(tmp_path):
    ways = [way((x, 0), (x + 10, 0), name="Long Lane") for x in range(0, 100, 10)]
    assert shapely.get_num_geometries(draw(tmp_path, ways).tile()["street", "Long Lane"]) == 1


def test_a_clipped_street_is_not_drawn_across_its_gap(tmp_path):
    street = way((0, 0), (50, 0), (100, 900), (150, 0), (200, 0))
    drawn = draw(tmp_path, [street], missing=[(100, 900)])
    assert drawn.at(25, 0) == drawn.at(175, 0) == {("street", "")}
    assert drawn.at(100, 0) == set()


def test_a_river_whose_ends_the_extract_lacks_keeps_its_water_and_its_island(tmp_path):
    north = way((-300, 60), (0, 80), (300, 60), (2000, 0), highway=None)
    south = way((-300, -60), (0, -80), (300, -60), (2000, 0), highway=None)
    island = ring(-20, -20, 20, 20)
    members = [(north, "outer"), (south, "outer"), (island, "inner")]
    river = ({"type": "multipolygon", "natural": "water"}, members)
    drawn = draw(tmp_path, [north, south, island], relations=[river], missing=[(2000, 0)])
    assert drawn.at(150, 0) == drawn.at(-150, 0) == {("water", "")}
    assert drawn.at(0, 0) == drawn.at(150, 150) == set()


@pytest.mark.parametrize("heading", [1, -1])
def test_the_sea_lies_to_the_right_of_a_coast_that_stops_short(tmp_path, heading):
    coast = [(-350, 0), (0, 30), (350, 0)][::heading]
    town = [way((-100, y * heading), (100, y * heading)) for y in (100, 120, 140, 160)]
    drawn = draw(tmp_path, [*FRAME, *town, way(*coast, highway=None, natural="coastline")])
    assert drawn.at(0, -200 * heading) == {("sea", "")}
    assert drawn.at(0, 200 * heading) == set()


def test_the_sea_surrounds_an_island(tmp_path):
    drawn = draw(tmp_path, [*FRAME, ring(-500, -500, 500, 500, natural="coastline")])
    assert drawn.at(0, 0) == set()
    assert drawn.at(600, 0) == drawn.at(0, 20_000) == {("sea", "")}


def test_an_islet_does_not_flood_a_town_whose_own_coast_is_missing(tmp_path):
    assert draw(tmp_path, [*FRAME, ring(600, 0, 700, 100, natural="coastline")]).at(0, 0) == set()


def test_streets_from_a_graph_are_drawn_with_their_names(tmp_path):
    graph = nx.MultiDiGraph()
    for node, east_m in enumerate((0, 200)):
        graph.add_node(node, y=at(east_m, 0).lat, x=at(east_m, 0).lon)
    graph.add_edges_from([(0, 1), (1, 0)], name="Graph Street", highway="residential")
    build_basemap([], tmp_path, build_streets([graph]))
    assert Drawn(Basemap.load(tmp_path), tmp_path).at(100, 0) == {("street", "Graph Street")}


def test_places_alone_are_dots(tmp_path):
    drawn = Drawn(place_dots(np.array([at(0, 0), at(40, 40)])), tmp_path)
    assert drawn.at(0, 0) == drawn.at(40, 40) == {("place", "")}
    assert drawn.at(20, 20) == set()


def test_a_newer_format_is_refused(tmp_path):
    build_basemap([], tmp_path)
    assert cut_tile(Basemap.load(tmp_path), 0, 0, 0) == b""
    (tmp_path / "basemap.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(TooNewError, match="newer"):
        Basemap.load(tmp_path)


points = st.tuples(st.integers(-1500, 1500), st.integers(-1500, 1500))


@settings(max_examples=25)
@given(
    st.lists(points, min_size=3, max_size=9, unique=True), st.lists(points, min_size=3, max_size=3)
)
def test_any_outline_keeps_its_inside_across_tiles(tmp_path_factory, corners, probes):
    lake = way(*corners, corners[0], highway=None, natural="water")
    drawn = draw(tmp_path_factory.mktemp("lake"), [lake])
    expected = shapely.make_valid(shapely.Polygon(corners))
    shore = shapely.LineString(lake.points)
    for probe in [*probes, expected.point_on_surface().coords[0]]:
        if shore.distance(shapely.Point(probe)) > 5:
            assert bool(drawn.at(*probe)) == expected.contains(shapely.Point(probe))


@pytest.mark.parametrize("zoom", [12, 13, 14, 16])
def test_no_polygon_crosses_itself_once_it_is_clipped_simplified_and_rounded(tmp_path, zoom):
    rng = np.random.default_rng(zoom)
    angles = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    shore = (rng.uniform(20, 900, len(angles)) * [np.cos(angles), np.sin(angles)]).T.tolist()
    lake = way(*map(tuple, [*shore, shore[0]]), highway=None, natural="water")
    build_basemap([write_osm(tmp_path / "lake.osm", [lake])], tmp_path / "map")
    tile = tile_at(at(0, 0), zoom)
    found = read_tile(cut_tile(Basemap.load(tmp_path / "map"), *tile), tile, tmp_path, clip=False)
    assert found["water", ""].contains(mercator_m(at(0, 0)))
    assert shapely.is_valid(shapely.get_parts(found["water", ""])).all()


def test_a_map_drawn_in_parts_is_the_same_map(tmp_path, monkeypatch):
    ways = [way((x, 0), (x + 50, 0), name="Long Road") for x in range(0, 300, 50)]
    ways += [ring(x, 20, x + 30, 50, building="yes") for x in range(0, 300, 50)]
    ways += [ring(0, 100, 200, 300, leisure="park", name="Linden Park"), *FRAME]
    ways += [way((-500, -100), (500, -100), highway=None, natural="coastline")]
    whole = draw(tmp_path, ways)
    tile, count = whole.tile(), len(whole.basemap.features)
    monkeypatch.setattr("indexer.basemap.osm.SHAPES_AT_ONCE", 4)
    parts = draw(tmp_path, ways, "again.osm.pbf")
    assert len(parts.basemap.features) == count
    assert parts.tile().keys() == tile.keys() >= {("street", "Long Road"), ("building", "")}
    assert all(shape.equals(tile[key]) for key, shape in parts.tile().items())
