"""The real sentence model, for the few tests that build with it."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from indexer.meaning.model_files import fetched_files
from tests.support.commands import environment_for
from tests.support.servers import serving

model_files = cache(fetched_files)


def with_model(settings):
    """As a user has it, with no WORTHWALK_SENTENCE_MODEL. Raises if the model cannot be had."""
    model_files()
    return replace(settings, sentence_model=None)


def model_folder(folder):
    for path in model_files():
        shutil.copyfile(path, folder / path.name)
    return folder


@contextmanager
def with_hub(settings, answer, cache_folder):
    """The environment of a host that has never fetched the model, and whose hub is `answer`."""
    with serving(answer) as port:
        environment = {k: v for k, v in environment_for(settings).items() if k[:3] != "HF_"}
        yield environment | {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HOME": os.fspath(cache_folder),
            "NO_PROXY": "127.0.0.1",
        }
