"""The named settings of the `tuned` ranker."""

import os
from typing import Annotated, Self

from pydantic import Field

from indexer.errors import InputError
from indexer.records import Mode
from search_app.parameters import parse
from search_app.queries import Query

VARIABLE = "WORTHWALK_WEIGHTS"

Weight = Annotated[float, Field(ge=0, le=100)]
Scale = Annotated[float, Field(ge=1)]


class Weights(Query):
    """docs/ranking.md says what each one does."""

    # w_field: what a word is worth in each part of a place
    name: Weight = 1.0
    name_variant: Weight = 0.7
    sound: Weight = 0.5
    category: Weight = 1.2
    everyday_word: Weight = 1.0
    kind: Weight = 1.4
    kind_term: Weight = 0.7
    named_kind: Weight = 5.0
    housed_kind: Weight = 0.75
    guessed_kind: Weight = 0.6
    discussed_kind: Weight = 0.55
    reviews: Weight = 0.6
    address: Weight = 0.4
    further_evidence: float = Field(0.6, ge=0, le=1)
    phrase: Weight = 1.4
    small_word: Weight = 0.1
    # Meaning, which adds to the words' sum
    vouched: Weight = 1.0
    needed_kind: Weight = 0.4
    related_words: Weight = 8.0
    serving: float = Field(30, ge=1, le=100)
    akin_kind: float = Field(8, ge=1, le=100)
    on_topic: float = Field(3, ge=1, le=100)
    track_record: float = Field(0.5, ge=0, le=1)
    # w_length, w_pop and w_sentiment
    all_words: Weight = 3.0
    whole_name: Weight = 3.0
    borrowed_name: Weight = 0.5
    prominence: Weight = 20.0
    sentiment: float = Field(0.6, ge=0, lt=1)
    # w_dist: the distance at which the factor has fallen to 0.71
    walk_scale_m: Scale = 300
    bike_scale_m: Scale = 1_000
    drive_scale_m: Scale = 2_500

    def distance_scale_m(self, mode: Mode) -> float:
        scales = {"walk": self.walk_scale_m, "bike": self.bike_scale_m, "drive": self.drive_scale_m}
        return scales[mode]

    @classmethod
    def from_environment(cls) -> Self:
        """The defaults, changed by a variable such as `sentiment=0.5, walk_scale_m=600`."""
        pairs = (each.partition("=") for each in os.environ.get(VARIABLE, "").split(","))
        try:
            return parse(cls, {name.strip(): value for name, _, value in pairs if name.strip()})
        except InputError as error:
            raise InputError(f"{VARIABLE}: {error}") from None
