"""The default ranker: the paper's five factors, made smooth.

    score = w_length * w_pop * w_sentiment * w_dist * sum over words of share * w_field

subject_match.py gives the sum, and this module puts the factors together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise

from indexer.records import Mode
from search_app.answers import Explanation
from search_app.dataset.clauses import Json, all_of, everything, none_of, scored_by, times_all
from search_app.dataset.vocabulary import Word
from search_app.ranking.conditions import Condition
from search_app.ranking.ranker import Probe, factor
from search_app.ranking.subject_match import SubjectMatch, best_of
from search_app.ranking.weights import Weights

# No other factor can make up for these, so places that are known to fit come first.
UNCONFIRMED, EACH_UNCONFIRMED = 1e-10, 0.1
CONFIRMED_FROM = 1e-5  # a score that parts the two


@dataclass(frozen=True)
class TunedRanker:
    subjects: Sequence[SubjectMatch]  # one, or the alternatives
    weights: Weights
    mode: Mode
    conditions: Sequence[Condition] = ()  # only those that some place is known to fit
    preferred: Sequence[Json] = ()  # such as being on the street that was named
    has_distance_ties = False

    @property
    def words(self) -> Sequence[Word]:
        return [word for each in self.subjects for word in each.subject.words]

    def matches(self) -> Json:
        return best_of([each.matches for each in self.subjects])

    def query(self, filters: list[Json], distances: Json) -> Json:
        functions = [*chain(*self._boosts.values()), self._place_boost(distances)]
        return times_all(self.matches(), filters, functions)

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        functions = self._boosts | {
            name: [self._place_boost(distances | {"only": name})]
            for name in ("w_sentiment", "w_dist")
        }
        parts = [each.parts for each in self.subjects]
        alone = (times_all(everything(), [], each) for each in functions.values())
        hits = probe([*chain(*parts), *alone])
        ends = list(accumulate(map(len, parts), initial=0))
        explanations: list[Explanation] = []
        for place in ids:
            alternatives = (
                subject.terms(place, hits[start:end])
                for subject, (start, end) in zip(self.subjects, pairwise(ends), strict=True)
            )
            terms = max(alternatives, key=lambda some: sum(each["value"] for each in some))
            factors = [factor("text", sum(each["value"] for each in terms) or 1)]
            for name, found in zip(functions, hits[ends[-1] :], strict=True):
                factors.append(factor(name, found[place]["_score"]))
            explanations.append({"factors": factors, "terms": terms})
        return explanations

    @cached_property
    def _boosts(self) -> dict[str, list[Json]]:
        """w_length for having all that was asked for, and w_pop for being asked for by name."""
        # One alternative is as good as another, however many words it has.
        boosts = self.subjects[0].boosts() if len(self.subjects) == 1 else {}
        boosts["w_length"] = [*boosts.get("w_length", ()), *self._for_fitting()]
        return {name: functions for name, functions in boosts.items() if functions}

    def _for_fitting(self) -> list[Json]:
        better = [*self.preferred, *(each.ideal for each in self.conditions if each.ideal)]
        functions = [{"filter": each, "weight": self.weights.all_words} for each in better]
        fitting = [each.fits for each in self.conditions if each.fits]
        if fitting:
            functions.append({"filter": none_of([all_of(fitting)]), "weight": UNCONFIRMED})
        if len(fitting) > 1:
            functions += [
                {"filter": none_of([each]), "weight": EACH_UNCONFIRMED} for each in fitting
            ]
        return functions

    def _place_boost(self, distances: Json) -> Json:
        weights = {
            "distance_scale_m": self.weights.distance_scale_m(self.mode),
            "sentiment": self.weights.sentiment,
        }
        return scored_by("tuned_place", weights | distances)
