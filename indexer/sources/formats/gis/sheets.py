"""The tables in a GIS file."""

from pathlib import Path

from indexer.errors import InputError
from indexer.sources.formats.files import Sheet, format_of
from indexer.sources.formats.gis.geopackages import geopackage_layers
from indexer.sources.formats.gis.gpx import gpx_sheet
from indexer.sources.formats.gis.kml import kml_sheet
from indexer.sources.formats.gis.layers import fitting_sheets
from indexer.sources.formats.gis.shapefiles import loose_sheet, zipped_layers
from indexer.sources.formats.grids import HeaderScore


def gis_sheets(path: Path, score: HeaderScore, encoding: str | None) -> list[Sheet]:
    ending = format_of(path)
    if ending != path.suffix.lower():
        raise InputError(f"{path} is a compressed {ending} file; unpack it first.")
    if ending == ".gpkg":
        return fitting_sheets(geopackage_layers(path), score)
    if ending == ".zip":
        return fitting_sheets(zipped_layers(path, encoding), score)
    if ending == ".shp":
        return [loose_sheet(path, encoding)]
    return [gpx_sheet(path) if ending == ".gpx" else kml_sheet(path)]
