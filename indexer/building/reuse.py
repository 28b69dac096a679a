"""Taking over the live generation's bundles that a build would only make again.

A bundle is taken whole, and only if it has the origin that the new one would have. None that
holds a place's or a review's text is taken, so a take-down cannot come back this way.
"""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from indexer.errors import EngineError
from indexer.generations.bundles import fingerprint_of
from indexer.generations.copies import Copies
from indexer.generations.local import generation_folder
from indexer.generations.manifest import Manifest
from indexer.generations.names import index_name
from indexer.generations.origins import origin_of
from indexer.writing.inputs import paths_in
from indexer.writing.session import Session


class Reuse:
    """One build's view of `live`. What it takes goes in `scratch`."""

    def __init__(self, session: Session, live: Manifest | None, scratch: Path) -> None:
        self._session, self.live, self._folder = session, live, scratch / "reused"
        self._asked: dict[str, tuple[str, list[list[Path]]]] = {}
        self.scratch = scratch
        self.taken: dict[str, Path] = {}

    def take(self, part: str, *groups_of_sources: Sequence[Any]) -> Path | None:
        """A checked copy of the part, if it was made from the same sources by the same code."""
        groups = [paths_in(list(each)) for each in groups_of_sources]
        if sum(map(len, groups)) < sum(map(len, groups_of_sources)):
            return None  # A graph in memory has no bytes to compare.
        self._asked[part] = (origin := origin_if_readable(groups)), groups
        bundle = self.live.bundles.get(part) if self.live else None
        if bundle and origin and bundle.origin == origin and (theirs := self.live_folder(part)):
            # An update may replace it meanwhile, so the copy is what is checked.
            with suppress(FileNotFoundError, shutil.Error):
                ours = shutil.copytree(theirs, self._folder / part)
                if fingerprint_of(ours) == bundle.fingerprint:
                    self.taken[part] = ours
        return self.taken.get(part)

    def live_folder(self, part: str) -> Path | None:
        """None too if no whole copy is left, since a build is how that is repaired."""
        session, live = self._session, self.live
        if live is not None and part in live.bundles:
            root = generation_folder(session.settings, live.id)
            copies = Copies(session.client, index_name(session.name, live.id, "files"), root)
            with suppress(EngineError):
                return copies.checked(live.bundles[part])
        return None

    def origin(self, part: str) -> str:
        """Empty if the part was not asked for, or one of its files has changed since."""
        if part not in self._asked:
            return ""
        origin, groups = self._asked[part]
        return origin if origin == origin_if_readable(groups) else ""


def origin_if_readable(groups: Sequence[Sequence[Path]]) -> str:
    """What is wrong with a file is for its reader to say."""
    with suppress(OSError):
        if all(path.is_file() for group in groups for path in group):
            return origin_of(*groups)
    return ""
