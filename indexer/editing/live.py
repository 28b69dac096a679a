"""What updates and deletes share: a turn at the live generation, and its journal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from indexer.building.upgrade import upgrade_if_old
from indexer.editing.scene import Edit
from indexer.engine import engine_errors
from indexer.errors import EngineError
from indexer.generations.generation import live_manifest
from indexer.generations.history import (
    PastUpdate,
    forget_steps,
    forget_update,
    record_update,
    write_steps,
)
from indexer.generations.journal import Entry, read_entries, write_entries
from indexer.generations.local import HostDiskError, disk_errors
from indexer.generations.manifest import Manifest
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress
from indexer.settings import Settings
from indexer.writing.catch_up import apply_changes
from indexer.writing.erasure import erase_take_downs
from indexer.writing.session import Session, Turn, open_session


@dataclass(frozen=True)
class Editing:
    """The live generation, up to date with the journal and ours alone to change."""

    session: Session
    turn: Turn
    live: Manifest
    stored: StoredCatalog
    journal: Sequence[Entry]

    def commit(self, edit: Edit, files: Sequence[str] = ()) -> Manifest:
        """`files` are what an update was read from, by which its history is listed."""
        if not edit.entries:
            write_entries(self.session.client, self.session.name, (), dropping=edit.dropping)
            return self.live
        client, name, position = self.session.client, self.session.name, self.live.journal_position
        now = datetime.now(UTC).isoformat(timespec="seconds")
        edit = edit.stamped(self.journal, position + 1, now)
        self.turn.lease.confirm()
        with self.session.progress("Applying the changes"):
            forget_steps(client, name, edit.forgetting)
            if kinds := Counter(step.reversal.kind for step in edit.steps):
                update = PastUpdate(
                    position=position + 1,
                    at=now,
                    files=tuple(files),
                    places=kinds["place"],
                    reviews=kinds["review"],
                )
                record_update(client, name, update, edit.steps)
            write_entries(client, name, [*edit.revised, *edit.entries], dropping=edit.dropping)
            try:
                with disk_errors(), engine_errors():
                    return apply_changes(
                        self.session, self.turn, self.live, edit.entries, stored=self.stored
                    )
            except HostDiskError as error:
                # The disk is used before anything goes live, so the journal can be put back.
                keys = {each.key for each in (*edit.entries, *edit.revised, *edit.dropping)}
                earlier = [each for each in self.journal if each.key in keys]
                forget_update(client, name, position + 1)
                write_steps(client, name, edit.forgetting)
                write_entries(client, name, earlier, dropping=edit.entries)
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
        with session.rehearsal() if dry_run else session.turn("change", purpose) as turn:
            live = live_manifest(client, settings.name)
            journal = read_entries(client, settings.name)
            if not dry_run:
                unfinished = [each for each in journal if each.position > live.journal_position]
                live = apply_changes(session, turn, live, unfinished)
            stored = StoredCatalog(client, settings.name, live)
            yield Editing(session, turn, live, stored, journal)
            if not dry_run:
                erase_take_downs(session, turn)
