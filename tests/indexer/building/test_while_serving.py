"""Writers, as a server on another host sees them. `benchmarks.drills` does this at length."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from indexer import build_index, delete_from_index, rollback_index, update_index
from indexer.writing import catch_up
from search_app import Worthwalk
from tests.support.overpass import stand_in
from tests.support.streets import grid_town, write_osm
from tests.support.worlds import CENTRE, index_world, place


def nearest(worthwalk):
    found = worthwalk.search(lat=CENTRE.lat, lon=CENTRE.lon, sort="nearest")["features"]
    return tuple((each["properties"]["name"], each["properties"]["distance_m"]) for each in found)


@contextmanager
def searched(settings):
    """Yields the set of distinct answers, which is complete when the block ends."""
    answers, done = set(), threading.Event()

    def search(worthwalk):
        while not done.wait(0.02):
            answers.add(nearest(worthwalk))
        worthwalk.refresh()
        answers.add(nearest(worthwalk))

    with Worthwalk(settings) as worthwalk, ThreadPoolExecutor(1) as pool:
        answers.add(nearest(worthwalk))
        searching = pool.submit(search, worthwalk)
        try:
            yield answers
        finally:
            done.set()
        searching.result()


def test_no_answer_mixes_two_generations(settings, tmp_path):
    one = [place("a", "A1", north_m=100), place("b", "B1", north_m=200)]
    other = [place("a", "A2", north_m=400), place("b", "B2", north_m=300)]
    index_world(settings, one)
    with searched(replace(settings, home=tmp_path)) as answers:
        index_world(settings, other)
        rollback_index(settings)
        index_world(settings, other)
    assert answers == {(("A1", 100), ("B1", 200)), (("B2", 300), ("A2", 400))}


def test_a_moved_place_never_drops_out_of_sight(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(catch_up, "SERVERS_NOTICE_S", 2.5)
    index_world(settings, [place("a", north_m=100)])
    with searched(replace(settings, home=tmp_path)) as answers:
        update_index(settings, places=[place("a", north_m=300)])
    assert answers == {(("A", 100),), (("A", 300),)}


def test_an_area_gives_streets_and_places_that_updates_join(settings, tmp_path):
    cafe = {(100, 0): {"amenity": "cafe", "name": "Juniper"}}
    town = write_osm(tmp_path / "town.osm", grid_town(4), nodes=cafe, centre=CENTRE)
    with stand_in(town, "Town") as server:
        build_index(
            replace(settings, overpass_url=server.url, nominatim_url=server.url), area="Town"
        )

    with Worthwalk(settings) as worthwalk:
        (juniper,) = worthwalk.search("juniper", lat=CENTRE.lat, lon=CENTRE.lon)["features"]
        update_index(settings, places=[place("new", north_m=200, east_m=100)])
        worthwalk.refresh()
        assert nearest(worthwalk) == (("Juniper", 100), ("New", 300))
        delete_from_index(settings, places=juniper["id"])
        worthwalk.refresh()
        assert nearest(worthwalk) == (("New", 300),)
