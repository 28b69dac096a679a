"""The step of a build that prepares suggestions. A batch run takes it too, with no engine."""

import json
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import save_arrays, save_facts
from indexer.errors import InputError
from indexer.progress import Advance, unheard
from indexer.records import Findings, Place, Review
from indexer.suggestions import store
from indexer.suggestions.appeal import AppealModel, general_appeal, learn_appeal
from indexer.suggestions.classifiers import CLASSIFIERS
from indexer.suggestions.encoding import FieldWriter
from indexer.suggestions.facts import FACTS, facts_of
from indexer.suggestions.features import DomainPreference
from indexer.suggestions.forgetting import clear_unused_rows
from indexer.suggestions.people import Person
from indexer.suggestions.profiles import Reviewers, people_of
from indexer.suggestions.requests import TrackRequest, read_requests
from indexer.suggestions.store import NO_ROW, PART_NAME, Attractions
from indexer.suggestions.trait_table import TraitWriter
from indexer.suggestions.traits import character_of
from indexer.suggestions.trips import read_dictionary
from indexer.suggestions.vectors.texts import texts_of

# Without profiles, `end` and `smo` learn from a sample of the reviewers who rate several places.
REGULAR_REVIEWS, MAX_REGULAR_REVIEWS, MAX_REGULARS = 5, 20, 60
MIN_REGULARS = 20
MIN_TRAINING_RATINGS, MAX_TRAINING_PEOPLE = 10, 1_000

PROFILES_FILE, DICTIONARY_FILE = "profiles.jsonl", "context.toml"


class SuggestionsPart:
    """`profiles` are requests of the track, or their file. A build that is given the `previous`
    build's folder keeps its profiles and dictionary. Both are read at once, to fail early."""

    name = PART_NAME

    def __init__(
        self,
        *,
        language: str = "english",
        profiles: Path | Sequence[TrackRequest] | None = None,
        context_dictionary: Path | None = None,
        previous: Path | None = None,
        scratch: Path | None = None,
        classifiers: Collection[str] = tuple(CLASSIFIERS),
    ) -> None:
        self._must_match = isinstance(profiles, Path)
        if previous and profiles is None and (previous / PROFILES_FILE).exists():
            profiles = previous / PROFILES_FILE
        if previous and context_dictionary is None and (previous / DICTIONARY_FILE).exists():
            context_dictionary = previous / DICTIONARY_FILE
        self._requests = read_requests(profiles) if isinstance(profiles, Path) else profiles or ()
        self._dictionary = read_dictionary(context_dictionary)
        self._dictionary_bytes = context_dictionary.read_bytes() if context_dictionary else None
        self._language, self._scratch, self._classifiers = language, scratch, classifiers
        self._base: Attractions | None = None
        self._vacated: Sequence[int] = ()
        self._fields = FieldWriter(language, scratch, None)
        self._traits = TraitWriter()
        self._reviewers = Reviewers()
        self._slots: list[int] = []
        self._facts = bytearray()

    def resume(self, folder: Path, vacated_slots: Sequence[int]) -> None:
        base = self._base = Attractions.load(folder)
        self._language, self._dictionary = base.language, base.dictionary
        self._fields = FieldWriter(base.language, self._scratch, base)
        self._traits = TraitWriter(base.traits)
        self._vacated = vacated_slots

    def add(
        self,
        slot: int,
        place: Place,
        reviews: Sequence[Review],
        labels: NDArray[np.int8],
        findings: Findings,
    ) -> None:
        self._reviewers.add(len(self._slots), reviews)
        self._slots.append(slot)
        character, texts = character_of(place, reviews, findings), texts_of(place, reviews, labels)
        facts = facts_of(place, reviews, labels, character, is_praised=bool(texts.positive.strip()))
        self._facts += np.array(facts, FACTS).data
        self._fields.add(texts)
        self._traits.add(character.traits)

    def write(self, folder: Path, advance: Advance = unheard) -> None:
        base = self._base
        if base:
            shutil.copytree(base.folder, folder, dirs_exist_ok=True)
        meta = {"language": self._language, "dictionary": self._dictionary}
        terms = self._fields.write(folder, advance)
        facts = np.frombuffer(self._facts, FACTS)
        if base:
            facts = np.concatenate([base.facts, facts])
        else:
            self._reviewers.adjust(facts)
        new_rows = np.arange(len(facts) - len(self._slots), len(facts), dtype=np.int32)
        row_of_slot = self._row_of_slot(new_rows)
        if base:
            terms = clear_unused_rows(folder, row_of_slot, terms)
        self._traits.write(folder, row_of_slot[row_of_slot != NO_ROW])
        save_facts(folder / "meta.json", meta | {"terms": terms})
        save_arrays(folder, facts=facts, row_of_slot=row_of_slot)
        attractions = Attractions.load(folder)
        model = (
            store.load_model(folder, "appeal", AppealModel) if base else self._learn(attractions)
        )
        facts["appeal"][new_rows] = general_appeal(model, attractions, new_rows)
        save_arrays(folder, facts=facts)

    def _row_of_slot(self, new_rows: NDArray[np.int32]) -> NDArray[np.int32]:
        old = self._base.row_of_slot if self._base else np.zeros(0, np.int32)
        slot_count = max(len(old), max(self._slots, default=-1) + 1)
        rows = np.full(slot_count, NO_ROW, np.int32)
        rows[: len(old)] = old
        rows[list(self._vacated)] = NO_ROW
        rows[self._slots] = new_rows
        return rows

    def _learn(self, attractions: Attractions) -> AppealModel:
        folder, people = attractions.folder, people_of(self._requests, attractions)
        if self._must_match and not people:
            raise InputError("The profiles rate none of these places, so check their ids.")
        model = learn_appeal(attractions, people)
        store.save_model(folder, "appeal", model)
        self._train_classifiers(attractions, people[:MAX_TRAINING_PEOPLE] or self._regulars())
        if self._requests:
            numbers: dict[str, int] = {}
            lines = (_profile_line(request, numbers) for request in self._requests)
            (folder / PROFILES_FILE).write_text("".join(lines), "utf-8")
        if self._dictionary_bytes:
            (folder / DICTIONARY_FILE).write_bytes(self._dictionary_bytes)
        return model

    def _regulars(self) -> list[Person]:
        regulars = self._reviewers.regulars(
            least=REGULAR_REVIEWS, most=MAX_REGULAR_REVIEWS, limit=MAX_REGULARS
        )
        return regulars if len(regulars) >= MIN_REGULARS else []

    def _train_classifiers(self, attractions: Attractions, people: Sequence[Person]) -> None:
        if not self._classifiers or sum(len(each.rows) for each in people) < MIN_TRAINING_RATINGS:
            return
        from indexer.suggestions.training import train_classifier, training_examples

        examples = training_examples(attractions, people)
        store.save_model(attractions.folder, "domains", DomainPreference.of(attractions, people))
        for name in self._classifiers:
            store.save_model(attractions.folder, name, train_classifier(name, examples))


def _profile_line(request: TrackRequest, numbers: dict[str, int]) -> str:
    """What a later reindex needs of a request: its person, under a number in place of their id."""
    person = request.body.person.model_dump(by_alias=True)
    person["id"] = person["id"] and str(numbers.setdefault(person["id"], len(numbers) + 1))
    return json.dumps({"body": {"person": person, **request.body.pieces()}}) + "\n"
