"""Whom the engine runs as, and how that user gets to its folder. It refuses to run as root.

Root's folders are often closed to others, and are not ours to open. So the engine is shown its
folder at an open path, by a bind mount that only its own process sees. Where mounting is not
allowed, as in most containers, the folder is a link to one under /var/lib.
"""

import os
import pwd
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from indexer.engine.installation import Installation, make_public_folder
from indexer.errors import EngineError

OPEN_DATA_FOLDER = Path("/var/lib/worthwalk")
WRITABLE = ("data", "logs", "snapshots", "tmp")
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


@dataclass(frozen=True)
class Account:
    """`node` is the node's folder as the engine sees it. The rest says how to start a process."""

    node: Path
    wrapper: list[str] = field(default_factory=list)
    process_options: dict[str, Any] = field(default_factory=dict)


def close_to_others(folder: Path) -> None:
    """Leave the folder to its owner. Root's engine may still pass through it."""
    if os.geteuid() == 0:
        os.chown(folder, -1, pwd.getpwnam("nobody").pw_gid)
    folder.chmod(0o710 if os.geteuid() == 0 else 0o700)


def prepare_account(node: Path, installation: Installation) -> Account:
    """Create the node's folders, and hand them to the user who will run the engine."""
    if node.is_symlink() and not node.exists():
        raise EngineError(
            f"The engine's data at {node.readlink()} is gone: restore it, "
            f"or remove the link {node} to start empty."
        )
    if os.geteuid() != 0:
        for name in (*WRITABLE, "config"):
            (node / name).mkdir(mode=0o700, parents=True, exist_ok=True)
        return Account(node)

    nobody = pwd.getpwnam("nobody")
    as_nobody = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    if not succeeds(["test", "-x", str(installation.java)], **as_nobody):
        raise EngineError(
            f"As root the engine runs as nobody, who cannot enter {installation.prefix}: "
            "set WORTHWALK_ENGINE_CACHE to a folder that is open to others."
        )
    make_public_folder(node)
    mounted = with_bind_mount(node, installation.mount_point)
    if succeeds(["test", "-x", str(node.resolve())], **as_nobody):
        account = Account(node.resolve(), process_options=as_nobody)
    elif succeeds([*mounted, "true"]):
        ids = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
        account = Account(installation.mount_point, [*mounted, "setpriv", *ids])
    else:
        account = Account(link_to_open_folder(node), process_options=as_nobody)
    hand_over(node, nobody.pw_uid, nobody.pw_gid)
    return account


def with_bind_mount(folder: Path, mount_point: Path) -> list[str]:
    script = 'mount --bind "$1" "$2" && shift 2 && exec "$@"'
    return ["unshare", "--mount", "sh", "-c", script, "sh", str(folder), str(mount_point)]


def succeeds(command: list[str], **options: Any) -> bool:
    environment = {"PATH": SYSTEM_PATH}
    done = subprocess.run(["env", *command], capture_output=True, env=environment, **options)
    return done.returncode == 0


def link_to_open_folder(node: Path) -> Path:
    # Data is never sent to another volume, which may not last as long as the home does.
    if any(node.iterdir()) or node.stat().st_dev != OPEN_DATA_FOLDER.parent.stat().st_dev:
        raise EngineError(
            f"As root the engine runs as nobody, who cannot enter {node}: let others pass "
            "through the folders above it (chmod o+x), or choose another WORTHWALK_HOME."
        )
    make_public_folder(OPEN_DATA_FOLDER)
    target = Path(tempfile.mkdtemp(prefix="engine-", dir=OPEN_DATA_FOLDER))
    target.chmod(0o755)
    node.rmdir()
    node.symlink_to(target)
    return target


def hand_over(node: Path, uid: int, gid: int) -> None:
    for name in (*WRITABLE, "config"):
        (node / name).mkdir(mode=0o700, exist_ok=True)
    for folder in (node / name for name in WRITABLE):
        # Also after root has restored a copy. The top goes last, so a broken run is repeated.
        if folder.stat().st_uid != uid:
            for path in [*folder.rglob("*"), folder]:
                os.lchown(path, uid, gid)
    # The engine adds a keystore here, and the sticky bit keeps it from replacing root's files.
    os.chown(node / "config", 0, gid)
    (node / "config").chmod(0o1770)
