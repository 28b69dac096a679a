"""A copy of the engine's modules in which Guard.java takes the place of the network module."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock

from indexer.engine.installation import UNFINISHED, Installation, make_public_folder
from indexer.errors import EngineError

SOURCE = Path(__file__).with_name("Guard.java")
NETWORK_MODULE = "modules/transport-netty4"


def install_guard(installation: Installation) -> Path:
    """The folder to give the engine as `path.home`. It is built once for each version of the guard.

    The installation stays as it is, since engines that other releases started may be using it.
    """
    cache = installation.prefix.parent
    version = hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:12]
    guarded = cache / f"{installation.prefix.name}-guarded-{version}"
    if guarded.exists():
        return guarded
    with FileLock(cache / "install.lock"):
        if not guarded.exists():
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=cache) as scratch:
                build(installation, Path(scratch, "home"), Path(scratch, "classes"))
                Path(scratch, "home").rename(guarded)
    return guarded


def build(installation: Installation, home: Path, classes: Path) -> None:
    for name in ("bin", "lib", "plugins"):
        make_public_folder(home / name)
    shutil.copytree(installation.opensearch / "modules", home / "modules", copy_function=os.link)
    module = home / NETWORK_MODULE
    libraries = f"lib/*:{NETWORK_MODULE}/*"
    run_tool(installation, "javac", "-proc:none", "-cp", libraries, "-d", classes, SOURCE)
    run_tool(installation, "jar", "--create", "--file", module / "guard.jar", "-C", classes, ".")

    descriptor = module / "plugin-descriptor.properties"
    stock = descriptor.read_text()
    descriptor.unlink()  # It is a hard link, so writing to it would change the installation's too.
    descriptor.write_text(f"{stock}\nclassname=worthwalk.Guard\n")
    descriptor.chmod(0o644)


def run_tool(installation: Installation, tool: str, *arguments: str | Path) -> None:
    done = subprocess.run(
        [installation.java.with_name(tool), *arguments],
        cwd=installation.opensearch,
        env={"LC_ALL": "C.UTF-8"},
        umask=0o022,
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        cause = " ".join(done.stderr.split())[:300] or "interrupted"
        raise EngineError(
            f"The engine's guard could not be built ({cause}), and the engine never runs without "
            f"it: delete {installation.prefix} to install it anew."
        )
