"""Stops an update from a mistaken file before it wipes or overwrites what is live."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from indexer.following.marks import SAME_STREET_M, Mark, Names
from indexer.following.places import SAME_CITY_M, PlaceIndex
from indexer.following.prints import EDITED_BITS, Print
from indexer.hours.rules import is_readable
from indexer.kinds.groups import could_be_one_place
from indexer.records import PLACE_FIELDS, Place, Review
from indexer.sources.rows.names import addresses_differ

MANY_CLEARED = 20
MANY_OVERWRITTEN = 100
FEW = 5
FIELDS_OF_A_WIPED_PLACE = 3
# Many places may well get the same hours or price at once, but not one name or address.
OWN_TO_A_PLACE = ("name", "address", "description", "website", "categories")
WRITTEN_OUT = ("name", "address", "description")

# UTF-8 that was read as Windows text, and the mark that decoders leave for a lost letter.
_MISREAD = re.compile("[ÃÐÑÎ][\xa1-\xbfŸœ€–„]|â€|\ufffd")


@dataclass(frozen=True)
class Revision:
    """A stored place, and what a row makes of it."""

    old: Place
    new: Place

    @property
    def changed(self) -> list[str]:
        names = sorted(PLACE_FIELDS - {"id", "other_ids"})
        return [name for name in names if getattr(self.old, name) != getattr(self.new, name)]

    @property
    def cleared(self) -> list[str]:
        # A feature that turns from had to lacked is changed, and not cleared.
        spared = ("features", "lacks") if self.new.features or self.new.lacks else ()
        return [name for name in self.changed if name not in spared and self._loses(name)]

    def _loses(self, name: str) -> bool:
        old, new = getattr(self.old, name), getattr(self.new, name)
        if name == "opening_hours" and old and new:
            # Unreadable hours are still shown, but no filter can use them.
            return is_readable(old) and not is_readable(new)
        return _is_blank(new)


def harm_to_places(rows: Sequence[Revision], live_count: int, around: PlaceIndex) -> str | None:
    """What the update would do that is unlikely to be meant. `rows` include unchanged ones."""

    def is_mass(count: int) -> bool:
        is_most = 2 * count >= live_count or (count >= FEW and 2 * count >= len(rows))
        return count > MANY_OVERWRITTEN or (count > 1 and is_most)

    changed = [each for each in rows if each.old != each.new]
    renamed = moved = 0
    for row in changed:
        old, new = Mark.of(row.old), Mark.of(row.new)
        apart_m = old.apart_m(new)
        is_renamed = row.old.name != row.new.name and old.compare_names(new) == Names.UNLIKE
        if apart_m > SAME_CITY_M or (is_renamed and _is_another(row, apart_m, around)):
            where = f"{apart_m:,.0f} m away, " if apart_m >= 1 else ""
            return (
                f"turn '{row.old.id}' ({row.old.name}) into {row.new.name}, {where}"
                "which looks like another place"
            )
        for name in WRITTEN_OUT:
            if _is_garbled(getattr(row.old, name), getattr(row.new, name)):
                return f"garble the letters in the {name} of '{row.old.id}' ({row.old.name})"
        renamed, moved = renamed + is_renamed, moved + (apart_m > SAME_STREET_M)
    counts = {"rename": renamed, "move": moved}
    counts["close"] = sum(each.new.closed and not each.old.closed for each in changed)
    for verb, count in counts.items():
        # A file of nothing but closures is ordinary, unless it closes most of the data set.
        if is_mass(count) and (verb != "close" or 2 * count > live_count):
            return f"{verb} {count:,} places"
    if wiped := list(_wiped(rows)):
        return f"clear {' and '.join(wiped)}"
    for name in OWN_TO_A_PLACE:
        if (count := _overwritten(changed, name)) > 2 and is_mass(count):
            return f"give {count:,} places one and the same {name}, or each other's"
    return None


def harm_to_reviews(rows: Sequence[tuple[Review, Review]]) -> str | None:
    """`rows` are stored reviews, each with what the row that has its id makes of it."""
    rewritten = [
        (old, new)
        for old, new in rows
        if old.text not in ("", new.text) and Print.of(old).bits_apart(Print.of(new)) > EDITED_BITS
    ]
    for old, new in rewritten:
        if old.reviewer and old.reviewer != new.reviewer:
            return f"replace the review '{old.id}' with someone else's"
    if len(rewritten) > MANY_OVERWRITTEN or (1 < len(rewritten) > len(rows) / 2):
        return f"replace the text of {len(rewritten):,} reviews"
    return None


def _is_another(row: Revision, apart_m: float, around: PlaceIndex) -> bool:
    """Whether more has changed than a new sign over the same door explains."""
    if apart_m > SAME_STREET_M or addresses_differ(row.old.address, row.new.address):
        return True
    if not could_be_one_place(row.old.categories, row.new.categories):
        return True
    # After a renumbering, a row has the name and position of a neighbour.
    others = around.trace_of(row.new).neighbours
    return any(each.compare_names(Mark.of(row.new)) == Names.SAME for each in others)


def _is_garbled(old: str, new: str) -> bool:
    """Whether the text has been through a wrong encoding, or one that lacks its letters."""
    if old == new or old.isascii():
        return False
    if _MISREAD.search(new) and not _MISREAD.search(old):
        return True
    return len(old) == len(new) and all(
        was == now or (now == "?" and not was.isascii()) for was, now in zip(old, new, strict=True)
    )


def _wiped(rows: Sequence[Revision]) -> Iterator[str]:
    changed = [each for each in rows if each.old != each.new]
    for name, count in Counter(name for each in changed for name in each.cleared).most_common():
        had = sum(not _is_blank(getattr(each.old, name)) for each in rows)
        if count > MANY_CLEARED or (count > 1 and 2 * count >= had):
            yield f"the {name} of {count:,} places"
    emptied = [
        each.old.id
        for each in changed
        if len(each.cleared) >= FIELDS_OF_A_WIPED_PLACE and each.cleared == each.changed
    ]
    if emptied:
        yield f"{FIELDS_OF_A_WIPED_PLACE} or more fields of '{emptied[0]}'"


def _overwritten(rows: Sequence[Revision], name: str) -> int:
    """How many lose a value of their own to one filled down, or to that of another row."""
    pairs = [(getattr(each.old, name), getattr(each.new, name)) for each in rows]
    pairs = [(old, new) for old, new in pairs if old and new and old != new]
    olds, news = {old for old, _ in pairs}, {new for _, new in pairs}
    if len(news) == 1:
        return len(olds)
    return 0 if name == "categories" else len(olds & news)


def _is_blank(value: object) -> bool:
    return value is None or value in ("", ())
