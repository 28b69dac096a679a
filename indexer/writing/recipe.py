"""How a generation is to be built, apart from its places and reviews."""

from dataclasses import dataclass, field
from pathlib import Path

from indexer.engine.schema import check_language
from indexer.errors import InputError
from indexer.generations.reading_options import ReadingOptions

MOST_SHARDS = 64
MOST_REPLICAS = 16


@dataclass(frozen=True, kw_only=True)
class Recipe:
    language: str
    synonyms: Path | None
    sentiment_model: Path | None  # None: train one on the starred reviews
    profiles: Path | None
    context_dictionary: Path | None
    shards: int
    replicas: int | None
    force: bool
    demo: str | None
    hidden_phrases: Path | None = None
    full: bool = True  # False: top up the live generation, if little has changed
    reading: ReadingOptions = field(default_factory=ReadingOptions)

    def __post_init__(self) -> None:
        check_language(self.language)
        if not 1 <= self.shards <= MOST_SHARDS:
            raise InputError(f"shards must be from 1 to {MOST_SHARDS}, not {self.shards}.")
        if not 0 <= (self.replicas or 0) <= MOST_REPLICAS:
            raise InputError(f"replicas must be from 0 to {MOST_REPLICAS}, not {self.replicas}.")
        for name in (
            "synonyms",
            "hidden_phrases",
            "sentiment_model",
            "profiles",
            "context_dictionary",
        ):
            if (given := getattr(self, name)) is not None and not given.exists():
                raise InputError(f"The file {given} given as {name} does not exist.")
