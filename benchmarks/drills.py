"""Rebuilds, kills and a restore on a three-node cluster, while a web server is searched.

    python -m benchmarks.drills

It starts its own cluster on loopback, and fails if any drill loses or mixes data.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import urllib3

import indexer
from benchmarks.cluster import LocalCluster
from benchmarks.generated import generate_places, generate_reviews
from benchmarks.harness import WORTHWALK, flags_for, print_table, serving
from benchmarks.indexing import PLACE_COLUMNS, REVIEW_COLUMNS, write_csv
from indexer.engine.schema import stored_script_ids
from indexer.generations import live_generation
from indexer.generations.inventory import take_inventory
from indexer.generations.lifecycle import delete_indices
from indexer.geometry import straight_line_m
from indexer.records import Place
from indexer.settings import Settings

PLACES, REVIEWS, START = 300, 600, {"lat": 45.46, "lon": 9.19}
SETTLE_S = 2.5
SHORT_QUEUES = {"thread_pool.write.size": 1, "thread_pool.write.queue_size": 2}
# The drills in order. Where the engine is away for a time, 503 is the right answer meanwhile.
ENGINE_GOES_AWAY = {
    "rebuilds_and_rollbacks": False,
    "indexer_killed_at_each_stage": False,
    "node_lost": True,
    "engine_killed_mid_build": True,
    "bulk_rejections": False,
    "backup_and_restore": True,
}


def nearest_names_and_metres(world: list[Place]) -> set[tuple[str, int]]:
    by_distance = sorted(
        (float(straight_line_m(p.lat, p.lon, *START.values())), p.name) for p in world
    )
    return {(name, round(metres) + off) for metres, name in by_distance[:12] for off in (-1, 0, 1)}


class Drills:
    """Two worlds share their ids and nothing else, so a mixed answer has wrong distances."""

    def __init__(self, cluster: LocalCluster, folder: Path) -> None:
        self.cluster, self.client, self.folder = cluster, cluster.client, folder
        self.settings = Settings(name="drill", home=folder / "builder", es_url=cluster.url)
        bounds = (45.45, 9.18, 45.47, 9.20)
        self.worlds = [generate_places(PLACES, bounds=bounds, seed=seed) for seed in range(2)]
        self.truths = [nearest_names_and_metres(world) for world in self.worlds]
        self.answers: Counter[str] = Counter()
        self.served: set[str] = set()
        self.complaints: set[bytes] = set()
        self.build(0)

    def build(self, world: int, reviews: int = REVIEWS) -> None:
        places = self.worlds[world]
        said = generate_reviews(places, reviews)
        indexer.build_index(
            self.settings, places=places, reviews=said, shards=2, replicas=1, force=True
        )

    def start_build(self, reviews: int = REVIEWS) -> "subprocess.Popen[str]":
        places, said = self.worlds[1], generate_reviews(self.worlds[1], reviews)
        command = [
            *(WORTHWALK, "index", "--force", "--shards", "2", "--replicas", "1"),
            *("--places", str(write_csv(self.folder / "places.csv", places, PLACE_COLUMNS))),
            *("--reviews", str(write_csv(self.folder / "reviews.csv", said, REVIEW_COLUMNS))),
            *flags_for(self.settings),
        ]
        return subprocess.Popen(
            command, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )

    def judge(self, answer: urllib3.BaseHTTPResponse) -> str:
        if answer.status != 200:
            self.complaints.add(answer.data[:200])
            return "503" if answer.status == 503 else "wrong"
        self.served.add((found := answer.json())["generation"])
        shown = [
            (each["properties"]["name"], each["properties"]["distance_m"])
            for each in found["features"]
        ]
        is_whole = len(shown) == 10 and found["total"] == PLACES
        return "right" if is_whole and any(t.issuperset(shown) for t in self.truths) else "wrong"

    @contextmanager
    def searched(self) -> Iterator[None]:
        """A web host of its own, with two workers, under a steady stream of searches."""
        done = threading.Event()
        query: dict[str, Any] = {**START, "sort": "nearest", "radius_m": 5000}

        def search(url: str) -> None:
            while not done.wait(0.1):
                try:
                    answer = urllib3.request(
                        "GET", f"{url}/api/search", fields=query, retries=False, timeout=60
                    )
                    self.answers[self.judge(answer)] += 1
                    if answer.status == 503:
                        done.wait(1)
                except Exception:
                    self.answers["wrong"] += 1

        with serving(replace(self.settings, home=self.folder / "web"), workers=2) as port:
            searcher = threading.Thread(target=search, args=[f"http://127.0.0.1:{port}"])
            searcher.start()
            try:
                yield
            finally:
                done.set()
                searcher.join()

    def check_whole(self) -> None:
        assert not take_inventory(self.client, "drill").leftovers
        assert not [each for each in indexer.diagnose(self.settings) if each.severity == "error"]

    def rebuilds_and_rollbacks(self) -> str:
        for turn in range(20):
            self.build(turn % 2)
            indexer.rollback_index(self.settings)
            if turn % 3:
                indexer.rollback_index(self.settings)
        return f"20 builds and 33 rollbacks; {len(self.served)} generations answered"

    def indexer_killed_at_each_stage(self) -> str:
        for stages in itertools.count(1):
            before = live_generation(self.client, self.settings).id
            with self.start_build() as build:
                *_, ended = itertools.islice(build.stderr or (), stages)
                build.kill()
            if ended.startswith("Going live"):
                break
            # After the check the alias moves within moments, so either generation may be live.
            if not ended.startswith("Checking"):
                assert live_generation(self.client, self.settings).id == before
        self.build(0)
        return f"killed after each of {stages} stages; the next build cleared up"

    def node_lost(self) -> str:
        master = int(self.client.cat.master(h="node").body.strip())
        self.cluster.kill(lost := master or 1)
        time.sleep(10)
        live = live_generation(self.client, replace(self.settings, home=self.folder / "new-host"))
        assert self.client.count(index=live.reviews_index)["count"] == REVIEWS
        self.build(1)
        self.cluster.start()
        return f"{'the master' if lost == master else 'a data node'} killed; built on two nodes"

    def engine_killed_mid_build(self) -> str:
        before = live_generation(self.client, self.settings).id
        with self.start_build(20_000) as build:
            next(line for line in build.stderr or () if line.startswith("Learning"))
            time.sleep(2)
            self.cluster.kill()
            complaint = build.communicate()[1]
        assert build.returncode == 3 and "Traceback" not in complaint, complaint
        self.cluster.start(**SHORT_QUEUES)
        assert live_generation(self.client, self.settings).id == before
        self.build(0)
        return "all nodes killed; exit status 3; the old generation came back live"

    def bulk_rejections(self) -> str:
        """Needs the short queues that the nodes came back with after `engine_killed_mid_build`."""
        self.build(1, reviews=30_000)
        nodes = self.client.nodes.stats(metric="thread_pool")["nodes"].values()
        rejected = sum(each["thread_pool"]["write"]["rejected"] for each in nodes)
        assert rejected and self.client.count(index="drill.reviews")["count"] == 30_000
        return f"write queues of 2; {rejected} rejections; every review arrived"

    def backup_and_restore(self) -> str:
        indexer.delete_from_index(self.settings, reviews=["review-0"])
        indexer.export_index(self.settings, before := self.folder / "before.csv")
        repository = {"type": "fs", "settings": {"location": "backups"}}
        self.client.snapshot.create_repository(name="backups", body=repository)
        snapshot: dict[str, Any] = {
            "repository": "backups",
            "snapshot": "nightly",
            "indices": "drill.*,drill@secret",
            "include_global_state": False,
            "wait_for_completion": True,
        }
        self.client.snapshot.create(**snapshot)
        delete_indices(self.client, list(self.client.indices.get_alias(index="drill.*,drill@*")))
        for script in stored_script_ids():
            self.client.delete_script(id=script)
        self.client.snapshot.restore(**snapshot)
        self.settings = replace(self.settings, home=self.folder / "restored")
        indexer.diagnose(self.settings, repair=True)
        indexer.export_index(self.settings, after := self.folder / "after.csv")
        assert after.read_bytes() == before.read_bytes()
        assert len(indexer.list_journal(self.settings)) == 1
        return "indices and scripts deleted, then restored on a new host; exports are identical"


def run(drills: Drills, names: Sequence[str]) -> Iterator[list[str]]:
    for name in names:
        outcome = getattr(drills, name)()
        drills.check_whole()
        time.sleep(SETTLE_S)
        answers, drills.answers = drills.answers, Counter()
        counts = [f"{answers[each]:,}" for each in ("right", "503", "wrong")]
        row = [name.replace("_", " ").capitalize(), outcome, *counts]
        print(*row, *drills.complaints, sep="; ", file=sys.stderr)
        assert (
            answers["right"]
            and not answers["wrong"]
            and (ENGINE_GOES_AWAY[name] or not answers["503"])
        )
        drills.complaints.clear()
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=ENGINE_GOES_AWAY, default=list(ENGINE_GOES_AWAY)
    )
    names = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        cluster = LocalCluster(Path(scratch))
        try:
            cluster.start()
            drills = Drills(cluster, Path(scratch))
            with drills.searched():
                header = ["Drill", "Outcome", "Right answers", "503", "Wrong or mixed"]
                print_table(header, run(drills, names))
        finally:
            cluster.kill()


if __name__ == "__main__":
    main()
