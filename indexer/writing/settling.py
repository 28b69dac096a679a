"""What the journal learns from a build, and from generations that still hold its things."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from indexer.following.places import PlaceIndex
from indexer.following.reviews import ReviewIndex
from indexer.generations.journal import Entry, read_entries, write_entries
from indexer.generations.manifest import Manifest
from indexer.generations.overlay import Overlay
from indexer.generations.stored import StoredCatalog
from indexer.writing.session import Session


def settle(session: Session, overlay: Overlay, generation_id: str, applied_to_all: int) -> int:
    """After a build from files has gone live. Returns how many pins the files made needless."""
    with session.turn("change", "index"):
        journal = read_entries(session.client, session.name)
        revised, dropping = settled(journal, overlay, generation_id, applied_to_all)
        write_entries(session.client, session.name, revised, dropping=dropping)
    return sum(not each.undoes for each in dropping)


def settled(
    journal: Sequence[Entry], overlay: Overlay, generation_id: str, applied_to_all: int
) -> tuple[list[Entry], list[Entry]]:
    """The entries to write again and those to drop, of all that no command has changed meanwhile.

    Both generations hold every entry up to the position `applied_to_all`.
    """
    seen = {each.key: each for each in overlay.entries}
    still = {e.key for e in journal if seen.get(e.key) == e and e.position <= applied_to_all}
    revised = [
        replace(each, seen_in=generation_id) if each.instead_of else each
        for each in overlay.revised
        if each.key in still
    ]
    spent = [each for each in journal if each.undoes and each.position <= applied_to_all]
    agreed = [each for each in overlay.agreed if each.key in still]
    return [each for each in revised if each != seen[each.key]], spent + agreed


def trace_old_entries(session: Session, generations: Sequence[Manifest]) -> None:
    """Format 1 knew things by id alone. Trace those that one of these generations still has."""
    entries = [e for e in read_entries(session.client, session.name) if e.place_trace is None]
    traced: dict[str, Entry] = {}
    for manifest in generations:
        stored = StoredCatalog(session.client, session.name, manifest)
        for entry in _traced(stored, [traced.get(each.key, each) for each in entries]):
            traced[entry.key] = entry
    write_entries(session.client, session.name, traced.values())


def _traced(stored: StoredCatalog, entries: Sequence[Entry]) -> Iterator[Entry]:
    places = stored.find_places({id for each in entries for id in each.place_ids})
    reviews = stored.find_reviews([each.id for each in entries if each.kind == "review"])
    index = PlaceIndex(stored.around([place for _, place in places.values()]))
    owners = list({each.place_id for each in reviews.values()})
    said = dict(zip(owners, map(ReviewIndex, stored.reviews_of(owners)), strict=True))
    for entry in entries:
        place = next((places[id][1] for id in entry.place_ids if id in places), None)
        review = reviews.get(entry.id) if entry.kind == "review" else None
        widely = entry.action == "delete"
        if place is not None:
            trace = said[review.place_id].trace_of(review, widely=widely) if review else None
            yield entry.followed_to(index.trace_of(place), trace)
