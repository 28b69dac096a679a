"""Going back to the generation before."""

from indexer.building.upgrade import upgrade_if_old
from indexer.engine.schema import install_scripts
from indexer.errors import RefusedError
from indexer.generations.generation import live_manifest
from indexer.generations.inventory import take_inventory
from indexer.generations.verification import missing_from
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.catch_up import publish_in_turn
from indexer.writing.session import open_session
from indexer.writing.summary import RollbackSummary


def rollback_index(settings: Settings, *, progress: Progress = silent) -> RollbackSummary:
    """Make the previous generation live, with every update and delete since applied to it.

    The two change places, so a second rollback undoes the first. Where the alias is lost, this
    gives it back to the generation that had it last.
    """
    with open_session(settings, progress) as session:
        client = session.client
        if not take_inventory(client, settings.name).whole:
            live_manifest(client, settings.name)  # raises the usual error for an unknown name
        upgrade_if_old(session, replacing=True)
        with session.turn("build", "rollback"):
            inventory = take_inventory(client, settings.name)
            if (target := inventory.fallback) is None:
                raise RefusedError(f"'{settings.name}' has no earlier generation to go back to.")
            if missing := missing_from(client, settings.name, target):
                raise RefusedError(
                    f"The earlier generation {target.id} is damaged ({missing[0]}), "
                    "so build again with `worthwalk index`."
                )
            install_scripts(client)
            with session.turn("change", "rollback") as change:
                live, applied = publish_in_turn(session, change, target.id)
    return RollbackSummary(
        name=settings.name,
        generation=live.id,
        built_at=live.built_at,
        left=inventory.live.id if inventory.live else None,
        journal_entries=applied,
    )
