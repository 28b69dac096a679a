"""What it is worth to be of a kind that the query speaks of."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from indexer.kinds.presets import OF_FOOD, Kind
from indexer.kinds.words import Strength
from indexer.text.folding import close_up, words_of
from search_app.dataset.clauses import Json, all_of, any_of, none_of, term
from search_app.dataset.kinds import IS_MAP_FEATURE, HeldKinds, houses_kind, is_of_kind
from search_app.dataset.names import names_hold
from search_app.ranking.weights import Weights
from search_app.understanding.kinds import Mention, covers
from search_app.understanding.subject import Subject

SHOP = "shop"
# "Doctor" seldom means a specialist, "station" a bus station or "train station" the metro.
_TYPICAL: dict[Kind, Json] = {
    "amenity/doctors": is_of_kind(["amenity/doctors/general"]),
    "public_transport/station": is_of_kind(["public_transport/station_train"]),
    "public_transport/station_train": none_of(
        [is_of_kind(["public_transport/station_subway", "public_transport/station_light_rail"])]
    ),
}
TYPICAL_LEAD = 1.6  # which makes up for about 2.5 times the distance


@dataclass(frozen=True)
class KindEvidence:
    subject: Subject
    held: HeldKinds
    weights: Weights

    @property
    def are_named(self) -> bool:
        """Whether the query is just names of kinds, so that their places come before all others."""
        mentions = self.subject.kinds
        is_sure = all(each.strength >= Strength.ALIAS for each in mentions)
        return is_sure and covers(mentions, self.subject.own_words)

    @property
    def is_an_errand(self) -> bool:
        """Then, too, the places of its kinds come first, unless it may be a name."""
        subject = self.subject
        return (
            subject.is_only_kinds
            and not subject.bearers
            and all(m.is_an_errand for m in subject.kinds)
        )

    @property
    def rules_out_a_name(self) -> bool:
        """One listed word for a kind is no name. "Sushi Bar" and "Bären" may well be."""
        mentions = self.subject.kinds
        return self.are_named and len(self.subject.own_words) == 1 and mentions[0].is_as_listed

    def clauses(self, row: int) -> list[Json]:
        """The evidence for one word, of which the best counts."""
        return [
            clause
            for mention in self.subject.kinds
            if row in mention.rows
            for clause in self._clauses(mention, self.subject.words[row].typed)
        ]

    def everyday(self, row: int) -> Mention | None:
        """The everyday word for a kind that this word is, or is part of."""
        mentions = (each for each in self.subject.kinds if each.strength == Strength.EVERYDAY)
        return next((each for each in mentions if row in each.rows and each.is_as_listed), None)

    def unless_goods(self, row: int, in_category: list[Json]) -> list[Json]:
        """A word that leads to no shop only says what one sells: "food" in "pet food shop"."""
        mention = self.everyday(row)
        if not mention or any(kind.startswith(SHOP) for kind in mention.kinds):
            return in_category
        return [{"bool": {"must": each, "must_not": is_of_kind([SHOP])}} for each in in_category]

    def _clauses(self, mention: Mention, typed: str) -> list[Json]:
        weights, foremost = self.weights, mention.foremost
        by_strength = {Strength.TERM: weights.kind_term, Strength.EVERYDAY: weights.everyday_word}
        weight = by_strength.get(mention.strength, weights.kind)
        weight *= weights.named_kind if self.are_named or self.is_an_errand else 1
        worth = [(is_of_kind(foremost), weight)]
        for kind in _TYPICAL.keys() & foremost:
            worth.append((all_of([is_of_kind([kind]), _TYPICAL[kind]]), weight * TYPICAL_LEAD))
        if housed := self.held.housed.intersection(foremost):
            worth.append((houses_kind(housed), weight * weights.housed_kind))
        if others := mention.kinds.keys() - foremost:
            worth.append((is_of_kind(others), weights.kind_term))
        if self.are_named and self.held.has_uncategorised:
            # With no category to go by, a place's name is the best word on what it is.
            called = {"match": {"name": typed}}
            unsorted = {"bool": {"filter": called, "must_not": {"exists": {"field": "categories"}}}}
            worth.append((unsorted, weight * weights.housed_kind))
        return [{"constant_score": {"filter": each, "boost": boost}} for each, boost in worth]


def are_loosely_tagged(kinds: Collection[Kind]) -> bool:
    """Whether a place may well serve one of them without being tagged so."""
    return any(kind.startswith((*OF_FOOD, "sport/")) for kind in kinds)


def minor_only_if_meant(text: str, mentions: Sequence[Mention], needed: Collection[Kind]) -> Json:
    """One word of its label does not find a thing with no name: "post" is no post box.

    Nor does one word of its name find a map feature: "rosa" is no memorial to Rosa Klein.
    """
    meant = [is_of_kind(each.foremost) for each in mentions]
    meant += [is_of_kind(needed)] if needed else []
    meant.append({"match": {"kinds": close_up(text)}})  # An operator's synonyms are there.
    meant.append(term("whole_names", close_up(text)))
    if len(words_of(text)) > 1:
        meant.append(all_of([IS_MAP_FEATURE, names_hold(text)]))
    hidden = any_of([term("unnamed", True), IS_MAP_FEATURE])
    return {"bool": {"must_not": {"bool": {"filter": hidden, "must_not": meant}}}}
