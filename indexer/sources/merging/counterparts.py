"""Finding, among places that are already known, those that come again under another id."""

import re
from collections.abc import Sequence

from indexer.records import Place
from indexer.sources.merging.duplicates import IdKind, Listing, clusters
from indexer.sources.report import FileReport
from indexer.sources.rows.names import name_key
from indexer.values import unpadded

_MAPS_ID = re.compile(r"osm-[nwr]\d+")
_DERIVED_ID = re.compile(r"p-[0-9a-f]{16}(-[0-9a-f]{4})?")


def counterparts(new: Sequence[Place], known: Sequence[Place]) -> dict[str, Place]:
    """The known place that each of `new` is, by the rules that merge a build's sources.

    All but the map's places count as rows of one file, so two ids of the operator's own stay two,
    unless a spreadsheet has only taken the zeros off one.
    """
    by_number = {(unpadded(place.id), name_key(place.name)): place for place in known}
    found = {
        place.id: same
        for place in new
        if (same := by_number.get((unpadded(place.id), name_key(place.name))))
    }
    report = FileReport("")
    entries = [_entry(place, report) for place in (*new, *known)]
    for group in clusters(entries, (), ()):
        ours = [new[each] for each in group if each < len(new)]
        theirs = [entries[each].place for each in group if each >= len(new)]
        if ours and theirs:
            found.setdefault(ours[0].id, theirs[0])
    return found


def _entry(place: Place, report: FileReport) -> Listing:
    if _MAPS_ID.fullmatch(place.id):
        return Listing(place, IdKind.OPENSTREETMAP, "osm", report, 0)
    if _DERIVED_ID.fullmatch(place.id):
        return Listing(place, IdKind.DERIVED, 0, report, 0, is_loose=True)
    return Listing(place, IdKind.OWN, 0, report, 0)
