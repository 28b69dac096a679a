"""Why a place is suggested, in one sentence, read from the terms of its score."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from indexer.kinds.features import feature_labels
from indexer.kinds.languages import ENGLISH
from indexer.kinds.of_places import label_of_category
from indexer.kinds.pursuits import all_pursuits, plain_category
from indexer.kinds.words import label
from indexer.suggestions.people import LOWEST_LIKE, Person
from indexer.suggestions.traits import Trait
from indexer.suggestions.vectors.field import Rows
from search_app.locales.saying import all_of_them, current, name_of, numeral, say
from search_app.suggestions.interests import NEARLY, traits_meeting
from search_app.suggestions.models import Suggester
from search_app.suggestions.requests import ModelName
from search_app.suggestions.taste import default_scoring
from search_app.suggestions.trips import trip_rules
from search_app.understanding.labels import label_of_merit, label_of_quality

Stored = Mapping[str, Any]

MEETS, NEARLY_MEETS = "Matches your interest in {tags}", "Close to your interest in {tags}"
DESCRIBED, REVIEWED = "Its description mentions {tags}", "Its good reviews mention {tags}"

LEAST_TERM = 0.08  # of a score, for it to be given as the reason
LEAST_TRIP_TERM = 0.1
LEAST_LIKENESS = 0.2  # the cosine from which two places are called alike
SECOND_TRAIT_SHARE = 0.3  # of what the first shared trait adds
GOOD_STARS = 4.0
WELL_KNOWN_FAME = 0.4
SOUGHT_OUT_APPEAL = 0.6  # see indexer/kinds/data/appeal.txt


class Reasons:
    """For the places in `rows`."""

    def __init__(self, suggester: Suggester, model: ModelName, person: Person, rows: Rows) -> None:
        self._attractions = attractions = suggester.attractions
        self._model, self._person, self._rows = model, person, rows
        self._scoring = scoring = default_scoring(attractions, suggester.trips, person, rows)
        # For each, the position in `person.liked` of the like that drew it most, or else -1.
        self.examples = [-1] * len(rows)
        if model == "default" and len(person.liked):
            cosines = attractions.traits.field.pair_cosines(rows, person.liked)
            draws = cosines * scoring.rating_weights[person.ratings >= LOWEST_LIKE]
            draws *= (cosines >= LEAST_LIKENESS) & (scoring.taste >= LEAST_TERM)[:, None]
            self.examples = np.where(draws.max(axis=1) > 0, draws.argmax(axis=1), -1).tolist()

    def sentence(self, number: int, place: Stored, example: Stored | None) -> str:
        """The largest term that is about this person or, failing that, the place's own merit."""
        if self._model != "default":
            return say("Ranked by {model}, from the words that describe it", model=self._model)
        row = int(self._rows[number])
        traits, facts = self._attractions.traits.of_row(row), self._attractions.facts[row]
        terms = [self._by_interests(number, traits)]
        if example:
            terms.append(self._by_example(number, traits, place, example))
        if max(terms)[0] < LEAST_TERM:
            terms = [self._by_trip(number, traits)]
        size, sentence = max(terms)
        return sentence if size >= LEAST_TERM else on_its_own(place, facts)

    def _by_interests(self, number: int, traits: Mapping[Trait, float]) -> tuple[float, str]:
        """It names the tags that the place meets best, and says how well."""
        found: dict[str, list[str]] = {MEETS: [], DESCRIBED: [], NEARLY_MEETS: [], REVIEWED: []}
        for tag, match in self._scoring.interests.items():
            by_traits, by_reviews, by_description, by_name = (float(each[number]) for each in match)
            if by_name > by_traits:
                found[MEETS].append(tag)
            elif by_description > by_traits:
                found[DESCRIBED].append(tag)
            elif by_reviews > by_traits:
                found[REVIEWED].append(tag)
            elif by_traits:
                what = _label(_strongest(traits_meeting(self._person, tag), traits))
                says_no_more = plain_category(what) == plain_category(tag).removesuffix(" food")
                named = tag if says_no_more else f"{tag} ({what})"
                found[MEETS if by_traits > NEARLY else NEARLY_MEETS].append(named)
        for template, tags in found.items():
            if tags:
                return float(self._scoring.interest[number]), say(template, tags=all_of_them(tags))
        return 0, ""

    def _by_example(
        self, number: int, traits: Mapping[Trait, float], place: Stored, example: Stored
    ) -> tuple[float, str]:
        theirs = self._attractions.traits.of_row(int(self._person.liked[self.examples[number]]))
        shared = {trait: part * theirs[trait] for trait, part in traits.items() if trait in theirs}
        first, *others = sorted(shared, key=lambda trait: -shared[trait])
        # A pursuit mostly says again what a kind has said.
        second = [
            trait
            for trait in others
            if shared[trait] >= SECOND_TRAIT_SHARE * shared[first]
            and not trait.startswith("pursuit:")
            and _label(trait) not in _label(first)
            and _label(first) not in _label(trait)
        ]
        name = name_of(example["name"], example["sample"])
        if example["name"].casefold() == place["name"].casefold():
            name = say("the other {name}", name=name)
        what = ", ".join(map(_label, [first, *second[:1]]))
        sentence = say("Because you liked {name}: {what}", name=name, what=what)
        return float(self._scoring.taste[number]), sentence

    def _by_trip(self, number: int, traits: Mapping[Trait, float]) -> tuple[float, str]:
        terms = {piece: float(each[number]) for piece, each in self._scoring.trip.items()}
        piece = max(terms, key=terms.__getitem__, default=None)
        if piece is None or min(terms[piece], sum(terms.values())) < LEAST_TRIP_TERM:
            return 0, ""
        rules = trip_rules().get(piece)
        sentence = say(f"Suits {rules.called}") if rules else say("Suits your trip")
        if rules and piece not in self._attractions.operators_pieces:
            sentence += f": {_label(_strongest(rules.suits, traits))}"
        return sum(terms.values()), sentence


def _strongest(values: Mapping[Trait, float], traits: Mapping[Trait, float]) -> Trait:
    return max(traits, key=lambda trait: values.get(trait, 0))


def _label(trait: Trait) -> str:
    sort, _, name = trait.partition(":")
    language = current().language
    match sort:
        case "pursuit":
            return say(all_pursuits()[name].words[0])
        case "aspect":
            return label_of_merit(name)
        case "quality":
            return say("said to be {quality}", quality=label_of_quality(name))
        case "kind":
            words = label(name, language)
        case "feature":
            words = feature_labels([name], language)[name]
        case _:
            words = name if language == ENGLISH else label_of_category(name, (), language)
    # Only English labels have capitals that a sentence does not.
    return words.lower() if language == ENGLISH else words


def on_its_own(place: Stored, facts: np.void) -> str:
    if facts["fame"] >= WELL_KNOWN_FAME:
        kind = place.get("kind")
        return say("A well-known {kind}", kind=_label(f"kind:{kind}") if kind else say("sight"))
    rating, count = place.get("rating"), place.get("rating_count") or 0
    if rating and rating >= GOOD_STARS:
        stars = numeral(rating, "0.0")
        if count > 1:
            return say("{stars} stars from {count} ratings", stars=stars, count=count)
        return say("{stars} stars", stars=stars)
    if place.get("sentiment") == "positive":
        return say("Its reviews speak well of it")
    if facts["category_appeal"] >= SOUGHT_OUT_APPEAL:
        return say("A kind of place that visitors seek out")
    return say("Within your reach")
