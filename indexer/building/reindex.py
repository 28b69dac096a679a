"""Building a generation from what the live one stores."""

import time
from dataclasses import replace

from indexer.building.ground import Ground, fetch_streets, read_ground
from indexer.building.plan import make_plan
from indexer.building.replacement import make_room, replace_live
from indexer.generations import live_generation
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.inputs import FilePath, Sources, listed, optional_path
from indexer.writing.models import MODELS_PART, SENTIMENT_FILE, stored_synonyms
from indexer.writing.recipe import Recipe
from indexer.writing.session import open_session
from indexer.writing.summary import BuildSummary


def reindex(
    settings: Settings,
    *,
    streets: Sources = (),
    area: str | None = None,
    language: str | None = None,
    synonyms: FilePath | None = None,
    sentiment_model: FilePath | None = None,
    retrain: bool = False,
    profiles: FilePath | None = None,
    context_dictionary: FilePath | None = None,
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
        live_manifest(session.client, settings.name)  # raises for a mistyped name, before a lock
        with session.turn("build", "reindex") as turn:
            before = make_room(session, turn)
            live = live_generation(session.client, settings)
            if sentiment_model is None and not retrain and language in (None, live.language):
                sentiment_model = live.file(MODELS_PART, SENTIMENT_FILE)
            recipe = Recipe(
                language=language or live.language,
                synonyms=optional_path(synonyms) or stored_synonyms(live),
                sentiment_model=optional_path(sentiment_model),
                profiles=optional_path(profiles),
                context_dictionary=optional_path(context_dictionary),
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
            summary = replace_live(session, turn, plan, recipe, before, live)
    return replace(summary, seconds=round(time.monotonic() - started, 2))
