"""Getting the sentence model's two files, from a folder or from its hub."""

import hashlib
from pathlib import Path

from indexer.errors import InputError
from indexer.meaning.encoder import NETWORK_FILE, TOKENIZER_FILE

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# The thresholds of meaning were set for these very files. Keys are paths in the repository.
SHA256 = {
    f"onnx/{NETWORK_FILE}": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
HUB_TIMEOUT_S = 4


class NotFetchedError(Exception):
    """The hub cannot be reached, or what it sent is not the model."""


def files_in(folder: Path) -> list[Path]:
    """From a copy of the repository, or a folder that holds just the two files."""
    found = []
    for name in SHA256:
        path = folder / name if (folder / name).is_file() else folder / Path(name).name
        if not path.is_file() or not _is_pinned(path, name):
            raise InputError(
                f"The sentence model's folder {folder} must hold {name} of {REPOSITORY}, "
                f"whole and from revision {REVISION[:7]}."
            )
        found.append(path)
    return found


def fetched_files() -> list[Path]:
    """From the hub client's own cache, so a host downloads them once."""
    import httpx2
    import huggingface_hub as hub

    found = []
    for name in SHA256:
        path = hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
        if not isinstance(path, str) or not _is_pinned(Path(path), name):
            try:
                # Asked first, because a download keeps trying for half a minute.
                url = hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
                hub.get_hf_file_metadata(url, token=False, timeout=HUB_TIMEOUT_S)
                path = hub.hf_hub_download(
                    REPOSITORY, name, revision=REVISION, token=False, force_download=True
                )
            # The client reports a failed download as any of these.
            except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
                raise NotFetchedError from error
            if not _is_pinned(Path(path), name):
                raise NotFetchedError
        found.append(Path(path))
    return found


def _is_pinned(path: Path, name: str) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256[name]
