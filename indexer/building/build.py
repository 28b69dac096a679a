"""Building a generation, from files or from what is stored, and making it live."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from elasticsearch import ApiError, TransportError

from indexer.building.assembly import Assembly
from indexer.building.catching_up import publish
from indexer.building.ground import Ground, fetch_streets, read_ground
from indexer.building.inputs import Sources, check_rejects_path, listed, save_rejects
from indexer.building.models import MODELS_PART, SENTIMENT_FILE, stored_synonyms
from indexer.building.plan import Plan, make_plan
from indexer.building.recipe import Recipe
from indexer.building.session import Session, Turn, open_session
from indexer.building.stored import StoredCatalog
from indexer.building.summary import BuildSummary
from indexer.engine import engine_errors
from indexer.errors import EngineError, InputError, RefusedError
from indexer.generations import Generation, live_generation
from indexer.generations.generation import live_manifest
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Changes, read_entries
from indexer.generations.lifecycle import delete_indices, refuse_if_taken, remove_leftovers
from indexer.generations.local import data_set_folder, disk_errors
from indexer.generations.manifest import Manifest
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.sources import read_catalog


def build_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    streets: Sources = (),
    area: str | None = None,
    language: str = "english",
    synonyms: Path | None = None,
    sentiment_model: Path | None = None,
    profiles: Path | None = None,
    context_dictionary: Path | None = None,
    columns: Mapping[str, str] | None = None,
    categories: Sequence[str] = (),
    shards: int = 1,
    replicas: int | None = None,
    rejects: Path | None = None,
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
        synonyms=synonyms,
        sentiment_model=sentiment_model,
        profiles=profiles,
        context_dictionary=context_dictionary,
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
        if dry_run:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            before = _look_without_writing(settings, progress)
        else:
            session = stack.enter_context(open_session(settings, progress))
            turn = stack.enter_context(session.turn("build", "index"))
            scratch, before = turn.scratch, _make_room(session, turn)
        streets = fetch_streets(settings, streets, area, progress)
        places = places or (streets if area else [])
        ground = read_ground(streets, places, progress)
        catalog = stack.enter_context(
            read_catalog(
                places=places,
                reviews=reviews,
                columns=columns,
                categories=categories,
                near=ground.landmarks if ground else [before.live.centre] if before.live else [],
                scratch=scratch,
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
            summary = _build(session, turn, plan, recipe, before)
        return replace(
            summary,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )


def reindex(
    settings: Settings,
    *,
    streets: Sources = (),
    area: str | None = None,
    language: str | None = None,
    synonyms: Path | None = None,
    sentiment_model: Path | None = None,
    retrain: bool = False,
    profiles: Path | None = None,
    context_dictionary: Path | None = None,
    shards: int | None = None,
    replicas: int | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> BuildSummary:
    """Build a generation from the live one's places and reviews, with this release's mappings.

    What is not given stays as it is. A new language implies `retrain`, for a new sentiment model.
    """
    started = time.monotonic()
    with open_session(settings, progress) as session:
        live_manifest(session.client, settings.name)  # a mistyped name must leave nothing behind
        with session.turn("build", "reindex") as turn:
            before = _make_room(session, turn)
            live = live_generation(session.client, settings)
            if sentiment_model is None and not retrain and language in (None, live.language):
                sentiment_model = live.file(MODELS_PART, SENTIMENT_FILE)
            recipe = Recipe(
                language=language or live.language,
                synonyms=synonyms or stored_synonyms(live),
                sentiment_model=sentiment_model,
                profiles=profiles,
                context_dictionary=context_dictionary,
                shards=live.shards if shards is None else shards,
                replicas=live.replicas if replicas is None else replicas,
                force=force,
                demo=live.demo,
            )
            ground = read_ground(
                fetch_streets(settings, listed(streets), area, progress), [], progress
            )
            if ground is None and (kept := live.streets()) is not None:
                ground = Ground(kept, basemap=live.folder("basemap"))
            stored = StoredCatalog(session.client, settings.name, live)
            plan = make_plan(stored, before.changes, ground, progress)
            summary = _build(session, turn, plan, recipe, before, live)
    return replace(summary, seconds=round(time.monotonic() - started, 2))


@dataclass(frozen=True)
class _Before:
    live: Manifest | None
    changes: Changes


def _look(session: Session) -> _Before:
    # In this order: every entry up to the manifest's position is then certain to be read.
    inventory = take_inventory(session.client, session.name)
    refuse_if_taken(inventory)
    entries = read_entries(session.client, session.name)
    return _Before(inventory.live or inventory.fallback, Changes(entries))


def _look_without_writing(settings: Settings, progress: Progress) -> _Before:
    """A dry run does not install the embedded engine only to find it empty."""
    if settings.es_url is None and not data_set_folder(settings).exists():
        return _Before(None, Changes(()))
    with open_session(settings, progress) as session:
        return _look(session)


def _make_room(session: Session, turn: Turn) -> _Before:
    remove_leftovers(session.client, session.settings, turn.lease)
    return _look(session)


def _build(
    session: Session,
    turn: Turn,
    plan: Plan,
    recipe: Recipe,
    before: _Before,
    reindexed: Generation | None = None,
) -> BuildSummary:
    if not recipe.force and (refusal := plan.refusal(session.name, before.live)):
        raise RefusedError(refusal)
    assembly = Assembly(session, plan, recipe, turn.scratch)
    try:
        _, describer = assembly.run(before.live.journal_position if before.live else 0, reindexed)
        turn.lease.confirm()
    except BaseException:
        # If the engine is gone, the next build clears these.
        with suppress(ApiError, TransportError):
            delete_indices(session.client, list(assembly.indices.values()))
        raise
    with session.progress("Going live"):
        live, _ = publish(session, assembly.id, "index")
    notes = []
    try:
        with engine_errors():
            remove_leftovers(session.client, session.settings, turn.lease)
    except EngineError as error:
        notes.append(f"An old generation could not be removed. {error}")
    return replace(
        plan.summary(session.name),
        generation=live.id,
        places=live.place_count,
        reviews=live.review_count,
        positive_places=describer.sentiments["positive"],
        negative_places=describer.sentiments["negative"],
        notes=tuple(notes),
    )
