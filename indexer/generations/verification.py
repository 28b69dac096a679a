"""Whether a generation holds what its manifest says."""

from elasticsearch import ApiError, Elasticsearch

from indexer.generations.bundles import chunk_ids
from indexer.generations.manifest import Manifest
from indexer.generations.names import KINDS, Kind, index_name


def count_documents(client: Elasticsearch, index: str) -> int | None:
    """None unless every shard answers."""
    try:
        answer = client.count(index=index)
    except ApiError as error:
        if error.status_code in (401, 403):
            raise
        return None
    shards = answer["_shards"]
    return int(answer["count"]) if shards["successful"] == shards["total"] else None


def missing_from(
    client: Elasticsearch, name: str, manifest: Manifest, *, exact: bool = False
) -> list[str]:
    """A phrase for each index or bundle that is not whole.

    Counts are compared only if `exact`: an update that was cut short leaves them out of date.
    """
    expected: dict[Kind, int] = {"places": manifest.place_count, "reviews": manifest.review_count}
    faults = []
    for kind in KINDS:
        count = count_documents(client, index_name(name, manifest.id, kind))
        if count is None:
            faults.append(f"its {kind} index is missing, closed or short of a shard")
        elif exact and count != expected.get(kind, count):
            faults.append(f"it holds {count:,} {kind} where there should be {expected[kind]:,}")
        elif kind == "files":
            ids = [each for bundle in manifest.bundles.values() for each in chunk_ids(bundle)]
            chunks = client.mget(index=index_name(name, manifest.id, kind), ids=ids, source=False)
            if not all(each.get("found") for each in chunks["docs"]):
                faults.append("some of its files are missing")
    return faults
