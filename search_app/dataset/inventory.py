"""What kinds of place a data set holds."""

from bisect import bisect_left

from indexer.kinds.osm_tags import MAP_FEATURE
from indexer.text.folding import fold
from search_app.dataset.clauses import STILL_TRADING, all_of, term
from search_app.dataset.kinds import NOT_MINOR
from search_app.dataset.snapshot import Snapshot

FILTERED_FIELDS = {
    "rating": "rating",
    "price": "price",
    "opening_hours": "open_minutes",
    "sentiment": "sentiment",
    "wheelchair": "wheelchair",
}


class Holdings:
    def __init__(self, snapshot: Snapshot) -> None:
        every = snapshot.distinct_values("categories", STILL_TRADING)
        every.pop(MAP_FEATURE, None)  # It marks what is minor, and is nothing to offer.
        browsed = snapshot.distinct_values("categories", all_of([STILL_TRADING, NOT_MINOR]))
        # The commonest first, but benches and bus stops after all that people browse.
        self.category_counts = {name: every[name] for name in (*browsed, *every) if name in every}
        # The commonest comes last, and so wins where two fold alike.
        self.category_by_folded_name = {fold(name): name for name in reversed(self.category_counts)}
        filled = [{"exists": {"field": field}} for field in FILTERED_FIELDS.values()]
        samples, *counts = snapshot.counts([term("sample", True), *filled])
        self.has_samples = samples > 0
        self.field_counts = dict(zip(FILTERED_FIELDS, counts, strict=True))
        self._endings = sorted(
            (" ".join(words[start:]), name)
            for name in self.category_counts
            for words in [fold(name).split()]
            for start in range(len(words))
        )

    def categories_starting(self, folded: str) -> list[str]:
        """Categories with a word that starts so, the commonest first."""
        first, last = (
            bisect_left(self._endings, (each,)) for each in (folded, folded + "\U0010ffff")
        )
        names = {name for _, name in self._endings[first:last]}
        return sorted(names, key=lambda name: (-self.category_counts[name], name))
