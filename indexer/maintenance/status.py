"""What a data set holds, and what is being done to it."""

from dataclasses import dataclass

from indexer.engine import EngineInfo, engine_info
from indexer.generations.generation import live_manifest
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import count_entries
from indexer.generations.locks import holders
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.session import open_session


@dataclass(frozen=True, kw_only=True)
class DataSetStatus:
    name: str
    generation: str
    format: int
    revision: int
    built_at: str
    places: int
    reviews: int
    has_streets: bool
    uncovered_places: int
    language: str
    shards: int
    replicas: int | None
    previous: str | None  # the generation that a rollback returns to
    journal_entries: int
    writers: list[str]
    engine: EngineInfo


def index_status(settings: Settings, *, progress: Progress = silent) -> DataSetStatus:
    """Needs read rights only. Raises EngineError when there is no such data set."""
    with open_session(settings, progress) as session:
        client = session.client
        live = live_manifest(client, settings.name)
        previous = take_inventory(client, settings.name).fallback
        return DataSetStatus(
            name=settings.name,
            generation=live.id,
            format=live.format,
            revision=live.revision,
            built_at=live.built_at,
            places=live.place_count,
            reviews=live.review_count,
            has_streets=live.has_streets,
            uncovered_places=live.uncovered_count,
            language=live.language,
            shards=live.shards,
            replicas=live.replicas,
            previous=previous.id if previous else None,
            journal_entries=count_entries(client, settings.name),
            writers=list(holders(client, settings.name).values()),
            engine=engine_info(client),
        )
