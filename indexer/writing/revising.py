"""Replacing some of a generation's files, and leaving nothing of what was replaced."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from elasticsearch import Elasticsearch
from elasticsearch.dsl.query import Ids
from elasticsearch.helpers import scan

from indexer.generations import bundles
from indexer.generations.bulk import bulk_writer
from indexer.generations.generation import Generation, prune_copies
from indexer.generations.lifecycle import write_manifest
from indexer.generations.manifest import Manifest
from indexer.generations.origins import origin_of
from indexer.meaning.part import WORDS_PART
from indexer.writing.session import Session, Turn

# Up to this size, rewriting an index to drop replaced documents takes a second or two. The sentence
# model alone is a third of it.
CHEAP_MERGE_BYTES = 64 << 20


def replace_bundles(
    session: Session,
    turn: Turn,
    generation: Generation,
    manifest: Manifest,
    folders: Sequence[Path],
) -> Manifest:
    """Each folder replaces the part of its name. A full disk can only stop this before it has."""
    files_index = generation.index("files")
    with bulk_writer(session.client) as writer:
        fresh = {folder.name: bundles.upload(writer, files_index, folder) for folder in folders}
    if WORDS_PART in fresh and (origin := origin_of()) == generation.bundles[WORDS_PART].origin:
        # The same code has made the old vectors and the new, so a build may reuse them all.
        fresh[WORDS_PART] = replace(fresh[WORDS_PART], origin=origin)
    manifest = replace(
        manifest, revision=manifest.revision + 1, bundles={**generation.bundles, **fresh}
    )
    turn.lease.confirm()
    write_manifest(session.client, session.name, manifest)
    with suppress(OSError):  # This host can fetch them, like any other.
        for folder in folders:
            bundles.keep(folder, fresh[folder.name], generation.root)
    with suppress(OSError):
        prune_copies(session.client, session.settings)
    _drop_unlisted_chunks(session.client, files_index, manifest)
    return manifest


def expunge(client: Elasticsearch, index: str) -> None:
    """Deleted documents stay on disk, and count in idf, until they are merged away."""
    stats = client.indices.stats(index=index, metric="docs,store")["_all"]["primaries"]
    if stats["docs"]["deleted"] and stats["store"]["size_in_bytes"] <= CHEAP_MERGE_BYTES:
        client.indices.flush(index=index)
        client.indices.forcemerge(index=index, max_num_segments=1)
        client.indices.refresh(index=index)


def _drop_unlisted_chunks(client: Elasticsearch, index: str, manifest: Manifest) -> None:
    """Those just replaced, and any that a writer left when it was killed."""
    client.indices.refresh(index=index)
    listed = Ids(
        values=[id for each in manifest.bundles.values() for id in bundles.chunk_ids(each)]
    )
    with bulk_writer(client) as writer:
        for hit in scan(client, {"query": (~listed).to_dict(), "_source": False}, index=index):
            writer.delete(index, hit["_id"])
    client.indices.refresh(index=index)
