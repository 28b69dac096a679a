"""Starting a generation with another's documents. The engine links their files, and copies none."""

from dataclasses import replace

from elasticsearch import ApiError, Elasticsearch

from indexer.generations.lifecycle import delete_indices, write_manifest
from indexer.generations.manifest import Manifest
from indexer.generations.names import Kind, index_name

_BLOCK = "index.blocks.write"
_NOT_INHERITED = ("index.number_of_replicas", "index.auto_expand_replicas")
_CLONED: tuple[Kind, ...] = ("places", "reviews")


def clone_documents(client: Elasticsearch, name: str, source: Manifest, target_id: str) -> bool:
    """False, with nothing left behind, if the engine will not. Needs the `change` lock."""
    source = unblocked(client, name, source)
    targets = {index_name(name, source.id, k): index_name(name, target_id, k) for k in _CLONED}
    found = client.indices.get_settings(index=list(targets), flat_settings=True).body
    given = {index: described["settings"] for index, described in found.items()}
    if any(v == "true" for each in given.values() for k, v in each.items() if ".blocks." in k):
        return False  # This block is someone else's to lift.
    # The engine clones only an index that is closed to writes.
    source = replace(source, is_blocked=True)
    write_manifest(client, name, source)
    try:
        client.indices.put_settings(index=list(targets), settings={_BLOCK: True})
        is_cloned = all(
            client.indices.clone(
                index=index,
                target=target,
                settings={key: given[index].get(key) for key in _NOT_INHERITED} | {_BLOCK: None},
            )["shards_acknowledged"]
            for index, target in targets.items()
        )
    except ApiError:
        is_cloned = False
    finally:
        unblocked(client, name, source)
    if not is_cloned:
        delete_indices(client, list(targets.values()))
    return is_cloned


def unblocked(client: Elasticsearch, name: str, manifest: Manifest) -> Manifest:
    """Lifts the block that a clone needs, and that a killed build may have left."""
    if manifest.is_blocked:
        indices = [index_name(name, manifest.id, kind) for kind in _CLONED]
        client.indices.put_settings(index=indices, settings={_BLOCK: None})
        manifest = replace(manifest, is_blocked=False)
        write_manifest(client, name, manifest)
    return manifest
