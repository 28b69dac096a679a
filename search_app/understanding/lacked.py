"""Tells a name that the data set lacks, so that no lookalike is passed off as the answer."""

from indexer.kinds.chains import Chain, chain_opening
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.understanding.names import Names
from search_app.understanding.real_words import is_common_in_english


def lacked_chain(snapshot: Snapshot, text: str) -> Chain | None:
    """The chain that the text asks for, if it has no branch in the data set."""
    if not (opening := chain_opening(chunks := text.split())):
        return None
    chain, count = opening
    typed = " ".join(chunks[:count])
    if count < len(chunks) and is_common_in_english(typed):  # "Target practice" is no shop.
        return None
    first, *_ = snapshot.cached(Vocabulary).words(typed)
    if first.labelled and not (first.is_kind or is_common_in_english(first.typed)):
        return None
    bearers = snapshot.cached(Names).bearers
    # A Costa Coffee may be mapped as just Costa.
    is_shortened = count > 1 and any(each.is_called(chunks[0]) for each in bearers(chunks[0]))
    return None if is_shortened or bearers(typed) or bearers(chain.name) else chain
