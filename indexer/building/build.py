"""Building a generation from files."""

import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.survey import Survey
from indexer.building.addresses import maps_in, read_addresses
from indexer.building.ground import fetch_streets, read_ground
from indexer.building.plan import Plan, make_plan
from indexer.building.replacement import look_without_writing, make_room, replace_live
from indexer.building.reuse import Reuse
from indexer.building.sentence_model import given_files
from indexer.building.upgrade import upgrade_if_old
from indexer.errors import InputError
from indexer.generations.bundles import MissingFilesError
from indexer.generations.generation import open_generation
from indexer.generations.local import disk_errors
from indexer.generations.manifest import Manifest
from indexer.generations.reading_options import ReadingOptions
from indexer.generations.secret import ensure_pseudonyms
from indexer.osm_files import SharedPasses
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources import Catalog, read_catalog
from indexer.sources.rows.column_option import by_field
from indexer.spilling import return_freed_memory, spilled
from indexer.writing.inputs import (
    FilePath,
    Sources,
    check_rejects_path,
    listed,
    optional_path,
    page_paths,
    save_rejects,
)
from indexer.writing.models import (
    HIDDEN_PHRASES_FILE,
    SYNONYMS_FILE,
    check_model_files,
    stored_list,
)
from indexer.writing.recipe import Recipe
from indexer.writing.session import Session, open_session
from indexer.writing.summary import BuildSummary

DEFAULT_LANGUAGE = "english"


def build_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    streets: Sources = (),
    area: str | None = None,
    pages: FilePath | Sequence[FilePath] = (),
    language: str | None = None,
    synonyms: FilePath | None = None,
    hidden_phrases: FilePath | None = None,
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
    full: bool = False,
    reset_options: bool = False,
    demo: str | None = None,
    progress: Progress = silent,
) -> BuildSummary:
    """Build a generation from files, DataFrames or records, and make it live once it is whole.

    With `area` and no `places`, the area's own places are indexed. Raises RefusedError if another
    build is running or, unless forced, if this one would lose most of the live generation.
    Whatever is raised, the live generation goes on answering.

    Its columns, scales, encoding, categories, language, synonyms and hidden phrases hold unless
    they are given anew, or `reset_options` is. If the files only add a few reviews or change a few
    places' details, it tops up a clone of the live generation, unless `full` is set.
    """
    started, saved_pages = time.monotonic(), page_paths(pages)
    recipe = Recipe(
        language=language or DEFAULT_LANGUAGE,
        synonyms=optional_path(synonyms),
        hidden_phrases=optional_path(hidden_phrases),
        sentiment_model=optional_path(sentiment_model),
        profiles=optional_path(profiles),
        context_dictionary=optional_path(context_dictionary),
        shards=shards,
        replicas=replicas,
        force=force,
        full=full,
        demo=demo,
    )
    places, reviews, streets = listed(places), listed(reviews), listed(streets)
    if not places and not reviews and area is None:
        raise InputError("Give places to index, or an area to fetch them for.")
    check_rejects_path(rejects, places + reviews + streets)
    with ExitStack() as stack:
        stack.enter_context(disk_errors())
        check_model_files(recipe)
        given_files(settings)
        if dry_run:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            before = look_without_writing(settings, progress)
            pseudonyms, reuse = before.pseudonyms, None
        else:
            session = stack.enter_context(open_session(settings, progress))
            upgrade_if_old(session, replacing=True)
            turn = stack.enter_context(session.turn("build", "index"))
            scratch, before = turn.scratch, make_room(session, turn)
            pseudonyms = ensure_pseudonyms(session.client, settings.name)
            reuse = Reuse(session, before.live, scratch)
        earlier = None if reset_options or demo else before.live
        reading = earlier.reading if earlier else ReadingOptions()
        reading = reading.overruled(by_field(columns), categories, encoding)
        if earlier:
            recipe = replace(recipe, language=language or earlier.language)
            if not dry_run:
                kept = partial(_list_of, session, earlier, scratch)
                recipe = replace(
                    recipe,
                    synonyms=recipe.synonyms or kept(SYNONYMS_FILE),
                    hidden_phrases=recipe.hidden_phrases or kept(HIDDEN_PHRASES_FILE),
                )
        streets = fetch_streets(settings, streets, area, progress)
        places = places or (streets if area else [])
        maps = [] if dry_run else maps_in(streets + places)
        gazetteer = reuse.take(ADDRESSES, streets, maps) if reuse else None
        ground = read_ground(streets, places, progress, reuse)
        passes = ground.passes if ground else SharedPasses({Survey: [] if gazetteer else maps})
        near_live = [before.live.centre] if before.live and not force else []
        catalog = stack.enter_context(
            read_catalog(
                places=places,
                reviews=reviews,
                columns=columns,
                encoding=encoding,
                usual_columns=reading.columns,
                usual_encoding=reading.encoding,
                scales=reading.scales,
                categories=reading.categories,
                near=ground.landmarks if ground else near_live,
                scratch=scratch,
                pseudonyms=pseudonyms,
                passes=passes,
                progress=progress,
            )
        )
        rejects_file = save_rejects(catalog, settings, "index", rejects, dry_run=dry_run)
        if not catalog.places:
            raise InputError(f"No place could be indexed ({'; '.join(catalog.report.lines())}).")
        graph = ground.streets if ground and not dry_run else None
        if gazetteer:
            addresses = Gazetteer.load(gazetteer)
        else:
            addresses = spilled(read_addresses(maps, passes, graph, progress), scratch)
        return_freed_memory()
        plan = make_plan(catalog, before.journal, ground, progress, addresses, saved_pages)
        _drop_untrue_notes(catalog, plan)
        scales = {**reading.scales, **catalog.report.scales}
        recipe = replace(recipe, reading=replace(reading, scales=scales))
        if reuse is None:
            refusal = None if force else plan.refusal(settings.name, before.live)
            summary = replace(plan.summary(settings.name), refusal=refusal)
        else:
            summary = replace_live(session, turn, plan, recipe, before, reuse)
        return replace(
            summary,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )


def _list_of(session: Session, earlier: Manifest, scratch: Path, name: str) -> Path | None:
    """A copy, since an update may replace the generation's files during the build."""
    try:
        stored = stored_list(open_generation(session.client, session.settings, earlier), name)
    except MissingFilesError:
        return None  # A build is how a damaged generation is repaired.
    return stored and Path(shutil.copy(stored, scratch))


def _drop_untrue_notes(catalog: Catalog, plan: Plan) -> None:
    """A file's count of closed places misleads once the journal has overruled one of them."""
    overlay = plan.overlay
    if any(p.closed for p in overlay.held_back) or any(
        c.field == "closed" for c in overlay.conflicts
    ):
        for report in catalog.report.files:
            report.notes[:] = [note for note in report.notes if "closed for good" not in note]
