"""Taking places and reviews down."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from indexer.editing.live import Editing, editing_live
from indexer.editing.scene import Edit
from indexer.editing.take_downs import plan_take_downs
from indexer.errors import InputError, NotFoundError
from indexer.following.places import PlaceIndex
from indexer.following.reviews import ReviewIndex
from indexer.generations.history import Step, read_steps
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import reviews_in
from indexer.generations.secret import current_review_ids
from indexer.generations.stored import StoredCatalog
from indexer.progress import Progress, silent
from indexer.records import Place, Review
from indexer.settings import Settings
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
        edit, history = Edit(), read_steps(editing.session.client, settings.name)
        present = _records(editing.stored, wanted)
        records = [*present.values(), *_under_former_ids(editing, wanted - present.keys())]
        plan_take_downs(editing.stored, editing.journal, history, records, edit)
        _take_down_absent(editing, history, wanted - present.keys(), edit)
        live = editing.commit(edit)
    outcomes = [(key[0], "deleted" if key in present else "absent") for key in wanted]
    return ChangeSummary(
        name=settings.name,
        generation=live.id,
        places=dict(Counter(outcome for kind, outcome in outcomes if kind == "place")),
        reviews=dict(Counter(outcome for kind, outcome in outcomes if kind == "review")),
        seconds=round(time.monotonic() - started, 2),
    )


def _records(stored: StoredCatalog, wanted: set[Key]) -> dict[Key, Place | Review]:
    places = stored.find_places([id for kind, id in wanted if kind == "place"])
    reviews = stored.find_reviews([id for kind, id in wanted if kind == "review"])
    found: dict[Key, Place | Review] = {("place", id): each for id, (_, each) in places.items()}
    return found | {("review", id): review for id, review in reviews.items()}


def _keys(entry: Entry) -> set[Key]:
    return {(entry.kind, id) for id in (entry.id, *entry.other_ids)}


def _under_former_ids(editing: Editing, absent: set[Key]) -> Iterator[Place | Review]:
    """What an update wrote under one of these ids, and the files have given another since."""
    for pin in (e for e in editing.journal if e.action == "update" and _keys(e) & absent):
        near = editing.stored.around(pin.place_trace.sightings if pin.place_trace else ())
        for place in pin.places_in(PlaceIndex(near))[:1]:
            if pin.kind == "place":
                yield place
            else:
                yield from reviews_in(pin, ReviewIndex(*editing.stored.reviews_of([place.id])))[:1]


def _take_down_absent(
    editing: Editing, history: Sequence[Step], absent: set[Key], edit: Edit
) -> None:
    """What is not live could still come back, from the journal or with a rollback."""
    client, name, handled = editing.session.client, editing.session.name, {*edit.dropping}
    for entry in (each for each in editing.journal if not each.undoes and _keys(each) & absent):
        if entry.action == "update" and entry not in handled:
            edit.entries.append(replace(entry, record=None, instead_of=None, fields=()))
            edit.dropping.append(entry)
            edit.forgetting += [each for each in history if _keys(each.reversal) & _keys(entry)]
    unknown = absent.difference(*(_keys(each) for each in editing.journal if not each.undoes))
    if unknown and (fallback := take_inventory(client, name).fallback):
        earlier = StoredCatalog(client, name, fallback)
        found = _records(earlier, unknown)
        plan_take_downs(earlier, editing.journal, history, list(found.values()), edit)
        unknown -= found.keys()
    if unknown:
        kind, id = min(unknown)
        raise NotFoundError(f"'{name}' has no {kind} with the id '{id}', so nothing was deleted.")
