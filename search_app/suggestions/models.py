"""The five models, over one stored set of attractions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import was_saved
from indexer.errors import InputError
from indexer.suggestions.classifiers import CLASSIFIERS
from indexer.suggestions.features import DomainPreference, similarities, triplet_features
from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions, load_model
from indexer.suggestions.vectors.field import Method, Rows
from search_app.suggestions.requests import ModelName
from search_app.suggestions.taste import default_scoring
from search_app.suggestions.trips import Trips

# Equation 2's weights. Each holds for both the LSI and the tf-idf cosine of its field.
INTERPOLATION = {
    "irkm1": {"orititle": 0.05, "title": 0.1, "content": 0.2, "positive": 0.35, "negative": -0.2},
    "irkm2": {
        "keywordp": 0.1667,
        "orititle": 0.0333,
        "title": 0.0667,
        "content": 0.1333,
        "positive": 0.2333,
        "negative": -0.1333,
    },
}
INTERPOLATED_METHODS: tuple[Method, ...] = ("lsi", "tfidf")


class Suggester:
    """Scores places for a person. It keeps nothing of them, and threads may share it."""

    def __init__(self, attractions: Attractions) -> None:
        self.attractions, folder = attractions, attractions.folder
        self.trips = Trips(attractions)
        self.classifiers = {
            name: load_model(folder, name, kind)
            for name, kind in CLASSIFIERS.items()
            if was_saved(folder / f"{name}.npz")
        }
        if self.classifiers:
            self._domains = load_model(folder, "domains", DomainPreference)

    def scores(self, model: ModelName, person: Person, rows: Rows) -> NDArray[np.floating[Any]]:
        """Higher is better. Scores may be negative, and each model has a scale of its own."""
        if model == "default":
            return default_scoring(self.attractions, self.trips, person, rows).total
        if weights := INTERPOLATION.get(model):
            wanted = [(name, method) for name in weights for method in INTERPOLATED_METHODS]
            cosines = similarities(self.attractions, person, rows, wanted)
            # Summed row by row: a matrix product may round equal places differently.
            return np.asarray((cosines * [weights[name] for name, _ in wanted]).sum(axis=1))
        if model not in self.classifiers:
            raise InputError(
                f"The model {model} had too few ratings to learn from, "
                "so choose another or supply profiles."
            )
        features = triplet_features(self.attractions, self._domains, person, rows)
        return self.classifiers[model].scores(features).round(9)
