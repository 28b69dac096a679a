"""Where a build takes the sentence model from."""

from pathlib import Path

from indexer.building.reuse import Reuse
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


def model_files(session: Session, reuse: Reuse) -> list[Path]:
    """Those given, else the live generation's, else the hub's. Raises NotFetchedError."""
    if (given := given_files(session.settings)) is not None:
        return given
    if live := reuse.live_folder(MODEL_PART):
        return files_in(live)
    with session.progress("Fetching the sentence model"):
        return fetched_files()
