"""A long-running process, while the data set or this host's files change under it."""

import time
from concurrent.futures import ThreadPoolExecutor

import indexer
from indexer.generations import live_generation
from search_app import Worthwalk
from search_app.dataset import live
from tests.support.worlds import CENTRE, index_world, place, reviews_of

PLACES = [place("a", categories=("cafe",)), place("b", north_m=50, categories=("cafe",))]


def test_every_request_waits_for_a_check_that_is_due(settings):
    index_world(settings, PLACES)
    with Worthwalk(settings) as worthwalk, ThreadPoolExecutor(8) as pool:
        worthwalk._live.warm_up(lambda snapshot: time.sleep(0.3))
        indexer.delete_from_index(settings, places=["a"])
        time.sleep(live.CHECK_INTERVAL_S)
        counts = list(pool.map(lambda _: worthwalk.status()["places"], range(8)))
    assert counts == [1] * 8


def test_damage_to_any_local_file_is_noticed_and_mended(client, settings, tmp_path, monkeypatch):
    (synonyms := tmp_path / "synonyms.txt").write_text("cafe: kahvila\n")
    index_world(settings, PLACES, reviews_of("a", "Good cake"), synonyms=synonyms)

    def files():
        root = live_generation(client, settings).root
        return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def damage(pattern):
        for path in live_generation(client, settings).root.glob(pattern):
            path.write_bytes(bytes(path.stat().st_size))

    whole = files()
    damage("*/*.json")
    next(path for path in whole if path.match("slots.*/checksums.json")).unlink()
    fetched = sum("fetched again" in each.problem for each in indexer.diagnose(settings))
    assert fetched == len(live_generation(client, settings).bundles)
    assert files() == whole

    monkeypatch.setattr(live, "CHECK_INTERVAL_S", 0)
    with Worthwalk(settings) as worthwalk:
        before = worthwalk.suggest(**CENTRE._asdict())["features"]
        damage("*/*.npy")
        assert worthwalk.suggest(**CENTRE._asdict())["features"] == before
        worthwalk.geocode("a")  # Files are checked when they are first needed.
        assert files() == whole

        damage("*/synonyms.txt")
        indexer.update_index(settings, places=[place("c", east_m=70, categories=("cafe",))])
        damage("*/synonyms.txt")
        indexer.reindex(settings)
        assert len(worthwalk.search("kahvila", **CENTRE._asdict())["features"]) == 3
