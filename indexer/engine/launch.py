"""The embedded engine's configuration and command line."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from indexer.drafts import draft_of
from indexer.engine.installation import Installation
from indexer.engine.ports import HOST
from indexer.engine.unprivileged import SYSTEM_PATH, prepare_account

INITIAL_HEAP_MB = 512
COPIED_FILES = ("jvm.options", "log4j2.properties")

NODE_SETTINGS = {
    "node.name": "embedded",
    "discovery.type": "single-node",
    "network.host": HOST,
    "transport.port": 0,
    # With CORS on and no origin allowed, a request from a web page is refused outright. With it
    # off, a page could still send a POST with no body, and `_delete_by_query?q=*` needs none.
    "http.cors.enabled": True,
    # Timing each task takes a twentieth of a search, and only large clusters have a use for it.
    "task_resource_tracking.enabled": False,
    # As on Elasticsearch.
    "action.destructive_requires_name": True,
    # The defaults are shares of the disk, and stop writes at 95% however much room that leaves.
    "cluster.routing.allocation.disk.watermark.low": "500mb",
    "cluster.routing.allocation.disk.watermark.high": "300mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": "200mb",
}


def launch(
    installation: Installation,
    node: Path,
    *,
    modules_home: Path,
    arguments: Sequence[str],
    settings: Mapping[str, Any],
    guard_key: bytes | None,
    heap_mb: int | None,
    console: Path,
) -> int:
    """Start the engine detached, so that it outlives this command. Returns its pid.

    Every user of the machine can read `arguments`. `settings` go over NODE_SETTINGS.
    """
    account = prepare_account(node, installation)
    write_config(node / "config", account.node, settings)
    if guard_key is not None:
        write_guard_key(node, guard_key)
    command = [
        *account.wrapper,
        str(installation.java),
        f"@{account.node}/config/jvm.options",
        f"-Xms{min(heap_mb or INITIAL_HEAP_MB, INITIAL_HEAP_MB)}m",
        f"-Xmx{heap_mb}m" if heap_mb else "-XX:MaxRAMPercentage=25",
        f"-XX:ErrorFile={account.node}/logs/crash.log",
        f"-Djava.io.tmpdir={account.node}/tmp",
        f"-Djna.tmpdir={account.node}/tmp",
        f"-Dopensearch.path.conf={account.node}/config",
        f"-Dopensearch.path.home={modules_home}",
        *("-cp", "lib/*", "org.opensearch.bootstrap.OpenSearch"),
        *arguments,
    ]
    with console.open("wb") as output:
        pid = subprocess.check_output(
            ["/bin/sh", "-c", '"$@" >&2 & echo $!', "sh", *command],
            stdin=subprocess.DEVNULL,
            stderr=output,
            cwd=installation.opensearch,
            # The caller's variables may hold credentials, or options meant for another JVM.
            env={"PATH": SYSTEM_PATH, "LC_ALL": "C.UTF-8"},
            start_new_session=True,
            **account.process_options,
        )
    return int(pid)


def write_guard_key(node: Path, key: bytes) -> None:
    """Only the user who runs the engine, and so owns its data, can read the key."""
    with draft_of(node / "config" / "guard.key") as draft:
        draft.write_bytes(key)
        draft.chmod(0o400)
        os.chown(draft, (node / "data").stat().st_uid, -1)


def write_config(folder: Path, node: Path, changes: Mapping[str, Any]) -> None:
    settings = NODE_SETTINGS | {
        "path.data": [f"{node}/data"],
        "path.logs": f"{node}/logs",
        "path.repo": [f"{node}/snapshots"],
        **changes,
    }
    files = {
        # JSON is YAML, and quotes any path correctly.
        "opensearch.yml": json.dumps(settings, indent=2, ensure_ascii=False).encode(),
        **{name: Path(__file__).with_name(name).read_bytes() for name in COPIED_FILES},
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o644)
