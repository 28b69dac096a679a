"""Building a generation from what the live one stores."""

import time
from collections.abc import Sequence
from dataclasses import replace

from indexer.building.addresses import addresses_of, maps_in, read_addresses, renewed
from indexer.building.ground import fetch_streets, read_ground
from indexer.building.plan import make_plan
from indexer.building.remaking import ground_of, recipe_of
from indexer.building.replacement import make_room, replace_live
from indexer.building.reuse import Reuse
from indexer.building.upgrade import upgrade_if_old
from indexer.generations import live_generation
from indexer.generations.generation import live_manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.inputs import FilePath, Sources, listed, optional_path, page_paths
from indexer.writing.models import REVISED_PARTS
from indexer.writing.session import open_session
from indexer.writing.summary import BuildSummary


def reindex(
    settings: Settings,
    *,
    streets: Sources = (),
    area: str | None = None,
    pages: FilePath | Sequence[FilePath] = (),
    language: str | None = None,
    synonyms: FilePath | None = None,
    hidden_phrases: FilePath | None = None,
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
    started, saved_pages = time.monotonic(), page_paths(pages)
    with open_session(settings, progress) as session:
        live_manifest(session.client, settings.name)  # raises for a mistyped name, before a lock
        upgrade_if_old(session)
        with session.turn("build", "reindex") as turn:
            before = make_room(session, turn)
            live = live_generation(session.client, settings)
            # An update may replace this host's copy of these while they are still needed.
            earlier = live.copied(REVISED_PARTS, turn.scratch / "earlier")
            kept = recipe_of(earlier)
            if sentiment_model is None and not retrain and language in (None, live.language):
                sentiment_model = kept.sentiment_model
            recipe = replace(
                kept,
                language=language or kept.language,
                synonyms=optional_path(synonyms) or kept.synonyms,
                hidden_phrases=optional_path(hidden_phrases) or kept.hidden_phrases,
                sentiment_model=optional_path(sentiment_model),
                profiles=optional_path(profiles),
                context_dictionary=optional_path(context_dictionary),
                shards=kept.shards if shards is None else shards,
                replicas=kept.replicas if replicas is None else replicas,
                force=force,
            )
            given = fetch_streets(settings, listed(streets), area, progress)
            reuse = Reuse(session, live, turn.scratch)
            ground = read_ground(given, [], progress, reuse) or ground_of(live)
            addresses = addresses_of(live)
            notes: tuple[str, ...] = ()
            if given and ground:
                newer = read_addresses(maps_in(given), ground.passes, ground.streets, progress)
                addresses, notes = renewed(addresses, newer)
            stored = StoredCatalog(session.client, settings.name, live)
            plan = make_plan(stored, before.journal, ground, progress, addresses, saved_pages)
            summary = replace_live(session, turn, plan, recipe, before, reuse, earlier)
    seconds = round(time.monotonic() - started, 2)
    return replace(summary, notes=(*notes, *summary.notes), seconds=seconds)
