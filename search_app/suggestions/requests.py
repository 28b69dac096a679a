"""What a request for suggestions may hold."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from indexer.suggestions.requests import MAX_RATINGS, MAX_TAGS, Choice, Tag, TrackRequest, Trip
from indexer.suggestions.trips import MAX_AGE, Gender
from search_app.queries import Categories, Limit, OneOrMany, PlaceId, Query, Several, WithinReach

ModelName = Literal["default", "irkm1", "irkm2", "end", "smo"]

PlaceIds = Annotated[Several[PlaceId], Field(max_length=MAX_RATINGS // 2), OneOrMany]


class SuggestRequest(Trip, WithinReach):
    """A person, where they are and their trip. Nothing of it is stored."""

    model_config = Query.model_config

    like: PlaceIds = Field(default=(), description="Ids of places that the person likes.")
    dislike: PlaceIds = Field(default=(), description="Ids of places that the person dislikes.")
    tags: Annotated[Several[Tag], OneOrMany] = Field(
        default=(), max_length=MAX_TAGS, description="Interests: seafood, live music."
    )
    category: Categories = ()
    limit: Limit = 10
    model: ModelName = Field(default="default", description="Ours, or one of the paper's four.")
    age: float | None = Field(default=None, gt=0, le=MAX_AGE, description="For end and smo only.")
    gender: Annotated[Gender | None, Choice] = Field(default=None, description="For the same.")

    @model_validator(mode="after")
    def _one_opinion_each(self) -> Self:
        if both := set(self.like) & set(self.dislike):
            raise ValueError(f"The place {min(both)[:80]} is in both like and dislike.")
        return self


class TrecRequest(TrackRequest):
    """A live request of the TREC Contextual Suggestion track, in its 2015 or 2016 form."""

    model: ModelName = "default"
