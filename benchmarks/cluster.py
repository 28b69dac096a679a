"""Three nodes of the embedded engine as one cluster on loopback, for the drills.

They must reach each other, so they run without the guard. Give them public data only.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from elasticsearch import ApiError, TransportError

from indexer.engine.installation import install
from indexer.engine.launch import launch
from indexer.engine.ports import HOST, choose_port
from indexer.engine.processes import is_alive
from indexer.engine.transport import client_for
from indexer.progress import silent
from indexer.settings import Settings

NODES = range(3)
HEAP_MB = 512
READY_TIMEOUT_S = 600


class LocalCluster:
    """Clients talk to node 0, which stands for a load balancer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._installation = install(Settings.from_environment().engine_cache, silent)
        self._pids: dict[int, int] = {}
        self._ports: list[int] = []
        while len(self._ports) < 2 * len(NODES):
            self._ports = list(dict.fromkeys([*self._ports, choose_port(None)]))
        self.snapshots = folder / "snapshots"
        self.snapshots.mkdir()
        # Started by root, the nodes run as another user. Both folders are our own.
        folder.chmod(0o755)
        if os.geteuid() == 0:
            shutil.chown(self.snapshots, "nobody")
        self.url = f"http://{HOST}:{self._ports[0]}"
        self.client = client_for(self.url)

    def start(self, **node_settings: Any) -> None:
        """Start the nodes that are down, and wait until every shard has its copies."""
        transport_ports = self._ports[len(NODES) :]
        for node in set(NODES) - self._pids.keys():
            own = {
                "http.port": self._ports[node],
                "node.name": str(node),
                "transport.port": transport_ports[node],
                "discovery.type": "zen",
                "discovery.seed_hosts": [f"{HOST}:{port}" for port in transport_ports],
                "cluster.initial_cluster_manager_nodes": [str(each) for each in NODES],
                "path.repo": [str(self.snapshots)],
            }
            self._pids[node] = launch(
                self._installation,
                self._folder / f"node-{node}",
                modules_home=self._installation.opensearch,
                arguments=[f"-Ecluster.name=drill-{os.getpid()}"],
                settings=own | node_settings,
                guard_key=None,
                heap_mb=HEAP_MB,
                console=self._folder / f"node-{node}.log",
            )
        deadline = time.monotonic() + READY_TIMEOUT_S
        while time.monotonic() < deadline:
            with suppress(ApiError, TransportError):
                self.client.cluster.health(wait_for_nodes="3", wait_for_status="green")
                return
            for node, pid in self._pids.items():
                if not psutil.pid_exists(pid):
                    raise RuntimeError((self._folder / f"node-{node}.log").read_text()[-2000:])
            time.sleep(1)
        raise TimeoutError("The cluster did not turn green.")

    def kill(self, *nodes: int) -> None:
        """With no warning, as a power cut would. All of them, if none is named."""
        for node in nodes or list(self._pids):
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(self._pids.pop(node))
                process.kill()
                while is_alive(process):
                    time.sleep(0.05)
