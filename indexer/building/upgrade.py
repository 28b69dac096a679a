"""Bringing a data set of an earlier format to this one, by building again from what it stores.

Both generations are rebuilt beside the old ones, which go only once the alias has moved. Every
step can be repeated, so after a kill the next command starts again. A new format therefore needs
no code here, as long as `StoredCatalog` and the parts can still read the old one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from elasticsearch import AuthorizationException, Elasticsearch
from elasticsearch.dsl.query import Range
from elasticsearch.helpers import scan

from indexer.building.addresses import addresses_of
from indexer.building.new_generation import NewGeneration
from indexer.building.plan import make_plan
from indexer.building.remaking import ground_of, recipe_of
from indexer.building.reuse import Reuse
from indexer.errors import EngineError
from indexer.generations.bulk import bulk_writer
from indexer.generations.bundles import MissingFilesError
from indexer.generations.generation import live_manifest, open_generation
from indexer.generations.inventory import Inventory, take_inventory
from indexer.generations.journal import read_entries
from indexer.generations.lifecycle import remove_leftovers, write_manifest
from indexer.generations.locks import BusyError
from indexer.generations.manifest import Manifest, meta_for
from indexer.generations.names import control_index
from indexer.generations.secret import adopt_secret, ensure_pseudonyms
from indexer.generations.stored import StoredCatalog
from indexer.generations.verification import missing_from
from indexer.progress import Progress, silent
from indexer.records import Review
from indexer.settings import Settings
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.merging.review_ids import newest_first
from indexer.writing.catch_up import publish_in_turn
from indexer.writing.erasure import erase_take_downs, sweep_model
from indexer.writing.session import Session, Turn, open_session
from indexer.writing.settling import trace_old_entries
from indexer.writing.summary import UpgradeSummary


def upgrade_index(
    settings: Settings, *, new_secret: bool = False, progress: Progress = silent
) -> UpgradeSummary:
    """Bring a data set to this release's format now, as its first use would. Safe to repeat.

    `new_secret` replaces a secret that is lost. One that is still there stays.
    """
    with open_session(settings, progress) as session:
        found = live_manifest(session.client, settings.name)
        if new_secret:
            adopt_secret(session.client, settings.name)
        upgrade_if_old(session)
        live = live_manifest(session.client, settings.name)
    return UpgradeSummary(
        name=settings.name, generation=live.id, found_format=found.format, format=live.format
    )


def upgrade_if_old(session: Session, *, replacing: bool = False) -> None:
    """Returns once the data set is in this release's format, whichever process did the work.

    A caller that is `replacing` the live generation is let through if that one is damaged.
    """
    if not _is_unfinished(take_inventory(session.client, session.name)):
        return
    try:
        # An account that only reads is found out here, even while another holds the lock.
        session.client.indices.refresh(index=control_index(session.name), ignore_unavailable=True)
        with session.turn("build", "upgrade", waiting_while=lambda: _is_old(session)) as turn:
            with session.turn("change", "upgrade") as change:
                if _is_old(session):
                    remove_leftovers(session.client, session.settings, turn.lease)
                    _upgrade(session, turn, change, replacing)
                erase_take_downs(session, change)
            # Last, since the old indices are what tells the next command that work remains.
            remove_leftovers(session.client, session.settings, turn.lease)
    except AuthorizationException as error:
        if "blocked by" in str(error.body):
            raise
        if _is_old(session):
            raise EngineError(
                f"'{session.name}' is stored in an earlier format and this account cannot write, "
                f"so run `worthwalk upgrade --name {session.name}` as the account that builds."
            ) from None
    except BusyError:
        # Otherwise a build holds the lock, and clears up what the upgrade left.
        if _is_old(session):
            raise


def _is_old(session: Session) -> bool:
    current = take_inventory(session.client, session.name).current
    return current is not None and current.is_old


def _is_unfinished(inventory: Inventory) -> bool:
    left = (inventory.whole.get(each) for each in inventory.leftovers)
    return any(each is not None and each.is_old for each in (inventory.current, *left))


def _upgrade(session: Session, turn: Turn, change: Turn, replacing: bool) -> None:
    client, name = session.client, session.name
    inventory = take_inventory(client, name)
    live = inventory.current
    assert live is not None
    pseudonyms = ensure_pseudonyms(client, name)
    new_live = _rebuilt(session, turn, live, pseudonyms)
    if new_live is None and not replacing:
        raise EngineError(
            f"The live generation of '{name}' is damaged and cannot be upgraded, so run "
            "`worthwalk rollback` or `worthwalk index`, or restore a snapshot."
        )
    previous = inventory.whole.get(live.previous or "")
    if previous is not None and previous.is_old:
        previous = _rebuilt(session, turn, previous, pseudonyms)
    change.lease.confirm()
    _key_journal(client, name, pseudonyms)
    trace_old_entries(session, [each for each in (previous, new_live) if each is not None])
    if new_live is None:
        write_manifest(client, name, replace(live, previous=previous.id if previous else None))
    else:
        write_manifest(client, name, replace(new_live, previous=previous.id if previous else None))
        publish_in_turn(session, change, new_live.id, in_place=True)


def _rebuilt(
    session: Session, turn: Turn, old: Manifest, pseudonyms: Pseudonyms
) -> Manifest | None:
    """A checked generation that holds what `old` does, or None if that is damaged."""
    if missing_from(session.client, session.name, old) or not old.place_count:
        return None
    scratch = turn.scratch / old.id
    try:
        # Format 1 cannot vouch for this host's copy, so the files come from the cluster.
        earlier = open_generation(session.client, session.settings, old, root=scratch / "earlier")
    except MissingFilesError:
        return None
    source = _KeyedCatalog(session.client, session.name, old, pseudonyms)
    plan = make_plan(source, (), ground_of(earlier), session.progress, addresses_of(earlier))
    reuse = Reuse(session, old, scratch)
    new = NewGeneration(session, plan, recipe_of(earlier), reuse, scratch)
    with new.removed_on_failure():
        new.run(old.journal_position, earlier)
        turn.lease.confirm()
    built = take_inventory(session.client, session.name).whole[new.id]
    built = replace(built, built_at=old.built_at)
    write_manifest(session.client, session.name, built)
    has_take_downs = any(e.action == "delete" for e in read_entries(session.client, session.name))
    # Format 1 left their words in the model.
    return sweep_model(session, turn, built) if has_take_downs and old.format == 1 else built


class _KeyedCatalog(StoredCatalog):
    def __init__(
        self, client: Elasticsearch, name: str, manifest: Manifest, pseudonyms: Pseudonyms
    ) -> None:
        super().__init__(client, name, manifest)
        self._pseudonyms = pseudonyms

    def reviews_of(self, place_ids: Sequence[str]) -> Iterator[list[Review]]:
        for reviews in super().reviews_of(place_ids):
            yield newest_first(map(self._pseudonyms.review, reviews))


def _key_journal(client: Elasticsearch, name: str, pseudonyms: Pseudonyms) -> None:
    index = control_index(name)
    # From here on an earlier release, which would not find these ids, refuses to write.
    client.indices.put_mapping(index=index, meta=meta_for(name))
    replaced = []
    with bulk_writer(client) as writer:
        for hit in scan(client, {"query": Range(position={"gt": 0}).to_dict()}, index=index):
            entry = hit["_source"]
            if entry.get("kind") != "review":
                continue
            plain, keyed = entry["id"], pseudonyms.review_id(entry["id"])
            if record := entry["record"]:
                record |= {"id": keyed, "reviewer": pseudonyms.reviewer(record["reviewer"])}
            writer.index(index, hit["_id"].replace(plain, keyed), entry | {"id": keyed})
            if keyed != plain:
                replaced.append(hit["_id"])
        writer.flush()
        for document_id in replaced:
            writer.delete(index, document_id)
    client.indices.refresh(index=index)
