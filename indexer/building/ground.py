"""A build's streets: made from files, or taken over from the generation being reindexed."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.addresses.survey import Survey
from indexer.building.addresses import maps_in
from indexer.building.reuse import Reuse
from indexer.errors import InputError
from indexer.geometry import longitude_near
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.progress import Advance, Progress
from indexer.records import Position
from indexer.settings import Settings
from indexer.spilling import return_freed_memory
from indexer.streets.model import Streets


@dataclass(frozen=True)
class Ground:
    streets: Streets
    osm_paths: Sequence[Path] = ()  # what the base map is drawn from
    basemap: Path | None = None  # or one that is drawn already
    passes: SharedPasses = UNSHARED  # holds what was read along with the streets

    @property
    def landmarks(self) -> list[Position]:
        """A few positions in the right area, by which a reader can tell swapped columns."""
        south, west, north, east = self.streets.bounds
        middle_lon = longitude_near(west + (east - west) % 360 / 2, 0)
        middle = Position((south + north) / 2, float(middle_lon))
        return [middle, Position(south, west), Position(north, east)]

    def draw_basemap(self, folder: Path, advance: Advance) -> None:
        if self.basemap is not None:
            shutil.copytree(self.basemap, folder, dirs_exist_ok=True)
        else:
            from indexer.basemap.build import build_basemap

            build_basemap(self.osm_paths, folder, self.streets, self.passes, advance)


def read_ground(
    streets: list[Any], places: list[Any], progress: Progress, reuse: Reuse | None
) -> Ground | None:
    """A dry run has no `reuse`, and draws nothing."""
    if not streets:
        return None
    drawn = maps_in(streets + places) if reuse else []
    taken = reuse.taken if reuse else {}
    if reuse:
        reuse.take("streets", streets)
        reuse.take("basemap", streets, drawn)
    if taken.keys() >= {"streets", "basemap"}:
        return Ground(Streets.load(taken["streets"]), basemap=taken["basemap"])
    from indexer.basemap.osm import Drawing
    from indexer.sources.osm.objects import MapObjects
    from indexer.streets.build import build_streets

    surveyed = [] if ADDRESSES in taken else drawn
    passes = SharedPasses({Drawing: drawn, MapObjects: maps_in(places), Survey: surveyed})
    if "streets" in taken:
        return Ground(Streets.load(taken["streets"]), drawn, passes=passes)
    scratch = reuse.scratch if reuse else None
    built = build_streets(streets, passes=passes, scratch=scratch, progress=progress)
    return_freed_memory()
    return Ground(built, drawn, passes=passes)


def fetch_streets(
    settings: Settings, streets: list[Any], area: str | None, progress: Progress
) -> list[Any]:
    """The given streets, or else those of `area` from OpenStreetMap."""
    if area is None:
        return streets
    if streets:
        raise InputError("Give either streets or an area to fetch them for, not both.")
    from indexer.streets.area import fetch_area

    with progress("Fetching the area"):
        return fetch_area(
            area,
            settings.home / "areas",
            overpass_url=settings.overpass_url,
            nominatim_url=settings.nominatim_url,
            contact=settings.contact,
        )
