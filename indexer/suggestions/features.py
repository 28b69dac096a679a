"""The paper's features of a person, a trip and a place: text similarities and domain preference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from indexer.suggestions.people import LOWEST_LIKE, Person
from indexer.suggestions.store import PAPER_FIELDS, Attractions
from indexer.suggestions.vectors.field import Method, Rows
from indexer.suggestions.vectors.kernels import Floats

METHODS: tuple[Method, ...] = ("lsi", "lda", "tfidf")
# Each similarity's name, and the field of the place that it reads.
COMPARED = {name: name for name in PAPER_FIELDS} | {
    "keywordp": "positive",
    "keywordn": "negative",
    "keywordc": "content",
}
SIMILARITIES = [(name, method) for name in COMPARED for method in METHODS]

GENDER_GROUPS = {"female": 0, "male": 1}
OTHER_GENDER, UNKNOWN_AGE, FIRST_AGE_GROUP, AGE_GROUPS = 2, 3, 4, 6  # decades, then 50 and over
USUAL_AGE = 35


def similarities(
    attractions: Attractions, person: Person, rows: Rows, wanted: Sequence[tuple[str, Method]]
) -> Floats:
    """Equation 1 for each wanted similarity, a column each."""
    profile = profile_counts(attractions, person)
    columns = [
        attractions.fields[COMPARED[name]].cosines(rows, profile[name], method)
        for name, method in wanted
    ]
    return np.column_stack(columns)


def profile_counts(attractions: Attractions, person: Person) -> dict[str, Floats]:
    """A person's texts: those of places they like, and the complaints of places they dislike."""
    keywords = attractions.count([*person.tags, *person.liked_tags])
    for piece, value in person.trip.items():
        keywords[attractions.trip_terms[piece, value]] += 1
    return dict.fromkeys(COMPARED, keywords) | {
        name: attractions.fields[name].total(
            person.disliked if name == "negative" else person.liked
        )
        for name in PAPER_FIELDS
    }


@dataclass(frozen=True)
class DomainPreference:
    """How each gender and age group rated the places of each web domain."""

    domains: NDArray[np.uint32]  # ascending
    tallies: NDArray[np.float64]  # domains and one for any other x groups x (ratings, likes, sum)

    @classmethod
    def of(cls, attractions: Attractions, people: Sequence[Person]) -> Self:
        rated = [attractions.facts["domain"][person.rows] for person in people]
        domains = np.unique(np.concatenate(rated))
        tallies = np.zeros((len(domains) + 1, FIRST_AGE_GROUP + AGE_GROUPS, 3))
        for person, theirs in zip(people, rated, strict=True):
            ratings = person.ratings
            tally = np.column_stack([np.ones(len(ratings)), ratings >= LOWEST_LIKE, ratings])
            for group in _groups(person):
                np.add.at(tallies[:, group], np.searchsorted(domains, theirs), tally)
        return cls(domains, tallies)

    def features(self, domains: NDArray[np.uint32], group: int) -> NDArray[Any]:
        """For each domain: the group's ratings and likes, in logarithms, and its mean rating."""
        found = np.where(np.isin(domains, self.domains), np.searchsorted(self.domains, domains), -1)
        ratings, likes, total = self.tallies[found, group].T
        mean = np.where(ratings > 0, total / np.maximum(ratings, 1), LOWEST_LIKE - 1)
        return np.column_stack([np.log1p(ratings), np.log1p(likes), mean])


def triplet_features(
    attractions: Attractions, everyone: DomainPreference, person: Person, rows: Rows
) -> Floats:
    """The 24 similarities; domain preference by gender, age group and person; age and gender."""
    domains = attractions.facts["domain"][rows]
    gender, age_group = _groups(person)
    traits = [person.age or USUAL_AGE, person.gender == "female", person.gender == "male"]
    groups = [
        similarities(attractions, person, rows, SIMILARITIES),
        everyone.features(domains, gender),
        everyone.features(domains, age_group),
        DomainPreference.of(attractions, [person]).features(domains, gender),
        np.tile(traits, (len(rows), 1)),
    ]
    return np.hstack(groups, dtype=np.float32)


def _groups(person: Person) -> tuple[int, int]:
    gender = GENDER_GROUPS.get(person.gender or "", OTHER_GENDER)
    if person.age is None:
        return gender, UNKNOWN_AGE
    return gender, FIRST_AGE_GROUP + min(int(person.age // 10), AGE_GROUPS - 1)
