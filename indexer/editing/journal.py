"""Looking at the journal, and clearing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from indexer.building.upgrade import upgrade_if_old
from indexer.errors import InputError, NotFoundError
from indexer.generations.generation import live_manifest
from indexer.generations.history import PastUpdate, read_updates
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Entry, read_entries, write_entries
from indexer.generations.secret import current_review_ids
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.inputs import listed
from indexer.writing.session import Session, open_session


def list_journal(settings: Settings, *, progress: Progress = silent) -> list[Entry]:
    """The updates and deletes that builds and rollbacks apply again, oldest first."""
    with _opened(settings, progress) as session:
        return _lasting_entries(session)


def list_updates(settings: Settings, *, progress: Progress = silent) -> list[PastUpdate]:
    """The updates that can be undone, oldest first. `undo_update` takes back the last."""
    with _opened(settings, progress) as session:
        return read_updates(session.client, settings.name)


def clear_journal(
    settings: Settings,
    *,
    ids: Sequence[str] | None = None,
    take_downs: bool = False,
    progress: Progress = silent,
) -> int:
    """Forget the entries with these ids or keys, or else every update. Returns how many.

    A take-down is lifted only if it is named, or with `take_downs`. The live generation stays as
    it is, and the next build follows its files for what was forgotten.
    """
    with _opened(settings, progress) as session, session.turn("change", "journal clear"):
        entries = _lasting_entries(session)
        if ids is None:
            entries = [each for each in entries if take_downs or each.action == "update"]
        else:
            wanted = current_review_ids(session.client, settings.name, listed(ids))
            entries = list({e.key: e for id in wanted for e in _named(entries, id)}.values())
        write_entries(session.client, settings.name, (), dropping=entries)
    return len(entries)


def _named(entries: Sequence[Entry], id: str) -> list[Entry]:
    found = [each for each in entries if id in (each.key, each.id, *each.other_ids)]
    if not found:
        raise NotFoundError(f"The journal has no entry for the id '{id}'.")
    if len(found) > 1 and any(each.action == "delete" for each in found):
        choices = " or ".join(f"{each.key} ({each.action}, {each.at})" for each in found)
        raise InputError(f"The id '{id}' has meant several things, so give {choices}.")
    return found


def _lasting_entries(session: Session) -> list[Entry]:
    return [each for each in read_entries(session.client, session.name) if not each.undoes]


@contextmanager
def _opened(settings: Settings, progress: Progress) -> Iterator[Session]:
    with open_session(settings, progress) as session:
        if not take_inventory(session.client, settings.name).has_control:
            live_manifest(session.client, settings.name)
        upgrade_if_old(session)
        yield session
