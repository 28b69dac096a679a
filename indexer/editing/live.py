"""What updates and deletes share: a turn at the live generation, and its journal."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from indexer.building.upgrade import upgrade_if_old
from indexer.engine import engine_errors
from indexer.errors import EngineError, NotFoundError
from indexer.generations.generation import live_manifest
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Changes, Entry, read_entries, write_entries
from indexer.generations.local import HostDiskError, disk_errors
from indexer.generations.manifest import Manifest
from indexer.generations.secret import current_review_ids
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.catch_up import apply_changes
from indexer.writing.erasure import erase_take_downs
from indexer.writing.inputs import listed
from indexer.writing.session import Session, Turn, open_session


@dataclass(frozen=True)
class Editing:
    """The live generation, up to date with the journal and ours alone to change."""

    session: Session
    turn: Turn
    live: Manifest
    stored: StoredCatalog
    journal: Mapping[str, Entry]

    def commit(self, entries: Sequence[Entry], dropping: Sequence[Entry] = ()) -> Manifest:
        if not entries:
            return self.live
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entries = [replace(e, position=self.live.journal_position + 1, at=now) for e in entries]
        self.turn.lease.confirm()
        with self.session.progress("Applying the changes"):
            write_entries(self.session.client, self.session.name, entries, dropping=dropping)
            try:
                with disk_errors(), engine_errors():
                    return apply_changes(self.session, self.turn, self.live, Changes(entries))
            except HostDiskError as error:
                # The disk is used before anything goes live, so the journal can be put back.
                keys = {each.key for each in entries}
                earlier = [*(self.journal[key] for key in keys & self.journal.keys()), *dropping]
                new = [each for each in entries if each.key not in self.journal]
                write_entries(self.session.client, self.session.name, earlier, dropping=new)
                raise HostDiskError(f"{error} Nothing was changed.") from error
            except EngineError as error:
                raise EngineError(
                    f"{error} The change is in the journal, and the next update, delete or build "
                    "will finish it."
                ) from error


@contextmanager
def editing_live(
    settings: Settings, progress: Progress, purpose: str, *, dry_run: bool = False
) -> Iterator[Editing]:
    with open_session(settings, progress) as session:
        client = session.client
        live_manifest(client, settings.name)  # raises for a mistyped name, before a lock is made
        if not dry_run:
            upgrade_if_old(session)
        with session.turn("change", purpose) as turn:
            live = live_manifest(client, settings.name)
            journal = read_entries(client, settings.name)
            unfinished = [each for each in journal if each.position > live.journal_position]
            live = apply_changes(session, turn, live, Changes(unfinished))
            stored = StoredCatalog(client, settings.name, live)
            yield Editing(session, turn, live, stored, {each.key: each for each in journal})
            erase_take_downs(session, turn)


def list_journal(settings: Settings, *, progress: Progress = silent) -> list[Entry]:
    """The updates and deletes that builds and rollbacks apply again, oldest first."""
    with open_session(settings, progress) as session:
        if not take_inventory(session.client, settings.name).has_control:
            live_manifest(session.client, settings.name)
        upgrade_if_old(session)
        return read_entries(session.client, settings.name)


def clear_journal(
    settings: Settings, *, ids: Sequence[str] | None = None, progress: Progress = silent
) -> int:
    """Forget the entries for these places or reviews, or all. Returns how many there were.

    The live generation stays as it is. The next build follows its files for what was forgotten.
    """
    with open_session(settings, progress) as session:
        if not take_inventory(session.client, settings.name).has_control:
            live_manifest(session.client, settings.name)
        upgrade_if_old(session)
        with session.turn("change", "journal clear"):
            entries = read_entries(session.client, settings.name)
            if ids is not None:
                wanted = set(current_review_ids(session.client, settings.name, listed(ids)))
                entries = [each for each in entries if wanted & {each.id, *each.other_ids}]
                known = {id for each in entries for id in (each.id, *each.other_ids)}
                if unknown := sorted(wanted - known):
                    raise NotFoundError(f"The journal has no entry for the id '{unknown[0]}'.")
            write_entries(session.client, settings.name, (), dropping=entries)
    return len(entries)
