"""Adding and changing places and reviews in the live generation."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from indexer.building.editing import Editing, editing_live
from indexer.building.inputs import Sources, check_rejects_path, listed, save_rejects
from indexer.building.summary import ChangeSummary
from indexer.errors import InputError
from indexer.generations.journal import Entry
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources import Catalog, read_catalog

IDS = {"id", "other_ids"}


def update_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    columns: Mapping[str, str] | None = None,
    rejects: Path | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> ChangeSummary:
    """Add or change places and reviews in the live generation. Safe to repeat.

    A place keeps the fields that the input has no column for. What changes is journalled, and so
    outlasts builds and rollbacks.
    """
    started = time.monotonic()
    places, reviews = listed(places), listed(reviews)
    if not places and not reviews:
        raise InputError("Give places, reviews or both to update.")
    check_rejects_path(rejects, places + reviews)
    with (
        editing_live(settings, progress, "update") as editing,
        read_catalog(
            places=places,
            reviews=reviews,
            columns=columns,
            known_place_ids=editing.stored,
            known_places=editing.stored.outlines,
            near=[editing.live.centre],
            scratch=editing.turn.scratch,
            progress=progress,
        ) as catalog,
    ):
        rejects_file = save_rejects(catalog, settings, "update", rejects, dry_run=dry_run)
        place_entries, place_counts = _place_entries(editing, catalog)
        review_entries, review_counts = _review_entries(editing, catalog)
        live = editing.live if dry_run else editing.commit(place_entries + review_entries)
        return ChangeSummary(
            name=settings.name,
            generation=live.id,
            dry_run=dry_run,
            places=dict(place_counts),
            reviews=dict(review_counts),
            uncovered_places=live.uncovered_count - editing.live.uncovered_count,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )


def _place_entries(editing: Editing, catalog: Catalog) -> tuple[list[Entry], Counter[str]]:
    stored = editing.stored.find_places([place.id for place in catalog.places])
    entries, counts = [], Counter[str]()
    for place in catalog.places:
        changed = {name: getattr(place, name) for name in catalog.given_fields(place.id) - IDS}
        is_new = place.id not in stored
        if not is_new:
            _, old = stored[place.id]
            changed = {
                name: value for name, value in changed.items() if value != getattr(old, name)
            }
            place = replace(old, **changed)
        counts["added" if is_new else "changed" if changed else "unchanged"] += 1
        if changed:
            entry = Entry.writing(place)
            pinned = {*changed, *editing.journal.get(entry.key, entry).fields}
            if pinned & {"lat", "lon"}:
                pinned |= {"lat", "lon"}
            entries.append(replace(entry, fields=tuple(sorted(pinned))))
    return entries, counts


def _review_entries(editing: Editing, catalog: Catalog) -> tuple[list[Entry], Counter[str]]:
    place_ids = [place.id for place in catalog.places] + catalog.other_place_ids
    owners = {key: place.id for key, (_, place) in editing.stored.find_places(place_ids).items()}
    reviews = [
        replace(review, place_id=owners.get(review.place_id, review.place_id))
        for some in catalog.reviews_of(place_ids)
        for review in some
    ]
    stored = editing.stored.find_reviews([review.id for review in reviews])
    entries, counts = [], Counter[str]()
    for review in reviews:
        old = stored.get(review.id)
        if old is not None and old.place_id != review.place_id:
            raise InputError(
                f"Review '{review.id}' is of the place '{old.place_id}' in the index and of "
                f"'{review.place_id}' here, so give it a new id or delete the old one first."
            )
        if old is not None:
            review = replace(
                old, **{name: value for name, value in asdict(review).items() if value}
            )
        counts["added" if old is None else "unchanged" if old == review else "changed"] += 1
        if old != review:
            entries.append(Entry.writing(review))
    return entries, counts
