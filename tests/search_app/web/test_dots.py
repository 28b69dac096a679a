from indexer import delete_from_index
from indexer.records import Position
from search_app import Worthwalk
from search_app.web.app import create_app
from tests.support.tiles import read_tile, tile_at
from tests.support.worlds import index_world, place


def test_with_no_streets_a_deleted_place_loses_its_dot(settings, tmp_path):
    places = [place("kept"), place("gone", north_m=5000)]
    index_world(settings, places)
    delete_from_index(settings, places=["gone"])
    with Worthwalk(settings) as worthwalk:
        web = create_app(worthwalk).test_client()
        tiles = [tile_at(Position(each.lat, each.lon), 15) for each in places]
        drawn = [web.get("/tiles/any/{}/{}/{}.mvt".format(*tile)).data for tile in tiles]
    assert [len(read_tile(*each, tmp_path)) for each in zip(drawn, tiles, strict=True)] == [1, 0]
