"""Building a generation from what the live one stores."""

import time
from dataclasses import replace
from pathlib import Path

from indexer.building.ground import Ground, fetch_streets, read_ground
from indexer.building.plan import make_plan
from indexer.building.replacement import make_room, replace_live
from indexer.generations import live_generation
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.inputs import Sources, listed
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
            before = make_room(session, turn)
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
            summary = replace_live(session, turn, plan, recipe, before, live)
    return replace(summary, seconds=round(time.monotonic() - started, 2))
