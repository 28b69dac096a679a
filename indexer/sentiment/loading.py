"""Reading a saved sentiment model, of either method."""

import os
from pathlib import Path

import orjson

from indexer.errors import InputError, check_version
from indexer.sentiment.mdl import MdlModel
from indexer.sentiment.model import FORMAT, VERSION, SentimentModel
from indexer.sentiment.paper import PaperModel


def load_sentiment_model(path: str | os.PathLike[str]) -> SentimentModel:
    damaged = InputError(
        f"{path} is not a whole sentiment model: make one with `worthwalk sentiment train`."
    )
    try:
        stored = orjson.loads(Path(path).read_bytes())
        if stored["format"] != FORMAT:
            raise damaged
        check_version(str(path), stored["version"], VERSION, users_file=True)
        readers = {"mdl": MdlModel.from_contents, "paper": PaperModel.from_contents}
        return readers[stored["method"]](stored)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise damaged from error
