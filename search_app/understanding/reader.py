"""The one stage that turns typed text into a Question."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import meanings_of
from indexer.kinds.words import Strength
from indexer.text.folding import close_up, words_of
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.name_starts import may_start_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SearchQuery
from search_app.understanding.grammar import read
from search_app.understanding.interpreting import literal_subject, subject_of
from search_app.understanding.names import REMEMBERED, Names
from search_app.understanding.question import Question
from search_app.understanding.reading import Reading, Where, Wish
from search_app.understanding.real_words import is_rare_in_english, is_real_word
from search_app.understanding.spelling import respelt
from search_app.understanding.subject import Subject
from search_app.understanding.wheres import MOST_PLACES
from search_app.understanding.wording import reworded

if TYPE_CHECKING:
    from search_app.understanding.landmarks import Landmarks

_SAID_IN_WORDS = ("feature", "wheelchair", "price", "quality", "words")
_MEALS = ("cuisine/", "amenity/fast_food", "amenity/restaurant/")


def understand(snapshot: Snapshot, query: SearchQuery) -> Question:
    """Without whatever a parameter of `query` overrules."""
    if query.literal or query.ranker != "tuned":
        return Question([literal_subject(snapshot, query.q)], is_literal=True)
    reader = snapshot.cached(Reader)
    question = reader.question(query.q, query)
    name = _name_mistyped(snapshot, query.q, question)
    if name and close_up(name) != close_up(question.correction or ""):
        # A slip may make a real word. The place is found, and the word is not called wrong.
        slips = set(words_of(query.q)) - set(words_of(name))
        is_wrong = not all(is_real_word(w, question.languages) for w in slips)
        correction = name.lower() if is_wrong else None
        question = replace(reader.question(name, query), correction=correction)
    elif correction := question.correction:  # It may now be a name, or have more grammar.
        question = replace(reader.question(name or correction, query), correction=correction)
    return _overruled(question, query)


class Reader:
    """Remembers what it has read. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._subject = lru_cache(REMEMBERED)(partial(subject_of, snapshot))
        self._reworded = lru_cache(REMEMBERED)(partial(reworded, snapshot))
        self._reading = lru_cache(REMEMBERED)(self._read)

    def question(self, typed: str, query: SearchQuery, unknown: tuple[str, ...] = ()) -> Question:
        """`unknown` are words after "in" that turned out to name no place."""
        reading = self._reading(
            typed, self._snapshot.cached(HeldKinds).languages(query.lang), unknown
        )
        named = [each for each in reading.wheres if each.name]
        if parted := self._parted(typed, reading, named):
            return self.question(parted, query, unknown)
        question = Question(
            self._subjects(reading.subjects, reading),
            when=reading.when,
            wishes=reading.wishes,
            settings=reading.settings,
            here=next((each for each in reading.wheres if not each.name), None),
            languages=reading.languages,
        )
        if not named and len(question.subjects) == 1 and query.near is None:
            question = self._with_bare_place(question, reading, query)
        fixes = {typed: fix for each in question.subjects for typed, fix in each.fixes.items()}
        is_plain = all(each.is_only_kinds or each.bearers for each in question.subjects)
        for where in named[:MOST_PLACES]:
            found = self._landmarks.find(where, query.position, reading.languages)
            if found is None or (found.match.mistyped or not found.is_sure):
                fixes |= self._reworded(where.name, reading.languages).fixes
            if where.relation == "in" and not (found and (found.is_sure or is_plain)):
                return self.question(typed, query, (*unknown, where.name))
            if found is None:
                question = replace(question, unknown_places=[*question.unknown_places, where])
            elif where.relation == "towards":
                question = replace(question, destination=found)
            elif question.start is None or where.relation == "near":
                question = replace(question, start=found)
        return replace(question, correction=respelt(typed, fixes)) if fixes else question

    @property
    def _landmarks(self) -> "Landmarks":
        # Most searches name no place, and need not wait for the geocoder to load.
        from search_app.understanding.landmarks import Landmarks

        return self._snapshot.cached(Landmarks)

    def _read(self, typed: str, languages: tuple[str, ...], unknown: tuple[str, ...]) -> Reading:
        again = partial(read, typed, languages, is_kind, unknown_places=unknown)
        if not (reading := again()).taken:
            return reading
        seeks_a_kind = all(is_kind(each, reading.languages) for each in reading.subjects)
        name = self._snapshot.cached(Names).span_in(typed, reading.taken, in_part=not seeks_a_kind)
        return again(name=name) if name else reading

    def _subjects(self, texts: Sequence[str], reading: Reading) -> list[Subject]:
        said = tuple(w for w in reading.wishes if w.about in _SAID_IN_WORDS and not w.is_refused)
        if texts == ("",) and any(_refuses_food(w, reading.languages) for w in reading.wishes):
            texts = ("restaurant",)
        return [self._subject(text, said, reading.languages, reading.purpose) for text in texts]

    def _parted(self, typed: str, reading: Reading, named: Sequence[Where]) -> str | None:
        """With a comma where what is sought runs on from the place: "near the station pizza"."""
        if reading.subjects != ("",) or not named:
            return None
        name = named[-1].name
        place, _, last = name.rpartition(" ")
        if not place or place.endswith(",") or not is_kind(last, reading.languages):
            return None
        if self._snapshot.cached(Names).bearers(name) or self._landmarks.mapped_kind(name):
            return None
        return typed.replace(name, f"{place}, {last}")

    def _with_bare_place(
        self, question: Question, reading: Reading, query: SearchQuery
    ) -> Question:
        """Many leave out the "near": "pharmacy Marienplatz"."""
        (subject,), (typed,) = question.subjects, reading.subjects
        is_one_kind = subject.is_only_kinds and len(subject.kinds) == 1
        is_one_word = len(subject.own_words) < 2 and not typed.isdecimal()
        is_address = any(map(str.isdecimal, typed)) and not any(
            each.is_exact for each in subject.bearers
        )
        if is_one_kind or is_one_word or subject.chain or (subject.bearers and not is_address):
            return question
        from search_app.understanding.bare_places import BarePlaces

        split = self._snapshot.cached(BarePlaces).split(subject, typed, reading.languages)
        found = split and self._landmarks.find(split[1], query.position, reading.languages)
        if not split or not found:
            return question
        return replace(question, subjects=self._subjects(split[:1], reading), start=found)


