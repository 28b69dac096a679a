"""What every sentiment model can do, and the file that holds one."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import orjson

from indexer.arrays import Array
from indexer.drafts import draft_of
from indexer.errors import InputError, RefusedError
from indexer.records import Sentiment
from indexer.sentiment.krimp.code_table import CodeTable
from indexer.sentiment.krimp.itemsets import Itemsets

FORMAT, VERSION = "worthwalk-sentiment", 1
CLASSES: tuple[Sentiment, Sentiment] = ("negative", "positive")
SENTIMENT_OF: dict[int, Sentiment | None] = {-1: "negative", 0: None, 1: "positive"}


@dataclass(frozen=True, slots=True)
class Evidence:
    """One code of a review's cover. With no items, it is the code of the class itself."""

    items: tuple[str, ...]
    bits: float  # how much shorter it is under the positive table


class SentimentModel(ABC):
    """A code table for each class. A review belongs to the class that encodes it in fewer bits."""

    method: ClassVar[str]
    language: str

    @abstractmethod
    def label(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """Labels (int8: 1 positive, -1 negative, 0 no evidence) and margins in bits.

        A margin is the length under the negative table less that under the positive one.
        """

    @abstractmethod
    def explain(self, text: str) -> list[Evidence]:
        """The codes that decided a review, strongest first. Their bits add up to its margin."""

    @abstractmethod
    def transactions(self, texts: Sequence[str]) -> Itemsets:
        """The texts as this method hands them to KRIMP, with -1 for an unknown item."""

    @abstractmethod
    def tables(self) -> Sequence[CodeTable]:
        """Each class's patterns and usages, the negative class first."""

    @abstractmethod
    def contents(self) -> dict[str, Any]:
        """What `save` writes, and `from_contents` reads."""

    def as_bytes(self) -> bytes:
        header = {"format": FORMAT, "version": VERSION, "method": self.method}
        return orjson.dumps(header | self.contents(), option=orjson.OPT_SERIALIZE_NUMPY)

    def save(self, path: str | os.PathLike[str]) -> None:
        try:
            with draft_of(Path(path)) as draft:
                draft.write_bytes(self.as_bytes())
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def check_replaceable(path: Path) -> None:
    """A slip on the command line must not put a model in the place of someone's reviews."""
    if path.exists():
        start = b"other"
        if path.is_file() and os.access(path, os.R_OK):
            with path.open("rb") as stream:
                start = stream.read(200)
        if start and FORMAT.encode() not in start:
            raise RefusedError(f"{path} exists and is not a sentiment model: choose another name.")


def strongest_first(evidence: list[Evidence]) -> list[Evidence]:
    return sorted((one for one in evidence if one.bits), key=lambda one: -abs(one.bits))


def code_items(code: int, items: Sequence[str], patterns: Itemsets) -> tuple[str, ...]:
    parts = (code,) if code < len(items) else patterns[code - len(items)]
    return tuple(items[part] for part in parts)


def stored_patterns(stored: list[list[int]], item_count: int) -> Itemsets:
    """Kernels do not check their bounds, so what a file claims is checked here."""
    patterns = Itemsets.of(stored)
    if np.any(patterns.lengths < 2) or np.any(
        (patterns.items < 0) | (patterns.items >= item_count)
    ):
        raise ValueError("a pattern names items that the model lacks")
    return patterns


def stored_column(tables: dict[str, Any], column: str, name: str, length: int) -> Array:
    values = np.array(tables[name][column], float)
    if values.shape != (length,) or not np.all(values >= 0):
        raise ValueError(f"{column} do not match the codes")
    return values
