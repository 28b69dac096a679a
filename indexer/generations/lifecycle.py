"""Claiming a name, making a generation live, and removing the ones that nobody reads."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from elasticsearch import BadRequestError, Elasticsearch

from indexer.engine.indices import create_index, wait_for_shards
from indexer.errors import EngineError, RefusedError
from indexer.generations import journal, local
from indexer.generations.inventory import Inventory, take_inventory
from indexer.generations.locks import Lease
from indexer.generations.manifest import Manifest, meta_for
from indexer.generations.names import aliases, control_index, index_name
from indexer.settings import Settings

# Servers look for a new generation about once a second, and finish their requests on the old one.
RETIRED_GENERATION_KEPT_S = 5.0


def refuse_if_taken(inventory: Inventory) -> None:
    if inventory.taken:
        raise RefusedError(
            f"The cluster has an index or alias '{inventory.taken[0]}' that Worthwalk did not "
            "make, so choose another --name."
        )


def claim_name(client: Elasticsearch, name: str) -> None:
    """Make sure that the data set's names are ours, and that it has its control index."""
    inventory = take_inventory(client, name)
    refuse_if_taken(inventory)
    if not inventory.has_control:
        create_lasting_index(client, name, control_index(name), journal.MAPPINGS)


def create_lasting_index(
    client: Elasticsearch, name: str, index: str, mappings: Mapping[str, Any]
) -> None:
    """One that outlasts the generations, and that another writer may be creating too."""
    marked = {**mappings, "_meta": meta_for(name)}
    try:
        create_index(client, index, {"number_of_shards": 1}, marked, replicas=None, most_replicas=2)
    except BadRequestError as error:
        if error.error != "resource_already_exists_exception":
            raise
        wait_for_shards(client, index)


def create_files_index(
    client: Elasticsearch, name: str, generation_id: str, replicas: int | None
) -> None:
    index = index_name(name, generation_id, "files")
    mappings = {"dynamic": False, "_meta": meta_for(name)}
    create_index(client, index, {"number_of_shards": 1}, mappings, replicas=replicas)


def write_manifest(client: Elasticsearch, name: str, manifest: Manifest) -> None:
    answer = client.indices.put_mapping(
        index=index_name(name, manifest.id, "places"), meta=meta_for(name, manifest)
    )
    if not answer["acknowledged"]:
        raise EngineError("The cluster did not confirm the change in time, so check its health.")


def make_live(
    client: Elasticsearch, name: str, manifest: Manifest, lease: Lease, *, in_place: bool = False
) -> Manifest:
    """Move the aliases in one step. The generation they leave becomes the one to roll back to.

    Unless `manifest` comes `in_place` of that one, and names its own previous generation.
    """
    inventory = take_inventory(client, name)
    refuse_if_taken(inventory)
    leaving = None if in_place else inventory.current
    manifest = replace(
        manifest,
        previous=leaving.id if leaving and leaving.id != manifest.id else manifest.previous,
        published_at=time.time(),
    )
    write_manifest(client, name, manifest)
    actions: list[dict[str, dict[str, object]]] = []
    for kind, alias in aliases(name).items():
        target = index_name(name, manifest.id, kind)
        actions += [
            {"remove": {"index": index, "alias": alias, "must_exist": True}}
            for index in inventory.alias_targets.get(alias, ())
            if index != target
        ]
        actions.append({"add": {"index": target, "alias": alias}})
    lease.confirm()
    answer = client.indices.update_aliases(actions=actions).body
    if answer.get("errors") or not answer["acknowledged"]:
        raise EngineError(
            f"The cluster did not confirm moving the alias '{name}', so run `worthwalk doctor`."
        )
    return manifest


def remove_leftovers(client: Elasticsearch, settings: Settings, build_lease: Lease) -> None:
    """Remove unfinished generations and those before the previous one."""
    inventory = take_inventory(client, settings.name)
    leftovers = inventory.leftovers
    if any(each in inventory.whole for each in leftovers) and inventory.fallback is not None:
        # They stopped being live when the previous one became so, or earlier.
        retired_s = max(time.time() - inventory.fallback.published_at, 0)
        time.sleep(max(RETIRED_GENERATION_KEPT_S - retired_s, 0))
    if leftovers:
        build_lease.confirm()
    for generation_id in leftovers:
        delete_indices(client, inventory.indices[generation_id])
    local.prune(settings, lambda: {k: v for k, v in inventory.whole.items() if k not in leftovers})


def delete_indices(client: Elasticsearch, indices: Sequence[str]) -> None:
    client.indices.delete(index=list(indices), ignore_unavailable=True)
