"""One build as a reader sees it: its indices, and its files on this host."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from elasticsearch import Elasticsearch, NotFoundError
from numpy.typing import NDArray

from indexer.arrays import load_array, was_saved
from indexer.engine import engine_errors
from indexer.errors import EngineError
from indexer.generations import local
from indexer.generations.bundles import MissingFilesError
from indexer.generations.copies import Copies
from indexer.generations.inventory import take_inventory
from indexer.generations.manifest import Manifest, manifest_in
from indexer.generations.names import Kind, index_name
from indexer.settings import Settings

if TYPE_CHECKING:
    from indexer.streets.anchors import Anchors
    from indexer.streets.model import Streets


@dataclass(frozen=True, kw_only=True)
class Generation(Manifest):
    """A manifest whose files are on this host, under `root`."""

    name: str
    copies: Copies = field(compare=False, repr=False)

    @property
    def root(self) -> Path:
        return self.copies.root

    @property
    def version(self) -> tuple[str, int]:
        """The id and revision, one of which changes with every build and update."""
        return self.id, self.revision

    @property
    def places_index(self) -> str:
        return self.index("places")

    @property
    def reviews_index(self) -> str:
        return self.index("reviews")

    def index(self, kind: Kind) -> str:
        return index_name(self.name, self.id, kind)

    def folder(self, part: str) -> Path | None:
        """The files that a part of the build wrote, or None if this build had no such part."""
        return self.copies.checked(self.bundles[part]) if part in self.bundles else None

    def file(self, part: str, name: str) -> Path:
        """A file of a part that every generation has."""
        return self.copies.checked(self.bundles[part]) / name

    def copied(self, parts: Iterable[str], root: Path) -> Self:
        """The same generation with its files under `root`. Other parts are fetched when needed."""
        for folder in filter(None, map(self.folder, parts)):
            shutil.copytree(folder, root / folder.name)
        return replace(self, copies=self.copies.under(root))

    def positions(self) -> NDArray[np.float64]:
        """Latitude and longitude by slot. A slot whose place has gone keeps its row."""
        return load_array(self.copies.checked(self.bundles["slots"]), "positions").copy()

    def vacated_slots(self) -> NDArray[np.int64]:
        """The slots whose places have gone or moved since the build."""
        path = self.file("slots", "vacated.npy")
        return load_array(path.parent, "vacated") if was_saved(path) else np.zeros(0, np.int64)

    def streets(self) -> Streets | None:
        if (folder := self.folder("streets")) is None:
            return None
        from indexer.streets.model import Streets

        return Streets.load(folder)

    def anchors(self) -> Anchors | None:
        if (folder := self.folder("anchors")) is None:
            return None
        from indexer.streets.anchors import Anchors

        return Anchors.load(folder)


def live_generation(client: Elasticsearch, settings: Settings) -> Generation:
    """The generation that the alias names, fetching its files if this host lacks them.

    Needs read rights only. Raises EngineError when there is no such data set.
    """
    with engine_errors():
        manifest = live_manifest(client, settings.name)
        try:
            return open_generation(client, settings, manifest)
        except MissingFilesError:
            # A writer may have replaced them since we read the manifest.
            return open_generation(client, settings, live_manifest(client, settings.name))


def live_manifest(client: Elasticsearch, name: str) -> Manifest:
    try:
        found = client.indices.get_mapping(index=name, filter_path="*.mappings._meta").body
    except NotFoundError:
        raise EngineError(
            f"There is no data set named '{name}' yet, so build it with `worthwalk index`."
        ) from None
    if len(found) == 1:
        ((index, described),) = found.items()
        manifest = manifest_in(name, described["mappings"]["_meta"])
        if manifest is not None and index == index_name(name, manifest.id, "places"):
            return manifest
    raise EngineError(f"'{name}' in this cluster is not a Worthwalk data set, so check --name.")


def open_generation(
    client: Elasticsearch, settings: Settings, manifest: Manifest, *, root: Path | None = None
) -> Generation:
    """`root` is a folder for a copy of the caller's own, in place of this host's."""
    root = root or local.generation_folder(settings, manifest.id)
    copies = Copies(client, index_name(settings.name, manifest.id, "files"), root)
    with local.disk_errors():
        local.private_folder(settings)
        if missing := [each for each in manifest.bundles.values() if not copies.has(each)]:
            prune_copies(client, settings)
            for bundle in missing:
                copies.checked(bundle)
    stated = {each.name: getattr(manifest, each.name) for each in fields(Manifest)}
    return Generation(**stated, name=settings.name, copies=copies)


def prune_copies(client: Elasticsearch, settings: Settings) -> None:
    local.prune(settings, lambda: take_inventory(client, settings.name).whole)
