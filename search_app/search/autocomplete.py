"""Completes what is being typed: kinds, places, addresses, streets and districts in one order."""

from collections.abc import Iterable
from typing import get_args

from indexer.text.folding import fold
from search_app.answers import Collection, Completion, collection, feature, point
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.matches import apart_m
from search_app.queries import AutocompleteQuery, CompletionKind
from search_app.search.completing.addresses import mapped_offers
from search_app.search.completing.kinds import kind_offers
from search_app.search.completing.offers import Offer, Typing
from search_app.search.completing.places import mistyped_place_offers, place_offers


def autocomplete(snapshot: Snapshot, query: AutocompleteQuery) -> Collection[Completion]:
    if not fold(query.q):
        return collection([])
    kinds = frozenset(query.kind or get_args(CompletionKind))
    origin = query.position or snapshot.generation.centre
    typing = Typing(query.q, kinds, origin, query.lang, query.limit)
    sources = (kind_offers, place_offers, mapped_offers)
    offers = [offer for source in sources for offer in source(snapshot, typing)]
    if not offers:  # A typo is supposed only if nothing starts as the text does.
        offers = mistyped_place_offers(snapshot, typing)
        offers += mapped_offers(snapshot, typing, allow_typo=True)
    best = _without_repeats(sorted(offers, key=lambda offer: -offer.score))[: query.limit]
    return collection(
        [feature(each.position and point(each.position._asdict()), each.facts) for each in best]
    )


def _without_repeats(offers: Iterable[Offer]) -> list[Offer]:
    """A house is listed once however many places it holds, and a stop once for all its poles."""
    kept: list[Offer] = []
    for offer in offers:
        if not (offer.same_within_m and any(_is_same(offer, other) for other in kept)):
            kept.append(offer)
    return kept


def _is_same(one: Offer, other: Offer) -> bool:
    return (
        one.facts["kind"] == other.facts["kind"]
        and one.position is not None
        and other.position is not None
        and apart_m(one.position, other.position) <= one.same_within_m
        and fold(one.facts["name"]) == fold(other.facts["name"])
    )
