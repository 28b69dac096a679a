"""Everything that a data set stores, for tests that look for what should be gone."""

import base64
import io
import json
import zipfile
from collections import defaultdict

from elasticsearch.helpers import scan


def stored_bytes(client, settings):
    """{where: bytes} of each document that a web host may read, bundle and local file."""
    readable = f"{settings.name}.*"
    client.indices.refresh(index=readable)
    found = {"mappings": json.dumps(client.indices.get(index=readable).body).encode()}
    bundles = defaultdict(dict)
    for hit in scan(client, index=readable):
        if hit["_index"].endswith(".files"):
            key, _, number = hit["_id"].rpartition(".")
            bundles[hit["_index"], key][int(number)] = base64.b64decode(hit["_source"]["base64"])
        else:
            found[f"{hit['_index']}/{hit['_id']}"] = json.dumps(hit).encode()
    for (index, key), chunks in bundles.items():
        with zipfile.ZipFile(io.BytesIO(b"".join(chunks[n] for n in sorted(chunks)))) as archive:
            found |= {f"{index}/{key}/{name}": archive.read(name) for name in archive.namelist()}
    files = (each for each in settings.home.rglob("*") if each.is_file())
    return found | {str(each): each.read_bytes() for each in files}


def holding(client, settings, word):
    stored = stored_bytes(client, settings)
    return sorted(where for where, held in stored.items() if word.lower().encode() in held.lower())
