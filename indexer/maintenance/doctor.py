"""Checks on the engine and a data set. Each finding comes with its repair."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from elasticsearch import AuthorizationException, NotFoundError

from indexer.building.upgrade import upgrade_if_old
from indexer.engine.schema import install_scripts, stored_script_ids
from indexer.errors import EngineError
from indexer.generations.bundles import MissingFilesError
from indexer.generations.generation import open_generation
from indexer.generations.inventory import Inventory, take_inventory
from indexer.generations.journal import count_entries
from indexer.generations.lifecycle import remove_leftovers
from indexer.generations.locks import holders
from indexer.generations.names import aliases, index_name
from indexer.generations.secret import LostSecretError, pseudonyms_of
from indexer.generations.verification import missing_from
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.catch_up import publish_in_turn
from indexer.writing.erasure import erase_take_downs, expunge_again
from indexer.writing.session import Session, open_session

Severity = Literal["error", "warning"]

LEAST_FREE_BYTES = 1 << 30
REPAIR = "Run `worthwalk doctor --repair`."
REBUILD = "Run `worthwalk rollback`, or `worthwalk index` again, or restore a snapshot."


@dataclass(frozen=True)
class Finding:
    severity: Severity  # an error keeps searches or builds from working
    problem: str
    repair: str


Check = Callable[[Session, Inventory], Iterator[Finding]]


def diagnose(
    settings: Settings, *, repair: bool = False, progress: Progress = silent
) -> list[Finding]:
    """What is wrong, worst first. `repair` first mends what can be mended with no risk to data."""
    try:
        with open_session(settings, progress) as session:
            if repair:
                _repair(session)
            inventory = take_inventory(session.client, settings.name)
            findings = [each for check in CHECKS for each in _run(check, session, inventory)]
    except EngineError as error:
        return [Finding("error", str(error), "Mend that, then run `worthwalk doctor` again.")]
    return sorted(findings, key=lambda each: each.severity)


def _run(check: Check, session: Session, inventory: Inventory) -> list[Finding]:
    try:
        return list(check(session, inventory))
    except AuthorizationException:
        problem = f"This account may not check {check.__name__.strip('_').replace('_', ' ')}."
        return [Finding("warning", problem, "Run `worthwalk doctor` as the account that builds.")]


def _repair(session: Session) -> None:
    if not take_inventory(session.client, session.name).indices:
        return
    upgrade_if_old(session, replacing=True)
    install_scripts(session.client)
    with session.turn("build", "doctor --repair") as turn:
        if (current := take_inventory(session.client, session.name).current) is not None:
            if missing_from(session.client, session.name, current):
                return
            with session.turn("change", "doctor --repair") as change:
                publish_in_turn(session, change, current.id)
                erase_take_downs(session, change)
                expunge_again(session)
        remove_leftovers(session.client, session.settings, turn.lease)


def _the_aliases(session: Session, inventory: Inventory) -> Iterator[Finding]:
    name = session.name
    for taken in inventory.taken:
        yield Finding("error", f"'{taken}' was not made by Worthwalk.", "Choose another --name.")
    if inventory.live is not None:
        for kind, alias in aliases(name).items():
            if inventory.alias_targets.get(alias) != [index_name(name, inventory.live.id, kind)]:
                yield Finding(
                    "warning", f"The alias '{alias}' is not on the live generation.", REPAIR
                )
    elif inventory.fallback is not None:
        yield Finding("error", f"The alias '{name}' does not name one whole generation.", REPAIR)
    elif not inventory.taken:
        yield Finding("error", f"There is no data set named '{name}'.", "Run `worthwalk index`.")


def _the_generations(session: Session, inventory: Inventory) -> Iterator[Finding]:
    if (live := inventory.live) is not None:
        for fault in missing_from(session.client, session.name, live):
            yield Finding("error", f"The live generation is damaged: {fault}.", REBUILD)
        if inventory.fallback and missing_from(session.client, session.name, inventory.fallback):
            problem = "The previous generation is damaged, so there is nothing to roll back to."
            yield Finding("warning", problem, "Run `worthwalk reindex`.")


def _the_local_files(session: Session, inventory: Inventory) -> Iterator[Finding]:
    if inventory.live is None or missing_from(session.client, session.name, inventory.live):
        return
    try:
        generation = open_generation(session.client, session.settings, inventory.live)
        for part in generation.bundles:
            generation.folder(part)
    except MissingFilesError:
        yield Finding("error", "The live generation's files in the cluster are damaged.", REBUILD)
        return
    for folder in generation.copies.mended:
        problem = f"This host's copy in {folder} was damaged, and has been fetched again."
        yield Finding("warning", problem, "If it happens again, check the disk.")


def _the_format(session: Session, inventory: Inventory) -> Iterator[Finding]:
    if inventory.live is not None and inventory.live.is_old:
        problem = f"'{session.name}' is in format {inventory.live.format}, from an earlier release."
        yield Finding("warning", problem, "Run `worthwalk upgrade` as the account that builds.")


def _the_secret(session: Session, inventory: Inventory) -> Iterator[Finding]:
    try:
        pseudonyms_of(session.client, session.name, inventory.live)
    except EngineError as error:
        severity: Severity = "error" if isinstance(error, LostSecretError) else "warning"
        yield Finding(severity, str(error), "Builds and updates need it; searches do not.")


def _unfinished_work(session: Session, inventory: Inventory) -> Iterator[Finding]:
    client, name, live = session.client, session.name, inventory.live
    writers = holders(client, name)
    if inventory.leftovers and "build" not in writers:
        problem = f"Unused generations take up room: {', '.join(inventory.leftovers)}."
        yield Finding("warning", problem, REPAIR)
    if live is None or "change" in writers:
        return
    if count_entries(client, name, after=live.journal_position):
        yield Finding("error", "An update or delete was cut short.", REPAIR)
    elif not missing_from(client, name, live):
        for fault in missing_from(client, name, live, exact=True):
            yield Finding(
                "warning", f"The live generation was changed from outside: {fault}.", REBUILD
            )


def _the_scripts(session: Session, inventory: Inventory) -> Iterator[Finding]:
    for script in stored_script_ids() if inventory.whole else ():
        try:
            session.client.get_script(id=script)
        except NotFoundError:
            yield Finding("error", f"The stored script '{script}' is missing.", REPAIR)
            return


def _write_blocks(session: Session, inventory: Inventory) -> Iterator[Finding]:
    found = session.client.indices.get_settings(
        index=f"{session.name}.*", name="index.blocks.*", flat_settings=True
    )
    for index, described in found.body.items():
        for block in (key for key, value in described["settings"].items() if value == "true"):
            repair = (
                f'Free disk space if it is short, then PUT /{index}/_settings {{"{block}": null}}.'
            )
            yield Finding("error", f"The index {index} is blocked by {block}.", repair)


def _the_shards(session: Session, inventory: Inventory) -> Iterator[Finding]:
    if not inventory.indices:
        return
    health = session.client.options(ignore_status=408).cluster.health(index=f"{session.name}.*")
    if health["status"] == "red":
        yield Finding(
            "error", "A shard has no copy on any node.", f"Bring its node back. {REBUILD}"
        )
    elif health["status"] == "yellow":
        problem = f"{health['unassigned_shards']} replicas have no node, or are still being copied."
        yield Finding("warning", problem, "Add a node, or run `worthwalk reindex --replicas 0`.")


def _disk_space(session: Session, inventory: Inventory) -> Iterator[Finding]:
    nodes = session.client.nodes.stats(metric="fs")["nodes"].values()
    free = {f"The node {each['name']}": each["fs"]["total"]["available_in_bytes"] for each in nodes}
    if session.settings.home.exists():
        free[f"The disk of {session.settings.home}"] = shutil.disk_usage(session.settings.home).free
    for where, size in free.items():
        if size < LEAST_FREE_BYTES:
            problem = f"{where} has only {size >> 20} MB free."
            yield Finding(
                "warning", problem, "Free some space: a build needs room for a third copy."
            )


CHECKS: tuple[Check, ...] = (
    _the_aliases,
    _the_generations,
    _the_format,
    _the_secret,
    _the_local_files,
    _unfinished_work,
    _the_scripts,
    _write_blocks,
    _the_shards,
    _disk_space,
)
