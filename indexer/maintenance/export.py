"""Writing the live generation to a file that `index` reads again."""

from collections.abc import Iterator
from pathlib import Path

from indexer.building.upgrade import upgrade_if_old
from indexer.generations.documents import Document, place_of, review_of
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources.export import Judged, write_judged
from indexer.sources.merging.review_ids import newest_first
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

            def judged_places() -> Iterator[Judged]:
                places = stored.place_documents()
                reviews = stored.review_documents_of([place["id"] for place in places])
                for place, its_reviews in zip(places, reviews, strict=True):
                    counts["places"] += 1
                    counts["reviews"] += len(its_reviews)
                    advance(1)
                    yield Judged(
                        place_of(place),
                        newest_first([review_of(each) for each in its_reviews]),
                        _findings_of_place(place),
                        {each["id"]: _findings_of_review(each) for each in its_reviews},
                    )

            write_judged(Path(path), judged_places())
    return counts


def _findings_of_place(place: Document) -> Document:
    aspects = place.get("aspects", {})
    return place | {f"{name}_score": each["score"] for name, each in aspects.items()}


def _findings_of_review(review: Document) -> Document:
    labels = {"sentiment": review["sentiment"], **review.get("aspects", {})}
    return {f"review_{name}": label for name, label in labels.items()}
