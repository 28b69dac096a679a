"""This host's copies of one generation's bundles, each checked before it is first read."""

from pathlib import Path

from elasticsearch import Elasticsearch

from indexer.engine import engine_errors
from indexer.generations.bundles import download, is_intact
from indexer.generations.local import discard, disk_errors
from indexer.generations.manifest import Bundle


class Copies:
    def __init__(self, client: Elasticsearch, files_index: str, root: Path) -> None:
        self._client, self._files_index = client, files_index
        self.root = root
        self.mended: list[Path] = []  # the folders that were damaged, and were fetched again
        self._checked: dict[Path, object] = {}

    def under(self, root: Path) -> "Copies":
        return Copies(self._client, self._files_index, root)

    def has(self, bundle: Bundle) -> bool:
        return (self.root / bundle.key).is_dir()

    def checked(self, bundle: Bundle) -> Path:
        """The bundle's folder, which is fetched again if it is not as the build wrote it."""
        folder = self.root / bundle.key
        if folder not in self._checked:
            if not is_intact(bundle, self.root):
                with disk_errors(), engine_errors():
                    if folder.exists():
                        self.mended.append(folder)
                        discard(folder)
                    download(self._client, self._files_index, bundle, self.root)
            self._checked[folder] = _stamps(folder)
        return folder

    def were_touched(self) -> bool:
        """Whether a file was written to or removed since it was checked."""
        return any(_stamps(folder) != seen for folder, seen in list(self._checked.items()))


def _stamps(folder: Path) -> object:
    try:
        found = {path: path.stat() for path in folder.rglob("*")}
    except FileNotFoundError:
        return None
    return {path: (each.st_ino, each.st_size, each.st_mtime_ns) for path, each in found.items()}
