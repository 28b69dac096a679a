"""Adding and changing places and reviews in the live generation."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from indexer.editing.guard import harm_to_places, harm_to_reviews
from indexer.editing.live import editing_live
from indexer.editing.place_rows import match_places, pin_places
from indexer.editing.review_rows import pin_reviews
from indexer.editing.scene import Edit, Scene
from indexer.errors import InputError, RefusedError
from indexer.generations.journal import Entry
from indexer.generations.manifest import Manifest
from indexer.generations.secret import pseudonyms_of
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources import Catalog, read_catalog
from indexer.sources.intake.references import UNKNOWN_PLACE
from indexer.sources.rows.column_option import by_field
from indexer.sources.rows.extra import check_extra_count
from indexer.writing.inputs import (
    FilePath,
    Sources,
    check_rejects_path,
    listed,
    save_rejects,
)
from indexer.writing.summary import ChangeSummary


def update_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    rejects: FilePath | None = None,
    dry_run: bool = False,
    force: bool = False,
    progress: Progress = silent,
) -> ChangeSummary:
    """Add or change places and reviews in the live generation. Safe to repeat.

    A place keeps the fields that the input has no column for. What changes is journalled, and so
    outlasts builds and rollbacks, until `undo_update`. The files are read with the build's options
    unless others are given. Raises RefusedError, unless forced, if they look like a mistake.
    """
    started = time.monotonic()
    places, reviews = listed(places), listed(reviews)
    if not places and not reviews:
        raise InputError("Give places, reviews or both to update.")
    check_rejects_path(rejects, places + reviews)
    with (
        editing_live(settings, progress, "update", dry_run=dry_run) as editing,
        read_catalog(
            places=places,
            reviews=reviews,
            columns=columns,
            encoding=encoding,
            usual_columns=editing.live.reading.overruled(by_field(columns)).columns,
            usual_encoding=editing.live.reading.encoding,
            scales=editing.live.reading.scales,
            known_place_ids=editing.stored,
            known_places=editing.stored.outlines,
            completing=True,
            near=[editing.live.centre],
            pseudonyms=pseudonyms_of(editing.session.client, settings.name, editing.live),
            scratch=editing.turn.scratch,
            progress=progress,
        ) as catalog,
    ):
        if named := {name for place in catalog.places for name, _ in place.extra}:
            check_extra_count(named | editing.stored.extra_names())
        rejects_file = save_rejects(catalog, settings, "update", rejects, dry_run=dry_run)
        edit, summary = plan_update(editing.stored, editing.journal, catalog, editing.live)
        refusal = None
        if summary.refusal and not force:
            refusal = (
                f"This update of '{settings.name}' would {summary.refusal}: check the files, "
                "or go on with --force."
            )
            if not dry_run:
                raise RefusedError(refusal)
        files = [each.file for each in catalog.report.files]
        live = editing.live if dry_run else editing.commit(edit, files)
        return replace(
            summary,
            name=settings.name,
            dry_run=dry_run,
            refusal=refusal,
            uncovered_places=live.uncovered_count - editing.live.uncovered_count,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )


def plan_update(
    stored: StoredCatalog, journal: Sequence[Entry], catalog: Catalog, live: Manifest
) -> tuple[Edit, ChangeSummary]:
    """The summary's `refusal` says what harm the edit would do, and it has no name yet."""
    edit, places = Edit(), match_places(stored, journal, catalog, live.reading.categories)
    revisions, added = list(places.revisions.values()), [place for place, _ in places.added]
    changed = [each for each in revisions if each.old != each.new]
    about = [place for each in changed for place in (each.old, each.new)]
    if catalog.review_count:
        about += places.owners.values()
    scene = Scene(stored, journal, about, added)
    pin_places(places, scene, journal, edit)
    reviews = pin_reviews(stored, journal, catalog, places, scene, edit)
    _count_rows_that_name_a_take_down(catalog, journal, places.counts, reviews.counts)
    cleared = Counter(name for each in changed for name in each.cleared)
    return edit, ChangeSummary(
        name="",
        generation=live.id,
        places=dict(places.counts),
        reviews=dict(reviews.counts),
        fields_changed=dict(Counter(name for each in changed for name in each.changed) - cleared),
        fields_cleared=dict(cleared),
        refusal=harm_to_places(revisions, live.place_count, scene.index)
        or harm_to_reviews(reviews.revisions),
    )


def _count_rows_that_name_a_take_down(
    catalog: Catalog, journal: Sequence[Entry], places: Counter[str], reviews: Counter[str]
) -> None:
    """A row that gives only the id of a deleted place was rejected, for naming no known one."""
    ids = {id for e in journal if (e.kind, e.action) == ("place", "delete") for id in e.place_ids}
    for reject in catalog.report.rejects() if ids else ():
        named = reject.id if reject.kind == "place" else reject.name
        if reject.cause == UNKNOWN_PLACE and named in ids:
            (places if reject.kind == "place" else reviews)["held back"] += 1
