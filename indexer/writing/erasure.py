"""Following a take-down beyond the live generation, so that its text is stored nowhere."""

import shutil
from contextlib import suppress
from dataclasses import replace

from indexer.generations.generation import open_generation
from indexer.generations.inventory import Inventory, take_inventory
from indexer.generations.journal import read_entries
from indexer.generations.lifecycle import remove_leftovers, write_manifest
from indexer.generations.local import HostDiskError, disk_errors
from indexer.generations.locks import BusyError, hold
from indexer.generations.manifest import Manifest
from indexer.generations.names import Kind, control_index, index_name
from indexer.generations.verification import missing_from
from indexer.writing.catch_up import apply_changes
from indexer.writing.lost_words import model_swept
from indexer.writing.models import MODELS_PART, save_revised_model
from indexer.writing.revising import expunge, replace_bundles
from indexer.writing.session import Session, Turn

_HOLDING_TEXT: tuple[Kind, ...] = ("places", "reviews", "files")


def erase_take_downs(session: Session, turn: Turn) -> None:
    """Apply the live generation's take-downs to the previous one. Needs the `change` lock.

    The live manifest records how far this has got, so the next writer finishes what is cut short.
    """
    client, name = session.client, session.name
    inventory = take_inventory(client, name)
    live, previous = inventory.live, inventory.fallback
    if live is None or live.is_old or live.erased_position >= live.journal_position:
        return
    entries = read_entries(client, name, after=live.erased_position)
    if take_downs := [each for each in entries if each.action == "delete"]:
        if previous is not None:
            if previous.is_old or missing_from(client, name, previous):
                return  # A node may come back with it, and else the next build removes it.
            # Its position stays where it is: a rollback has still to apply the updates.
            position = previous.journal_position
            due = [replace(e, position=position) for e in take_downs if e.position > position]
            try:
                with disk_errors():
                    apply_changes(session, turn, previous, due, is_live=False)
            except HostDiskError as error:
                raise HostDiskError(
                    "The take-down has taken effect, but its text is still in the previous "
                    f"generation until `worthwalk doctor --repair` can run. {error}"
                ) from error
        _expunge_all(session, inventory)
        if inventory.leftovers:
            _remove_abandoned_builds(session)
    turn.lease.confirm()
    write_manifest(client, name, replace(live, erased_position=live.journal_position))


def expunge_again(session: Session) -> None:
    """The engine keeps a deleted document through a merge if it was written in the last minute.

    An upgrade leaves such documents too, since it writes the previous generation and then erases.
    """
    _expunge_all(session, take_inventory(session.client, session.name))


def _expunge_all(session: Session, inventory: Inventory) -> None:
    client, name = session.client, session.name
    indices = [control_index(name)]
    for generation in filter(None, (inventory.live, inventory.fallback)):
        if not missing_from(client, name, generation):
            indices += [index_name(name, generation.id, kind) for kind in _HOLDING_TEXT]
    for index in indices:
        expunge(client, index)
    # What the engine has merged by itself stays on its disk, and in its log, until a commit.
    client.indices.flush(index=indices)


def _remove_abandoned_builds(session: Session) -> None:
    """A build that is still running holds the lock, and applies the journal itself."""
    with suppress(BusyError), hold(session.client, session.settings, "build", "delete") as lease:
        remove_leftovers(session.client, session.settings, lease)
        shutil.rmtree(session.scratch("build"), ignore_errors=True)


def sweep_model(session: Session, turn: Turn, manifest: Manifest) -> Manifest:
    """Drop the words of reviews that were taken down before this generation could see them."""
    generation = open_generation(session.client, session.settings, manifest)
    if (model := model_swept(session.client, generation)) is None:
        return manifest
    folder = turn.scratch / "swept" / manifest.id / MODELS_PART
    save_revised_model(generation, model, folder)
    return replace_bundles(session, turn, generation, manifest, [folder])
