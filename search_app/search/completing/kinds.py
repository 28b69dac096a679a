"""The data set's categories, and its kinds by their words in each language that it understands."""

from collections.abc import Iterator, Sequence
from math import log1p

from indexer.kinds.lexicon import kinds_starting
from indexer.kinds.of_places import kinds_of_category, label_of_category
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength, label
from indexer.text.folding import close_up, fold
from search_app.answers import Completion
from search_app.dataset.inventory import Holdings
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.search.completing import offers
from search_app.search.completing.offers import Offer, Typing

MOST_AMONG_OTHERS = 3
SHORTEST_OTHER_WORD = 4  # Fewer letters start some word for nearly every kind.
# With fewer places, as a town has town halls, the one that is called so comes before its kind.
FEWEST_OF_A_COMMON_KIND = 5
# A kind with this many places is as prominent as a minor sight.
MANY_PLACES, MOST_PROMINENCE = 200, 0.5


class _Categories:
    """The commonest of the data set's categories that stands for each kind."""

    def __init__(self, snapshot: Snapshot) -> None:
        languages = snapshot.cached(HeldKinds).languages(None)
        self.of_kind: dict[Kind, str] = {}
        for category in snapshot.cached(Holdings).category_counts:
            if len(kinds := kinds_of_category(category, languages)) == 1:
                self.of_kind.setdefault(kinds[0], category)


def kind_offers(snapshot: Snapshot, typing: Typing) -> list[Offer]:
    if "category" not in typing.kinds:
        return []
    most = typing.limit if len(typing.kinds) == 1 else MOST_AMONG_OTHERS
    found = [*_categories(snapshot, typing, most), *_kinds(snapshot, typing)]
    kept: list[Offer] = []
    taken: set[str] = set()
    for offer in sorted(found, key=lambda offer: -offer.score):
        keys = {fold(offer.facts["name"]), fold(offer.facts["category"])}
        if taken.isdisjoint(keys):
            kept.append(offer)
            taken |= keys
        if len(kept) == most:
            break
    return kept


def _categories(snapshot: Snapshot, typing: Typing, most: int) -> Iterator[Offer]:
    holdings, languages = snapshot.cached(Holdings), snapshot.cached(HeldKinds).languages(None)
    typed = fold(typing.text)
    whole = holdings.category_by_folded_name.get(typed)
    for category in filter(None, (whole, *holdings.categories_starting(typed)[:most])):
        name = label_of_category(category, languages, typing.lang) if typing.lang else category
        yield _offer(name, category, holdings.category_counts[category], typing, [category])


def _kinds(snapshot: Snapshot, typing: Typing) -> Iterator[Offer]:
    held, categories = snapshot.cached(HeldKinds), snapshot.cached(_Categories).of_kind
    languages, typed = held.languages(typing.lang), close_up(typing.text)
    least = Strength.NAME if len(typed.encode()) < SHORTEST_OTHER_WORD else Strength.EVERYDAY
    starting = kinds_starting(typing.text, languages)
    found = {kind: each for kind, each in starting.items() if each >= least and kind in held.counts}
    is_a_name_begun = Strength.NAME in found.values()
    for kind, strength in found.items():
        labels = [label(kind, language) for language in languages]
        # "Toil" is on its way to the toilets, and not to the shops that sell toilet paper.
        if is_a_name_begun and strength < Strength.ALIAS and typed not in close_up("".join(labels)):
            continue
        # With no language asked for, it is labelled in the one that is being typed.
        begun = (each for each in labels if close_up(each).startswith(typed))
        name = label(kind, typing.lang) if typing.lang else next(begun, label(kind))
        category = categories.get(kind, name)
        if not typing.lang and fold(name) == fold(category):
            name = category
        yield _offer(name, category, held.counts[kind], typing, labels)


def _offer(name: str, category: str, places: int, typing: Typing, labels: Sequence[str]) -> Offer:
    typed, keys = close_up(typing.text), [close_up(each) for each in labels]
    if typed in keys and places >= FEWEST_OF_A_COMMON_KIND:
        fit = offers.COMMON_KIND
    else:
        fit = offers.BEGUN if any(key.startswith(typed) for key in keys) else offers.INSIDE
    facts: Completion = {
        "kind": "category",
        "name": name,
        "match": "whole" if typed in keys else "part",
        "category": category,
    }
    prominence = MOST_PROMINENCE * min(log1p(places) / log1p(MANY_PLACES), 1)
    return Offer(offers.score(fit, prominence, 0), facts)
