"""KRIMP (Vreeken, van Leeuwen and Siebes): mine candidates, then keep those that compress."""

from indexer.sentiment.krimp.bitmaps import Bitmaps
from indexer.sentiment.krimp.code_table import CodeTable
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.krimp.mining import MAX_CANDIDATES, mine_candidates
from indexer.sentiment.krimp.selection import Selection


def krimp(
    database: Itemsets,
    item_count: int,
    *,
    min_support: int = 1,
    closed: bool = True,
    max_candidates: int = MAX_CANDIDATES,
) -> CodeTable:
    """Offer every frequent (or closed frequent) itemset, in standard candidate order."""
    bitmaps = Bitmaps.of(database, item_count)
    selection = Selection(bitmaps)
    selection.offer(
        *mine_candidates(bitmaps, min_support=min_support, closed=closed, limit=max_candidates)
    )
    return selection.finished(item_count)
