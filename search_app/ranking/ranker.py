"""What every ranker gives the search."""

from collections.abc import Callable, Sequence
from typing import Protocol

from search_app.answers import Explanation, Factor
from search_app.dataset.clauses import Json
from search_app.dataset.vocabulary import Word
from search_app.locales.saying import say

# Runs queries on the places being explained. For each query: its hits, by the place's id.
Probe = Callable[[Sequence[Json]], list[dict[str, Json]]]

LABELS = {
    "text": "Text match",
    "query_norm": "Query norm",
    "coord": "Share of the words",
    "w_length": "Words matched",
    "w_sentiment": "Sentiment",
    "w_dist": "Distance",
    "w_pop": "Name and prominence",
    "w_field": "Field",
    "tf": "Term frequency",
    "idf_squared": "Rarity",
    "norm": "Length norm",
    "meaning": "Meaning",
    "share": "Share of the query",
}


class Ranker(Protocol):
    """One query's words, ready to be scored."""

    @property
    def words(self) -> Sequence[Word]: ...

    @property
    def has_distance_ties(self) -> bool:
        """Whether places at different distances can score the same."""

    def matches(self) -> Json:
        """The places that the words find, wherever they are."""

    def query(self, filters: list[Json], distances: Json) -> Json: ...

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        """Each factor as the engine computes it alone, for each place in `ids`."""


def factor(name: str, value: float) -> Factor:
    return {"name": name, "label": say(LABELS[name]), "value": value}
