"""Building a generation from files."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from indexer.building.ground import fetch_streets, read_ground
from indexer.building.plan import make_plan
from indexer.building.replacement import look_without_writing, make_room, replace_live
from indexer.building.upgrade import upgrade_if_old
from indexer.errors import InputError
from indexer.generations.local import disk_errors
from indexer.generations.secret import ensure_pseudonyms
from indexer.osm_files import UNSHARED
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources import read_catalog
from indexer.writing.inputs import (
    FilePath,
    Sources,
    check_rejects_path,
    listed,
    optional_path,
    save_rejects,
)
from indexer.writing.models import check_model_files
from indexer.writing.recipe import Recipe
from indexer.writing.session import open_session
from indexer.writing.summary import BuildSummary


def build_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    streets: Sources = (),
    area: str | None = None,
    language: str = "english",
    synonyms: FilePath | None = None,
    sentiment_model: FilePath | None = None,
    profiles: FilePath | None = None,
    context_dictionary: FilePath | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    categories: Sequence[str] = (),
    shards: int = 1,
    replicas: int | None = None,
    rejects: FilePath | None = None,
    dry_run: bool = False,
    force: bool = False,
    demo: str | None = None,
    progress: Progress = silent,
) -> BuildSummary:
    """Build a generation from files, DataFrames or records, and make it live once it is whole.

    With `area` and no `places`, the area's own places are indexed. Raises RefusedError if another
    build is running or, unless forced, if this one would lose most of the live generation.
    Whatever is raised, the live generation goes on answering.
    """
    started = time.monotonic()
    recipe = Recipe(
        language=language,
        synonyms=optional_path(synonyms),
        sentiment_model=optional_path(sentiment_model),
        profiles=optional_path(profiles),
        context_dictionary=optional_path(context_dictionary),
        shards=shards,
        replicas=replicas,
        force=force,
        demo=demo,
    )
    places, reviews, streets = listed(places), listed(reviews), listed(streets)
    if not places and not reviews and area is None:
        raise InputError("Give places to index, or an area to fetch them for.")
    check_rejects_path(rejects, places + reviews + streets)
    with ExitStack() as stack:
        stack.enter_context(disk_errors())
        check_model_files(recipe)
        if dry_run:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            before = look_without_writing(settings, progress)
            pseudonyms = before.pseudonyms
        else:
            session = stack.enter_context(open_session(settings, progress))
            upgrade_if_old(session, replacing=True)
            turn = stack.enter_context(session.turn("build", "index"))
            scratch, before = turn.scratch, make_room(session, turn)
            pseudonyms = ensure_pseudonyms(session.client, settings.name)
        streets = fetch_streets(settings, streets, area, progress)
        places = places or (streets if area else [])
        ground = read_ground(streets, places, progress, draw=not dry_run)
        near_live = [before.live.centre] if before.live and not force else []
        catalog = stack.enter_context(
            read_catalog(
                places=places,
                reviews=reviews,
                columns=columns,
                encoding=encoding,
                categories=categories,
                near=ground.landmarks if ground else near_live,
                scratch=scratch,
                pseudonyms=pseudonyms,
                passes=ground.passes if ground else UNSHARED,
                progress=progress,
            )
        )
        rejects_file = save_rejects(catalog, settings, "index", rejects, dry_run=dry_run)
        if not catalog.places:
            raise InputError(f"No place could be indexed ({'; '.join(catalog.report.lines())}).")
        plan = make_plan(catalog, before.changes, ground, progress)
        if dry_run:
            refusal = None if force else plan.refusal(settings.name, before.live)
            summary = replace(plan.summary(settings.name), refusal=refusal)
        else:
            summary = replace_live(session, turn, plan, recipe, before)
        return replace(
            summary,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )
