"""What only root meets. Run by anyone else, the other tests cover the ordinary user."""

import os
import pwd
import tempfile
from pathlib import Path

import pytest

from indexer.engine import unprivileged
from indexer.engine.embedded import EmbeddedEngine
from indexer.engine.installation import Installation, install
from indexer.engine.unprivileged import prepare_account
from indexer.errors import EngineError
from indexer.progress import silent
from indexer.settings import Settings

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@pytest.fixture(scope="module")
def installation():
    return install(Settings.from_environment().engine_cache, silent)


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture
def closed_folder(open_folder, monkeypatch):
    """A folder that only root can enter, on a system that allows no mounts."""
    monkeypatch.setattr(unprivileged, "with_bind_mount", lambda *folders: ["false"])
    monkeypatch.setattr(unprivileged, "OPEN_DATA_FOLDER", open_folder / "lib")
    (open_folder / "closed").mkdir(mode=0o700)
    return open_folder / "closed"


def test_data_that_root_restored_is_handed_over(open_folder, installation):
    restored = open_folder / "node" / "data" / "segment"
    restored.parent.mkdir(parents=True)
    restored.touch()
    account = prepare_account(open_folder / "node", installation)
    assert account.node == open_folder / "node"
    assert restored.owner() == "nobody"


def test_without_mounts_a_closed_home_links_to_an_open_folder(closed_folder, installation):
    account = prepare_account(closed_folder / "node", installation)
    assert unprivileged.succeeds(["touch", f"{account.node}/data/x"], **account.process_options)
    assert (closed_folder / "node" / "data" / "x").owner() == "nobody"
    assert closed_folder.stat().st_mode & 0o777 == 0o700
    assert prepare_account(closed_folder / "node", installation) == account


def test_data_is_never_moved_out_of_the_home(closed_folder, installation):
    (closed_folder / "node" / "data").mkdir(parents=True)
    with pytest.raises(EngineError, match="chmod o"):
        prepare_account(closed_folder / "node", installation)


def test_a_closed_cache_is_named(closed_folder, installation):
    (closed_folder / "cache").symlink_to(installation.prefix)
    with pytest.raises(EngineError, match="WORTHWALK_ENGINE_CACHE"):
        prepare_account(closed_folder / "node", Installation(closed_folder / "cache"))


def test_root_does_not_take_over_another_users_engine(tmp_path):
    (tmp_path / "engine").mkdir()
    os.chown(tmp_path / "engine", pwd.getpwnam("nobody").pw_uid, -1)
    with pytest.raises(EngineError, match="belongs to another user"):
        EmbeddedEngine(Settings(home=tmp_path)).start()
