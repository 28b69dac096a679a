"""A data set as a release stored it, put back into any cluster under a test's own name.

    release = unpack("314f58d", folder)
    release.restore(client, settings)

An archive holds the requests with which the release wrote to the engine. A copy of the indices
would not do: Lucene's files suit one engine only, and `_source` lacks several indexed fields.
"""

import json
import shutil
import tarfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from elastic_transport import Transport

ARCHIVES = Path(__file__).with_name("data")
SUFFIX = ".tar.xz"
COMMITS = sorted(path.name.removesuffix(SUFFIX) for path in ARCHIVES.glob(f"*{SUFFIX}"))
# What the data set is called in an archive. Its hyphens keep it from occurring in base64.
RECORDED_NAME = "as-it-was-released"


@dataclass(frozen=True)
class Release:
    """An unpacked archive.

    requests.json   what the release sent to the engine
    home/           its folder of the data set under WORTHWALK_HOME
    inputs/         the files that it was given
    outputs/        its exports and sentiment models
    facts.json      its answers: as stored, and after each scenario
    """

    commit: str
    folder: Path

    @property
    def inputs(self):
        return self.folder / "inputs"

    @property
    def outputs(self):
        return self.folder / "outputs"

    @property
    def facts(self):
        return json.loads((self.folder / "facts.json").read_bytes())

    def requests(self, name):
        text = (self.folder / "requests.json").read_text("utf-8")
        return json.loads(text.replace(RECORDED_NAME, name))

    def restore(self, client, settings, *, local_files=True):
        """Without `local_files`, this is a host that has never served the data set."""
        for method, target, body in self.requests(settings.name):
            form = "x-ndjson" if "/_bulk" in target else "json"
            headers = {"accept": "application/json", "content-type": f"application/{form}"}
            answer = client.perform_request(method, target, headers=headers, body=body)
            assert not answer.body.get("errors"), answer
        client.indices.refresh(index=f"{settings.name}.*")
        if local_files:
            shutil.copytree(self.folder / "home", settings.home / "data-sets" / settings.name)


def unpack(commit, folder):
    with tarfile.open(ARCHIVES / f"{commit}{SUFFIX}") as archive:
        for member in archive:
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    return Release(commit, folder)


def pack(commit, folder):
    with tarfile.open(ARCHIVES / f"{commit}{SUFFIX}", "w:xz") as archive:
        for path in sorted(each for each in folder.rglob("*") if each.is_file()):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = path.stat().st_size
            with path.open("rb") as file:
                archive.addfile(member, file)


@contextmanager
def requests_sent():
    """A list that gains (method, target, body) for each request that an engine accepts."""
    sent, perform = [], Transport.perform_request

    def perform_and_note(transport, method, target, *, body=None, **options):
        response = perform(transport, method, target, body=body, **options)
        if response.meta.status < 300:
            sent.append((method, target, body.decode() if isinstance(body, bytes) else body))
        return response

    with patch.object(Transport, "perform_request", perform_and_note):
        yield sent
