"""The real download is exercised by every test that starts an engine. Here it is broken off."""

import pytest

from indexer.engine import installation
from indexer.engine.installation import install
from indexer.errors import EngineError
from indexer.progress import silent


@pytest.fixture
def downloads(monkeypatch):
    """Replaces the download with one that lays out empty files, and lists each call."""
    calls = []

    def download(prefix, scratch, progress):
        calls.append(prefix)
        place = installation.Installation(prefix)
        modules = [
            place.opensearch / "modules" / each / "x" for each in installation.UNUSED_MODULES
        ]
        for path in (place.java, place.opensearch / "agent/opensearch-agent.jar", *modules):
            path.parent.mkdir(parents=True)
            path.touch()

    monkeypatch.setattr(installation, "download", download)
    return calls


def test_what_a_killed_install_left_is_cleared_and_the_next_is_kept(tmp_path, downloads):
    (tmp_path / "unfinished-x1" / "prefix" / "bin").mkdir(parents=True)
    first = install(tmp_path, silent)
    assert install(tmp_path, silent) == first
    assert len(downloads) == 1
    assert [each for each in tmp_path.iterdir() if each.is_dir()] == [first.prefix]


def test_an_installation_that_lost_files_is_replaced(tmp_path, downloads):
    install(tmp_path, silent).java.unlink()
    assert install(tmp_path, silent).java.exists()


def test_a_failed_download_is_one_sentence_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "PACKAGES", ("not a [package",))
    with pytest.raises(EngineError, match="could not be installed from conda-forge") as failure:
        install(tmp_path, silent)
    assert "Traceback" not in str(failure.value)
    assert not [each for each in tmp_path.iterdir() if each.is_dir()]
