"""Tells that a text asks for a chain, so that no lookalike is passed off as a branch of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from indexer.kinds.chains import Chain, chain_opening
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.understanding.names import Bearer, Names
from search_app.understanding.real_words import is_common_in_english


class AskedChain(NamedTuple):
    chain: Chain
    text: str  # as its branches are found
    branches: Sequence[Bearer]  # none if the data set lacks it


def chain_asked_for(snapshot: Snapshot, text: str) -> AskedChain | None:
    """None also where more words follow a chain that is there: they may name one branch."""
    if not (opening := chain_opening(chunks := text.split())):
        return None
    (chain, count), bearers = opening, snapshot.cached(Names).bearers
    typed, is_whole = " ".join(chunks[:count]), count == len(chunks)
    if not is_whole and is_common_in_english(typed):  # "Target practice" is no shop.
        return None
    # A Costa Coffee may be mapped as just Costa.
    if count > 1 and any(each.is_called(chunks[0]) for each in bearers(chunks[0])):
        return None
    if found := next(filter(bearers, (typed, chain.name)), None):
        sure = [each for each in bearers(found) if each.source.get("kind") == chain.kind]
        branches = [replace(each, is_exact=each in sure or not sure) for each in bearers(found)]
        return AskedChain(chain, found, branches) if is_whole else None
    # A description or an address may have it, if no name does.
    first, *_ = snapshot.cached(Vocabulary).words(typed)
    is_mentioned = first.labelled and not (first.is_kind or is_common_in_english(first.typed))
    return None if is_mentioned else AskedChain(chain, text, ())
