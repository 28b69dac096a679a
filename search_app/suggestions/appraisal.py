"""What one person on one trip would make of a data set's places."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from indexer.errors import EngineError
from indexer.suggestions.people import BEST_RATING, WORST_RATING, Person
from indexer.suggestions.store import PART_NAME, Attractions
from indexer.suggestions.traits import Trait, trait_of_kind
from indexer.suggestions.vectors.field import Rows
from search_app.dataset.clauses import STILL_TRADING, Json, all_of
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.suggestions.interests import NEARLY, listed_traits
from search_app.suggestions.models import Suggester
from search_app.suggestions.offers import Offers, open_offers
from search_app.suggestions.reasons import Reasons, on_its_own
from search_app.suggestions.requests import SuggestRequest
from search_app.suggestions.taste import default_scoring
from search_app.suggestions.trips import trip_rules
from search_app.understanding.needs import need_of


class Appraisal:
    """Day plans know suggestions only by this."""

    def __init__(self, snapshot: Snapshot, request: SuggestRequest) -> None:
        self._snapshot, self._request = snapshot, request
        self._suggester = snapshot.cached(load_suggester)
        slot_of = _slots_by_id(snapshot, [*request.like, *request.dislike])
        ratings = {slot_of[each]: WORST_RATING for each in request.dislike if each in slot_of}
        ratings |= {slot_of[each]: BEST_RATING for each in request.like if each in slot_of}
        is_default = request.model == "default"
        self.person = Person(
            rows=self._rows(list(ratings)),
            ratings=np.array(list(ratings.values()), np.int8),
            gave_examples=True,
            tags=tuple(request.tags),
            tag_traits={tag: self._traits_meant_by(tag) for tag in request.tags if is_default},
            trip=request.pieces(),
            age=request.age,
            gender=request.gender,
        )
        self._liked_slots = [slot for slot, rating in ratings.items() if rating == BEST_RATING]
        given = dict.fromkeys((*request.like, *request.dislike))
        self.unknown_ids = [each for each in given if each not in slot_of]

    def offers(self, slots: NDArray[np.int32], *, as_stops: bool = False) -> Offers:
        model, is_named = self._request.model, bool(self._request.category)
        return open_offers(
            self._suggester, model, self.person, slots, sort_is_named=is_named, as_stops=as_stops
        )

    def keenness(self, slots: Sequence[int]) -> dict[int, float]:
        """By slot, what this person's taste, tags and trip add to a place's general appeal."""
        attractions, trips = self._suggester.attractions, self._suggester.trips
        scoring = default_scoring(attractions, trips, self.person, self._rows(slots))
        return dict(zip(slots, (scoring.total - scoring.appeal).tolist(), strict=True))

    def rules_out(self, pursuit: str) -> bool:
        """Whether nobody on this trip goes anywhere just for that, as a family does for drinks."""
        rules = filter(None, map(trip_rules().get, self.person.trip.items()))
        return any(f"pursuit:{pursuit}" in each.never + each.never_just for each in rules)

    def is_unfit(self, slot: int, *, is_asked_for: bool) -> bool:
        """A family that asks for a pub may have one, but no adult venue."""
        trips, (row,) = self._suggester.trips, self._rows([slot])
        forbidden = [trips.forbids(piece)[row] for piece in self.person.trip.items()]
        both = any(forbidden), bool(trips.is_adult[row])
        return all(both) if is_asked_for else any(both)

    def reasons(self, places: Sequence[Json]) -> list[str]:
        """Why each of these stored places is offered."""
        _, sentences = self.explained([place["slot"] for place in places])
        return [sentences.get(place["slot"], "") for place in places]

    def merit(self, place: Json) -> str:
        """What speaks for a stored place, whoever asks."""
        (row,) = self._rows([place["slot"]])
        return on_its_own(place, self._suggester.attractions.facts[row])

    def explained(self, slots: Sequence[int]) -> tuple[dict[int, Json], dict[int, str]]:
        """By slot, the places that are still there, and why each is offered."""
        reasons = Reasons(self._suggester, self._request.model, self.person, self._rows(slots))
        examples = [-1 if each < 0 else self._liked_slots[each] for each in reasons.examples]
        stored = stored_places(self._snapshot, {*slots, *examples})
        lang = self._request.lang
        named = {slot: place | {"name": name_in(place, lang)} for slot, place in stored.items()}
        return stored, {
            slot: reasons.sentence(number, named[slot], named.get(examples[number]))
            for number, slot in enumerate(slots)
            if slot in stored
        }

    def _rows(self, slots: Sequence[int]) -> Rows:
        return self._suggester.attractions.row_of_slot[list(slots)]

    def _traits_meant_by(self, tag: str) -> Mapping[Trait, float]:
        languages = self._snapshot.cached(HeldKinds).languages(self._request.lang)
        if listed := listed_traits(tag, languages):
            return listed
        # The sentence model finds where to look, as museums for "dinosaurs", and no more.
        need = need_of(self._snapshot, tag, (), 1, set())
        kinds = need.kinds if need else {}
        return {trait_of_kind(kind): NEARLY * each for kind, each in kinds.items()}


def load_suggester(snapshot: Snapshot) -> Suggester:
    """Use it through `snapshot.cached`."""
    if (folder := snapshot.generation.folder(PART_NAME)) is None:
        raise EngineError(
            "This data set has no models for suggestions, so run `worthwalk reindex`."
        )
    return Suggester(Attractions.load(folder))


def stored_places(snapshot: Snapshot, slots: Iterable[int]) -> dict[int, Json]:
    """By slot, the places that are there and still trading."""
    wanted = sorted(slots)
    query = all_of([{"terms": {"slot": wanted}}, STILL_TRADING])
    hits = snapshot.search({"query": query, "size": len(wanted)})["hits"]["hits"]
    return {hit["_source"]["slot"]: hit["_source"] for hit in hits}


def _slots_by_id(snapshot: Snapshot, ids: list[str]) -> dict[str, int]:
    """A place that was merged from several sources also answers to the id it had in each."""
    attractions = snapshot.cached(load_suggester).attractions
    slots = zip(ids, attractions.slots_of(ids).tolist(), strict=True)
    found = {each: slot for each, slot in slots if slot >= 0}
    if rest := sorted(set(ids) - found.keys()):
        query = all_of([{"terms": {"other_ids": rest}}])
        for hit in snapshot.search({"query": query, "size": len(rest)})["hits"]["hits"]:
            if (slot := int(attractions.slots_of([hit["_id"]])[0])) >= 0:
                found = dict.fromkeys(hit["_source"]["other_ids"], slot) | found
    return found
