"""Taking places and reviews down."""

import time
from collections import Counter
from collections.abc import Sequence

from indexer.editing.live import Editing, editing_live
from indexer.errors import InputError, NotFoundError
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Entry
from indexer.generations.secret import current_review_ids
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.records import Review
from indexer.settings import Settings
from indexer.sources.merging.review_ids import twins
from indexer.writing.inputs import listed
from indexer.writing.summary import ChangeSummary

Key = tuple[str, str]  # place or review, and an id


def delete_from_index(
    settings: Settings,
    *,
    places: Sequence[str] = (),
    reviews: Sequence[str] = (),
    progress: Progress = silent,
) -> ChangeSummary:
    """Take down places, with their reviews, and single reviews, by id. Safe to repeat.

    Raises NotFoundError, and deletes nothing, if an id is neither stored nor deleted already.
    """
    started = time.monotonic()
    if not listed(places) and not listed(reviews):
        raise InputError("Give the id of a place or a review to delete.")
    with editing_live(settings, progress, "delete") as editing:
        reviews = current_review_ids(editing.session.client, settings.name, listed(reviews))
        wanted = {("place", id) for id in listed(places)} | {("review", id) for id in reviews}
        present = _deletions(editing.stored, wanted)
        entries = [*present.values(), *_deletions_of_absent(editing, wanted - present.keys())]
        deleted = {each for entry in entries if entry.kind == "place" for each in entry.place_ids}
        keys = {entry.key for entry in entries}
        # The text of their reviews must not linger in the journal either.
        lingering = [
            each
            for each in editing.journal.values()
            if each.record is not None and each.place_id in deleted and each.key not in keys
        ]
        live = editing.commit(entries, lingering + _journalled_twins(editing, listed(reviews)))
    outcomes = [(key[0], "deleted" if key in present else "absent") for key in wanted]
    return ChangeSummary(
        name=settings.name,
        generation=live.id,
        places=dict(Counter(outcome for kind, outcome in outcomes if kind == "place")),
        reviews=dict(Counter(outcome for kind, outcome in outcomes if kind == "review")),
        seconds=round(time.monotonic() - started, 2),
    )


def _journalled_twins(editing: Editing, review_ids: Sequence[str]) -> list[Entry]:
    """Updates that gave these reviews before the files did, and that would bring them back."""
    going = editing.stored.find_reviews(review_ids).values()
    places = editing.stored.find_places({each.place_id for each in going})
    found = []
    for _, place in places.values():
        written = [
            each.record
            for each in editing.journal.values()
            if isinstance(each.record, Review) and each.place_id in (place.id, *place.other_ids)
        ]
        ids = twins(written, [each for each in going if each.place_id == place.id])
        found += [editing.journal[f"review:{id}"] for id in ids - {*review_ids}]
    return found


def _deletions(stored: StoredCatalog, wanted: set[Key]) -> dict[Key, Entry]:
    """An entry that deletes each of these that is stored."""
    places = stored.find_places([id for kind, id in wanted if kind == "place"])
    reviews = stored.find_reviews([id for kind, id in wanted if kind == "review"])
    return {("place", id): Entry.deleting(place) for id, (_, place) in places.items()} | {
        ("review", id): Entry.deleting(review) for id, review in reviews.items()
    }


def _deletions_of_absent(editing: Editing, absent: set[Key]) -> list[Entry]:
    """What is not live could still come back, from the journal or with a rollback."""
    client, name = editing.session.client, editing.session.name
    journalled: dict[Key, Entry] = {
        (entry.kind, id): entry
        for entry in editing.journal.values()
        for id in (entry.id, *entry.other_ids)
    }
    unknown, found = absent - journalled.keys(), {}
    if unknown and (earlier := take_inventory(client, name).fallback):
        found = _deletions(StoredCatalog(client, name, earlier), unknown)
    if unknown := unknown - found.keys():
        kind, id = min(unknown)
        raise NotFoundError(f"'{name}' has no {kind} with the id '{id}', so nothing was deleted.")
    written = (journalled[key].record for key in absent & journalled.keys())
    return [*found.values(), *(Entry.deleting(each) for each in written if each is not None)]
