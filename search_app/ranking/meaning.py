"""What it is worth to serve a need, to be spoken of in other words, and to be vouched for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from indexer.kinds.groups import groups_of
from indexer.kinds.presets import OF_FOOD, Kind
from indexer.kinds.words import Strength, label
from indexer.text.folding import close_up
from search_app.answers import TermShare
from search_app.dataset.clauses import Json, matching, scored_by, term
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.ranking.ranker import factor
from search_app.ranking.weights import Weights
from search_app.understanding.meaning import RINGS
from search_app.understanding.needs import Need
from search_app.understanding.subject import Subject

NEEDED_KIND, RELATED_WORDS = "(a kind that serves it)", "(in other words)"
SIGHT = "tourism/attraction"
ERRAND = 0.7  # The part of w_pop that a sure kind takes away: an errand needs the nearest shop.
UNSORTED = 1 / 3  # The part of `related_words` that counts where the data has no akin kind.
OUTINGS = frozenset({"food", "drink", "lodging", "culture", "sights"})  # Other groups are errands.
SURE = 0.125  # From this worth a kind counts even where only whole matches do.


@dataclass(frozen=True)
class MeaningEvidence:
    subject: Subject
    held: HeldKinds
    weights: Weights
    has_reviews: bool

    @cached_property
    def kinds(self) -> dict[Kind, float]:
        """Those that serve the need, each with its worth. A doubtful one is worth far less."""
        need = self.subject.need
        kinds = need.kinds if need and self.weights.needed_kind else {}
        return {kind: confidence**3 for kind, confidence in kinds.items()}

    def boosts(self) -> dict[str, list[Json]]:
        """Further functions for some of the score's factors."""
        if (need := self.subject.need) is None:
            return {}
        sureness = max(self.kinds.values(), default=0)
        boosts = {"w_pop": self._for_being_likely(need, need.share * (1 - ERRAND * sureness))}
        boosts["w_pop"] += self._for_track_record()
        if sure := [kind for kind, each in self.kinds.items() if each >= max(SURE, sureness / 2)]:
            # Once "my dog is sick" is a vet, "sick" is a stray word in any other place's reviews.
            # It is a factor, so that the words still order the places that serve the need.
            weight = self.weights.serving ** (need.share * sureness)
            boosts["w_length"] = [{"filter": is_of_kind(sure), "weight": weight}]
            if SIGHT in sure:  # Who asks what to see wants the cathedral, and not the nearest.
                fame = scored_by("fame", {"weight": self.weights.prominence})
                boosts["w_pop"].append({"filter": is_of_kind(sure), **fame})
        return boosts

    def _for_being_likely(self, need: Need, part: float) -> list[Json]:
        """Few reviews say "elegant", so it counts to be of such a kind, and reviewed as such."""
        if not need.akin:  # Only kinds keep the much reviewed, such as an airport, from winning.
            return []
        weights = self.weights
        likely = [(is_of_kind(kinds), weights.akin_kind ** (1 / RINGS)) for kinds in need.akin]
        likely += [
            ({"match": {"review_text": word}}, weights.on_topic**share)
            for word, share in need.topic.items()
        ]
        return [{"filter": each, "weight": weight**part} for each, weight in likely]

    def _for_track_record(self) -> list[Json]:
        """Who asks for an outing is better sent where many have been. An errand is not."""
        # Only kinds keep the much reviewed from winning whatever is asked.
        if not (self.has_reviews and self.held.counts):
            return []
        named = (each.foremost for each in self.subject.kinds if each.strength > Strength.TERM)
        sought = self.kinds | {kind: 1.0 for kinds in named for kind in kinds}
        errand = 0 if any(map(_is_an_outing, sought)) else max(sought.values(), default=0)
        power = self.weights.track_record * (1 - errand)
        return [scored_by("track_record", {"power": power})] if power else []

    def vouching(self, row: int) -> list[Json]:
        """For a word that asks for a quality: the evidence that replaces mentions in reviews."""
        quality = self.subject.qualities.get(row)
        return [_said_to_be(quality, self.weights.vouched)] if quality else []

    def clauses(self, *, strict: bool) -> dict[str, Json]:
        """What meaning adds to the words' sum, by the name that an explanation gives it."""
        if (need := self.subject.need) is None:
            return {}
        clauses = {}
        least = SURE if strict else 0
        if serving := self._serving({k: c for k, c in self.kinds.items() if c >= least}):
            boost = need.share * self.weights.needed_kind
            clauses[NEEDED_KIND] = {"dis_max": {"queries": serving, "boost": boost}}
        saying = [
            *matching("review_text", need.words),
            *(_said_to_be(quality, boost) for quality, boost in need.qualities.items()),
        ]
        if saying and self.weights.related_words:
            boost = need.share * self.weights.related_words * (1 if need.akin else UNSORTED)
            clauses[RELATED_WORDS] = {"bool": {"should": saying, "boost": boost}}
        return clauses

    def _serving(self, kinds: Mapping[Kind, float]) -> list[Json]:
        worth = []
        for kind, confidence in kinds.items():
            if self.held.counts[kind]:
                worth.append((is_of_kind([kind]), confidence))
            else:
                # Guessed kinds are spelt as the map's tags are: "fastfood".
                guessed = {"match": {"guessed_kinds": close_up(kind.rpartition("/")[2])}}
                worth.append((guessed, confidence * self.weights.guessed_kind))
            if kind in self.held.housed:
                worth.append((houses_kind([kind]), confidence * self.weights.housed_kind))
        return [{"constant_score": {"filter": each, "boost": boost}} for each, boost in worth]


def meant_terms(
    place: str, names: Iterable[str], hits: Sequence[Mapping[str, Json]]
) -> list[TermShare]:
    """Meaning's part of one place's explanation. `hits` start with those of each name's clause."""
    scores = {
        n: found[place]["_score"] for n, found in zip(names, hits, strict=False) if place in found
    }
    return [
        {"term": name, "value": score, "factors": [factor("meaning", score)]}
        for name, score in scores.items()
    ]


@cache
def _is_an_outing(kind: Kind) -> bool:
    return kind.startswith(OF_FOOD) or not OUTINGS.isdisjoint(groups_of((label(kind),)))


def _said_to_be(quality: str, boost: float) -> Json:
    return term("said_to_be", {"value": quality, "boost": boost})
