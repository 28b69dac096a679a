"""What was typed, read once. Later steps look only at the Question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from indexer.kinds.lexicon import meanings_of
from indexer.kinds.words import Strength
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SearchQuery
from search_app.understanding.grammar import read
from search_app.understanding.names import REMEMBERED, Names
from search_app.understanding.reading import Reading, Setting, When, Where, Wish
from search_app.understanding.spelling import respelt
from search_app.understanding.subject import Subject, literal_subject, subject_of

if TYPE_CHECKING:
    from search_app.understanding.landmarks import Landmark

MOST_PLACES_TRIED = 3
_SAID_IN_WORDS = ("feature", "wheelchair", "price")


@dataclass(frozen=True)
class Question:
    subjects: Sequence[Subject]  # one, or the alternatives
    correction: str | None = None  # the typed text, if a mistake in it was put right
    when: When | None = None
    wishes: Sequence[Wish] = ()
    settings: Sequence[Setting] = ()
    here: Where | None = None  # such as "near me"
    start: "Landmark | None" = None
    destination: "Landmark | None" = None
    unknown_places: Sequence[Where] = ()
    languages: tuple[str, ...] = ()
    is_literal: bool = False

    @property
    def is_only_signs(self) -> bool:
        """Such as "?!", which finds nothing, where an empty box browses."""
        return not any(each.words for each in self.subjects) and bool(self.subjects[0].text.strip())


def understand(snapshot: Snapshot, query: SearchQuery) -> Question:
    """Without whatever a parameter of `query` overrules."""
    if query.literal or query.ranker != "tuned":
        return Question([literal_subject(snapshot, query.q)], is_literal=True)
    reader = snapshot.cached(Reader)
    question = reader.question(query.q, query)
    if question.correction and reader.is_a_name(question.correction, query):
        question = replace(
            reader.question(question.correction, query), correction=question.correction
        )
    return _overruled(question, query)


class Reader:
    """Remembers what it has read. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._subject = lru_cache(REMEMBERED)(partial(subject_of, snapshot))
        self._reading = lru_cache(REMEMBERED)(self._read)

    def question(self, typed: str, query: SearchQuery, unknown: tuple[str, ...] = ()) -> Question:
        """`unknown` are words after "in" that turned out to name no place."""
        reading = self._reading(typed, self._languages(query), unknown)
        subjects = self._subjects(reading.subjects, reading)
        question = Question(
            subjects,
            when=reading.when,
            wishes=reading.wishes,
            settings=reading.settings,
            here=next((each for each in reading.wheres if not each.name), None),
            languages=reading.languages,
        )
        named = [each for each in reading.wheres if each.name]
        if not named and len(subjects) == 1 and query.near is None:
            question = self._with_bare_place(question, reading, query)
        for where in named[:MOST_PLACES_TRIED]:
            role = "destination" if where.relation == "towards" else "start"
            found = self._landmark(where, query, reading)
            is_plain = all(each.is_only_kinds or each.bearers for each in subjects)
            if where.relation == "in" and not (found and (found.is_sure or is_plain)):
                return self.question(typed, query, (*unknown, where.name))
            if found is None:
                question = replace(question, unknown_places=[*question.unknown_places, where])
            elif getattr(question, role) is None or where.relation == "near":
                question = replace(question, **{role: found})  # type: ignore[arg-type]
        fixes = {
            typed: better for each in question.subjects for typed, better in each.fixes.items()
        }
        return replace(question, correction=respelt(typed, fixes)) if fixes else question

    def is_a_name(self, text: str, query: SearchQuery) -> bool:
        """Whether it looks like a sentence, and yet holds a place's name."""
        languages = self._languages(query)
        return self._reading(text, languages, ()) != read(text, languages, is_kind)

    def _languages(self, query: SearchQuery) -> tuple[str, ...]:
        return self._snapshot.cached(HeldKinds).languages(query.lang)

    def _read(self, typed: str, languages: tuple[str, ...], unknown: tuple[str, ...]) -> Reading:
        again = partial(read, typed, languages, is_kind, unknown_places=unknown)
        if not (reading := again()).taken:
            return reading
        seeks_a_kind = all(is_kind(each, reading.languages) for each in reading.subjects)
        name = self._snapshot.cached(Names).span_in(typed, reading.taken, in_part=not seeks_a_kind)
        return again(name=name) if name else reading

    def _subjects(self, texts: Sequence[str], reading: Reading) -> list[Subject]:
        said = tuple(w for w in reading.wishes if w.about in _SAID_IN_WORDS and not w.is_refused)
        return [self._subject(text, said, reading.languages) for text in texts]

    def _landmark(self, where: Where, query: SearchQuery, reading: Reading) -> "Landmark | None":
        # Most searches name no place, and need not wait for the geocoder to load.
        from search_app.understanding.landmarks import Landmarks

        return self._snapshot.cached(Landmarks).find(where, query.position, reading.languages)

    def _with_bare_place(
        self, question: Question, reading: Reading, query: SearchQuery
    ) -> Question:
        """Many leave out the "near": "pharmacy Marienplatz"."""
        (subject,) = question.subjects
        is_one_kind = subject.is_only_kinds and len(subject.kinds) == 1
        if subject.bearers or is_one_kind or len(subject.own_words) < 2:
            return question
        from search_app.understanding.bare_places import BarePlaces

        split = self._snapshot.cached(BarePlaces).split(
            subject, reading.subjects[0], reading.languages
        )
        if split is None or (found := self._landmark(split[1], query, reading)) is None:
            return question
        return replace(question, subjects=self._subjects(split[:1], reading), start=found)


def is_kind(phrase: str, languages: tuple[str, ...]) -> bool:
    return max(meanings_of(phrase, languages).values(), default=0) > Strength.TERM


def _overruled(question: Question, query: SearchQuery) -> Question:
    given = {name for name in query.model_fields_set if getattr(query, name) is not None}
    overrules = {
        "price": query.max_price is not None,
        "min_rating": query.min_rating is not None,
        "wheelchair": query.wheelchair,
    }
    wishes = [
        each
        for each in question.wishes
        if not overrules.get(each.about)
        and not (each.about == "feature" and each.value in query.feature)
    ]
    return replace(
        question,
        when=None if query.open_now or query.open_at else question.when,
        wishes=wishes,
        settings=[each for each in question.settings if each.parameter not in given],
        start=None if query.near else question.start,
        destination=None if query.destination else question.destination,
        unknown_places=() if query.near else question.unknown_places,
    )
