"""What a request for suggestions may hold."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from indexer.suggestions.people import MAX_AGE, Gender
from indexer.suggestions.requests import MAX_RATINGS, MAX_TAGS, Choice, Tag, TrackRequest, Trip
from search_app.queries import Categories, Limit, OneOrMany, PlaceId, Query, WithinReach

ModelName = Literal["default", "irkm1", "irkm2", "end", "smo"]

PlaceIds = Annotated[tuple[PlaceId, ...], Field(max_length=MAX_RATINGS // 2), OneOrMany]


class SuggestRequest(Trip, WithinReach):
    """A person, where they are and their trip. Nothing of it is stored."""

    model_config = Query.model_config

    like: PlaceIds = Field((), description="Ids of places that the person likes.")
    dislike: PlaceIds = Field((), description="Ids of places that the person dislikes.")
    tags: Annotated[tuple[Tag, ...], OneOrMany] = Field(
        (), max_length=MAX_TAGS, description="Interests in the person's words: seafood, live music."
    )
    category: Categories = ()
    limit: Limit = 10
    model: ModelName = "default"
    age: float | None = Field(None, gt=0, le=MAX_AGE, description="Read by end and smo only.")
    gender: Annotated[Gender | None, Choice] = Field(None, description="Read by end and smo only.")

    @model_validator(mode="after")
    def _one_opinion_each(self) -> Self:
        if both := set(self.like) & set(self.dislike):
            raise ValueError(f"The place {min(both)[:80]} is in both like and dislike.")
        return self


class TrecRequest(TrackRequest):
    """A live request of the TREC Contextual Suggestion track, in its 2015 or 2016 form."""

    model: ModelName = "default"
