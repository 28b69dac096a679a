"""Writing the live generation to a file that `index` reads again."""

from collections.abc import Iterator
from pathlib import Path

from indexer.building.upgrade import upgrade_if_old
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources.export import write_catalog
from indexer.writing.inputs import FilePath
from indexer.writing.session import open_session


def export_index(
    settings: Settings, path: FilePath, *, progress: Progress = silent
) -> dict[str, int]:
    """Write the places and reviews as .geojson, .jsonl, .csv or .parquet. Returns the counts.

    Takes no lock and needs read rights only. The file appears whole or not at all.
    """
    counts = {"places": 0, "reviews": 0}
    with open_session(settings, progress) as session:
        upgrade_if_old(session)
        manifest = live_manifest(session.client, settings.name)
        stored = StoredCatalog(session.client, settings.name, manifest)
        with progress("Exporting", manifest.place_count) as advance:

            def places_with_reviews() -> Iterator[tuple[Place, list[Review]]]:
                reviews = stored.reviews_of([place.id for place in stored.places])
                for place, its_reviews in zip(stored.places, reviews, strict=True):
                    counts["places"] += 1
                    counts["reviews"] += len(its_reviews)
                    advance(1)
                    yield place, its_reviews

            write_catalog(Path(path), places_with_reviews())
    return counts
