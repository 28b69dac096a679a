"""Finds a place to measure from that no word such as "near" leads up to: "hotel Hauptbahnhof"."""

from functools import lru_cache
from itertools import accumulate, permutations

from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import with_broader
from indexer.kinds.prominence import FAMOUS
from indexer.kinds.words import Strength
from indexer.text.folding import close_up, fold
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import all_of, any_of, none_of, term
from search_app.dataset.name_starts import may_be_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.understanding.as_a_name import RARE_PLACES
from search_app.understanding.errands import is_food
from search_app.understanding.heads import OF_WORDS
from search_app.understanding.landmarks import STATIONS, Landmarks, halves
from search_app.understanding.names import REMEMBERED, Names
from search_app.understanding.phrases import phrases
from search_app.understanding.reading import Where
from search_app.understanding.subject import Subject

_AREAS = ("district", "town", "postcode")


class BarePlaces:
    """Remembers its answers. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._is_one_place = lru_cache(REMEMBERED)(self._holds_all)

    def split(
        self, subject: Subject, typed: str, languages: tuple[str, ...]
    ) -> tuple[str, Where] | None:
        """What is sought, and where. `typed` is the subject before any correction."""
        sure = [each for each in subject.kinds if each.strength > Strength.TERM]
        kind_words = {subject.words[row].folded for each in sure for row in each.rows}
        if where := self._address(typed):
            return "", where
        chunks, meant = typed.split(), subject.text.split()
        for sought, place in halves(len(chunks)) if len(chunks) == len(meant) else ():
            name = " ".join(chunks[place]).strip(",")
            words = fold(" ".join(meant[sought])).split()
            is_kind = bool(kind_words) and all(w in kind_words or w in SMALL_WORDS for w in words)
            is_kind = is_kind and not set(words) <= SMALL_WORDS
            # A "stazione di polizia" is no police at the station.
            if place.start == 0 and (not is_kind or words[0] in OF_WORDS):
                continue
            if (where := self._where(name, subject, languages, is_kind)) is None:
                continue
            if self._is_a_station(chunks[sought], chunks[place], languages):
                return None
            # After a name, its address tells one branch from another without moving the start.
            called = " ".join(meant[sought]) if is_kind else None
            if not self._is_one_place(subject.text, called):
                return " ".join(chunks[sought]).strip(","), where
        return None

    def _is_a_station(self, some: list[str], others: list[str], languages: tuple[str, ...]) -> bool:
        """A station's name seldom says that it is one, but people do: "West station"."""
        for kind_words, name in permutations((" ".join(some), " ".join(others))):
            if STATIONS in with_broader(best_of(meanings_of(kind_words, languages))):
                bearers = self._snapshot.cached(Names).bearers(name)
                return any(each.is_one_of([STATIONS]) for each in bearers)
        return False

    def _address(self, text: str) -> Where | None:
        """A house or a postcode with nothing else, round which all places are shown."""
        street = " ".join(each for each in text.split() if not each[0].isdecimal())
        mapped = self._snapshot.cached(Landmarks).mapped_kind
        is_address = street != text and mapped(street or text) == (
            "street" if street else "postcode"
        )
        return Where(text, text, "in") if is_address else None

    def _where(
        self, name: str, subject: Subject, languages: tuple[str, ...], seeks_a_kind: bool
    ) -> Where | None:
        senses = phrases().senses.get(fold(name), ())
        usual = [s.value for s in senses if s.role == "landmark" and s.language in languages]
        if usual and (seeks_a_kind or usual[0] == "main_station"):
            return Where(name, name, "near", landmark=usual[0])
        words = [word for word in subject.own_words if word.folded in fold(name).split()]
        if not words or all(word.is_kind or word.typed in SMALL_WORDS for word in words):
            return None
        if is_food(name, languages):
            return None  # "Comida alemana" is not sought in Germany.
        street = " ".join(each for each in name.split() if not each[0].isdecimal()) or name
        mapped = self._snapshot.cached(Landmarks).mapped_kind(street)
        if mapped in _AREAS or (mapped and seeks_a_kind):
            return Where(name, name, "in")
        rows = {subject.words.index(word) for word in words}
        if (
            seeks_a_kind
            and 0 < min(word.labelled for word in words) <= RARE_PLACES
            and not rows <= subject.ordinary_rows
        ):
            bearers = self._snapshot.cached(Names).bearers(name)
            if any(each.is_exact and each.prominence >= FAMOUS for each in bearers):
                return Where(name, name, "near")
        return None

    def _holds_all(self, text: str, called: str | None) -> bool:
        """Whether a place's name and address hold the words and, if given, that is its name."""
        words = self._snapshot.cached(Vocabulary).words(text)
        if not may_be_a_name(self._snapshot, words, [], with_address=True):
            return False
        fields = ("name_variants", "address_variants")
        holding = all_of(any_of({"match": {f: word}} for f in fields) for word in text.split())
        # The name may run on into what seemed to be the place: "Casino Lindau Seestraße".
        starts = accumulate(map(close_up, text.split()))
        longer = [each for each in starts if called and each.startswith(close_up(called))]
        named = [{"terms": {"exact_name": [close_up(called), *longer]}}] if called else []
        unnamed = none_of([term("unnamed", True)])
        return self._snapshot.counts([all_of([holding, unnamed, *named])]) != [0]
