"""Which kinds or places the words of a wish mean."""

from collections.abc import Set

from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import OF_FOOD, Kind, with_broader
from indexer.kinds.pursuits import pursuit_called
from indexer.kinds.words import Strength
from search_app.planning.themes import themes_of
from search_app.understanding.question import Question
from search_app.understanding.reader import is_kind

MOST_CATEGORIES = 20  # that a search takes

# One way to grant a wish for kinds: a place is one of each set. "Pizza restaurant" has two sets.
KindsWanted = list[Set[Kind]]


def slots_named(question: Question) -> set[int]:
    """The slots of the places that are called just that."""
    bearers = (each for subject in question.subjects for each in subject.bearers)
    return {each.source["slot"] for each in bearers if each.is_exact}


def is_only_access(question: Question) -> bool:
    """Such as "wheelchair accessible", which is said of the whole day."""
    is_for_a_place = any(each.text.strip() for each in question.subjects)
    return not is_for_a_place and {each.about for each in question.wishes} == {"wheelchair"}


def _kinds_called(text: str, languages: tuple[str, ...]) -> Set[Kind]:
    """Whether or not the data set has any."""
    return with_broader(best_of(meanings_of(text, languages)) if is_kind(text, languages) else [])


def is_food(text: str, languages: tuple[str, ...]) -> bool:
    kinds = _kinds_called(text, languages)
    is_cuisine = any(each.startswith(OF_FOOD) for each in kinds)
    return not kinds or is_cuisine or themes_of(kinds)[0].family == "table"


def kinds_pursued(question: Question) -> Set[Kind]:
    """On a day out "a drink" is had at a bar, though a search would find a vending machine."""
    text = question.subjects[0].text
    pursuit = pursuit_called(text) if len(question.subjects) == 1 else None
    if pursuit is None or pursuit.kinds & _kinds_called(text, question.languages):
        return set()
    return pursuit.kinds if len(pursuit.kinds) <= MOST_CATEGORIES else set()


def kinds_wanted(question: Question) -> list[KindsWanted]:
    """For each alternative, unless one of them says more than kinds."""
    wanted: list[KindsWanted] = []
    for subject in question.subjects:
        sure = [each for each in subject.kinds if each.strength > Strength.TERM]
        if sure and subject.is_only_kinds:
            wanted.append([set(each.foremost) for each in sure])
        elif is_kind(subject.text, question.languages):
            wanted.append([set()])  # The data set has no place of this kind.
        else:
            return []
    return wanted


def is_one_of(kinds: Set[Kind], alternatives: list[KindsWanted]) -> bool:
    return any(all(kinds & each for each in wanted) for wanted in alternatives)


def kinds_hinted(question: Question) -> set[Kind]:
    """Those that a search looks in, however loosely, as in pharmacies for "aspirin"."""
    named = (each.foremost for subject in question.subjects for each in subject.kinds)
    needed = (subject.need.kinds for subject in question.subjects if subject.need)
    return set().union(*named, *needed)
