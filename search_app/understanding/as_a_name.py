"""Decides whether what is sought may be a place's name, before the engine is asked whose."""

from collections.abc import Sequence

from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.spellings import respellings
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.name_starts import may_be_a_name, may_start_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.understanding.heads import describes
from search_app.understanding.names import Bearer, Names, contenders
from search_app.understanding.real_words import is_rare_in_english
from search_app.understanding.subject import Subject, has_capitals

# Words that all label more places than this describe a place sooner than they name one.
RARE_PLACES, RARE_SHARE = 100, 0.002
_SIGHTS = (
    "historic/", "man_made/", "building", "tourism/artwork", "tourism/museum", "amenity/fountain",
    "amenity/place_of_worship", "amenity/theatre", "amenity/university", "leisure/stadium",
)  # fmt: skip


def bearers_of(snapshot: Snapshot, subject: Subject) -> Sequence[Bearer]:
    """Asked for only where the words may well be a name, since it takes a call to the engine."""
    main = [word for word in subject.words if word.typed not in SMALL_WORDS] or subject.words
    if not main:
        return ()
    is_one_kind = len(subject.kinds) == 1 and subject.is_only_kinds
    is_plain = (is_one_kind and subject.kinds[0].is_as_listed and len(main) == 1) or (
        all(word.is_kind for word in main) and (len(main) == 1 or subject.is_only_kinds)
    )
    rare = max(RARE_PLACES, RARE_SHARE * snapshot.generation.place_count)
    if is_plain or min(word.labelled for word in main) > rare:
        may_be_whole = len(main) < len(subject.words) or subject.is_title
        return _called_so(snapshot, subject.text) if may_be_whole else ()
    if any(word.places and not word.labelled for word in main):  # Only reviews have it.
        return ()
    whole = [close_up(subject.text), *respellings(subject.text)]
    may_end_in_a_street = len(main) > 1 and may_start_a_name(snapshot, subject.words[0].folded)
    if not may_be_a_name(snapshot, subject.words, whole, with_address=may_end_in_a_street):
        return ()
    return contenders(snapshot.cached(Names).bearers(subject.text), subject.text)


def is_an_unknown_name(subject: Subject, typed: str) -> bool:
    """Such as "Eiffel Tower" far from Paris, to which no other tower is an answer."""
    if subject.bearers or subject.fixes or not has_capitals(typed):
        return False
    sure = [each for each in subject.kinds if each.is_as_listed or each.strength >= Strength.ALIAS]
    read = {row for each in sure for row in each.rows}
    unread = [w for row, w in enumerate(subject.words) if not w.findable and row not in read]
    # One hotel may do for another, but no castle will for Schloss Neuschwanstein.
    if any(kind.startswith(_SIGHTS) for each in subject.kinds for kind in each.foremost):
        return any(not describes(word) for word in unread)
    return any(is_rare_in_english(word.typed) for word in unread)


def _called_so(snapshot: Snapshot, text: str) -> Sequence[Bearer]:
    """With capitals or a small word, common ones may still be a whole name: "Zur Feuerwache"."""
    if not may_start_a_name(snapshot, close_up(text)):
        return ()
    return [each for each in snapshot.cached(Names).bearers(text) if each.is_called(text)]
