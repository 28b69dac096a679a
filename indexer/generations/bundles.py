"""A generation's files in the cluster, so that a further host needs only its URL."""

import base64
import hashlib
import os
import secrets
import tempfile
import zipfile
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path

from elasticsearch import Elasticsearch, NotFoundError
from xxhash import xxh3_64

from indexer.errors import EngineError
from indexer.generations.bulk import BulkWriter
from indexer.generations.local import PRIVATE_FOLDER, make_private
from indexer.generations.manifest import Bundle
from indexer.progress import Advance, counted, unheard

CHUNK_BYTES = 1 << 20


class MissingFilesError(EngineError):
    def __init__(self, index: str) -> None:
        super().__init__(
            f"Files in the index {index} are missing or damaged, so run `worthwalk doctor`."
        )


def chunk_ids(bundle: Bundle) -> list[str]:
    return [f"{bundle.key}.{number}" for number in range(bundle.chunks)]


def upload(writer: BulkWriter, index: str, folder: Path, advance: Advance = unheard) -> Bundle:
    """Queue the files under `folder`, whose name is that of the part they belong to."""
    with tempfile.TemporaryFile(dir=folder.parent) as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in counted(sorted(folder.rglob("*")), advance):
                archive.write(path, path.relative_to(folder))
        chunks = -(-packed.tell() // CHUNK_BYTES)
        key = f"{folder.name}.{secrets.token_hex(6)}"
        bundle = Bundle(key, chunks, _sha256(packed), fingerprint_of(folder))
        packed.seek(0)
        for chunk_id in counted(chunk_ids(bundle), advance):
            chunk = base64.b64encode(packed.read(CHUNK_BYTES)).decode()
            writer.index(index, chunk_id, {"base64": chunk})
    return bundle


def download(client: Elasticsearch, index: str, bundle: Bundle, root: Path) -> None:
    """Unpack into `root / bundle.key`, which appears whole or not at all."""
    _make_root(root)
    with tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
        packed, unpacked = Path(scratch, "packed"), Path(scratch, "unpacked")
        unpacked.mkdir()
        with packed.open("w+b") as file:
            with suppress(NotFoundError):
                for chunk_id in chunk_ids(bundle):
                    chunk = client.get(index=index, id=chunk_id)["_source"]["base64"]
                    file.write(base64.b64decode(chunk))
            if _sha256(file) != bundle.sha256:
                raise MissingFilesError(index)
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(unpacked)
        keep(unpacked, bundle, root)


def keep(folder: Path, bundle: Bundle, root: Path) -> None:
    """Make `folder` this host's copy of the bundle, unless another process was quicker."""
    _make_root(root)
    make_private(folder)
    # Or a power cut could leave the folder's name on empty files.
    for path in (each for each in folder.rglob("*") if each.is_file()):
        with path.open("rb") as file:
            os.fsync(file.fileno())
    try:
        folder.rename(root / bundle.key)
    except OSError:
        if not (root / bundle.key).is_dir():
            raise


def fingerprint_of(folder: Path) -> str:
    """Changes if any file is changed, lost or added. Quick enough to take at every opening."""
    whole = xxh3_64()
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        with path.open("rb") as file:
            content = hashlib.file_digest(file, xxh3_64).digest()
        whole.update(os.fsencode(path.relative_to(folder)) + content)
    return whole.hexdigest()


def is_intact(bundle: Bundle, root: Path) -> bool:
    folder = root / bundle.key
    try:
        return folder.is_dir() and bundle.fingerprint in ("", fingerprint_of(folder))
    except OSError:
        return False


def _make_root(root: Path) -> None:
    for each in (root.parent, root):
        each.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)


def _sha256(file: BufferedIOBase) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()