def is_kind(phrase: str, languages: tuple[str, ...]) -> bool:
    return max(meanings_of(phrase, languages).values(), default=0) > Strength.TERM


def _refuses_food(wish: Wish, languages: tuple[str, ...]) -> bool:
    """Who says only "no fast food" or "anything but pizza" still wants to eat."""
    if wish.is_refused and wish.value == "spicy":
        return True
    meanings = meanings_of(wish.value, languages) if wish.is_refused else {}
    return any(kind.startswith(_MEALS) and sure > Strength.TERM for kind, sure in meanings.items())


def _name_mistyped(snapshot: Snapshot, typed: str, question: Question) -> str | None:
    """The name that was probably meant, if one of the words finds nothing."""
    subject = question.subjects[0]
    is_one_kind = subject.is_only_kinds and len(subject.kinds) == 1
    # "El reco" is sooner El Greco than the start of a word for a kind.
    is_listed = is_one_kind and subject.kinds[0].is_as_listed and not subject.is_cued
    is_sure = is_listed or (is_one_kind and len(subject.own_words) == 1)
    if (subject.bearers or subject.chain or is_sure) and not subject.fixes:
        return None
    if _looks_like_a_name(snapshot, typed, question):
        return snapshot.cached(Names).alike(typed)
    if subject.is_only_kinds and not subject.fixes:
        return None
    read = {row for each in subject.kinds for row in each.rows if each.is_as_listed}
    words = [word for row, word in enumerate(subject.own_words) if row not in read]
    lost = [word.typed for word in words if not word.findable and word.typed not in SMALL_WORDS]
    if len(typed.split()) > 1:
        # A slip may still share its stem with some word, and so seem to be found.
        odd = (w for w in words if not (w.labelled or is_real_word(w.typed, question.languages)))
        is_doubtful = bool(subject.fixes or lost or any(odd))
    else:  # A common word is one edit from many names, and is meant as it is.
        is_served = bool(subject.need and subject.need.kinds)  # "Lego" is no slip for "Ego".
        is_common = is_real_word(typed, [ENGLISH]) and (is_served or not is_rare_in_english(typed))
        is_doubtful = bool(lost) and not (subject.fixes or is_common)
    return snapshot.cached(Names).alike(typed) if is_doubtful else None


def _looks_like_a_name(snapshot: Snapshot, typed: str, question: Question) -> bool:
    """By its capitals, so that a slip which makes a real word is still caught: "Casa das Luas"."""
    subject, (first, *others) = question.subjects[0], typed.split() or [""]
    if subject.is_written_as_a_name and subject.text == typed:
        return True
    if not others or question.when or question.wishes or question.settings or question.here:
        return False
    has_capitals = subject.text == typed or any(each.istitle() for each in others)
    return first.istitle() and has_capitals and may_start_a_name(snapshot, close_up(first))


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
