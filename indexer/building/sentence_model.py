"""Where a build takes the sentence model from."""

from contextlib import suppress
from pathlib import Path

from indexer.errors import EngineError
from indexer.generations.copies import Copies
from indexer.generations.inventory import take_inventory
from indexer.generations.local import generation_folder
from indexer.generations.names import index_name
from indexer.meaning.model_files import REPOSITORY, fetched_files, files_in
from indexer.meaning.part import MODEL_PART
from indexer.settings import NO_MODEL, Settings
from indexer.writing.session import Session

NOT_FETCHED = (
    f"The sentence model {REPOSITORY} could not be fetched, so searches match words but not "
    "meanings: run `worthwalk reindex` once online, or with --sentence-model FOLDER."
)


def given_files(settings: Settings) -> list[Path] | None:
    """Raises InputError for a folder that does not hold the model."""
    given = settings.sentence_model
    if given is None:
        return None
    return [] if given == NO_MODEL else files_in(Path(given).expanduser())


def model_files(session: Session) -> list[Path]:
    """Those given, else the live generation's, else the hub's. Raises NotFetchedError."""
    if (given := given_files(session.settings)) is not None:
        return given
    live = take_inventory(session.client, session.name).current
    if live is not None and MODEL_PART in live.bundles:
        root = generation_folder(session.settings, live.id)
        copies = Copies(session.client, index_name(session.name, live.id, "files"), root)
        # A build is how a damaged generation is replaced.
        with suppress(EngineError):
            return files_in(copies.checked(live.bundles[MODEL_PART]))
    with session.progress("Fetching the sentence model"):
        return fetched_files()
