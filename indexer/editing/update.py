"""Adding and changing places and reviews in the live generation."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import chain

from indexer.editing.live import Editing, editing_live
from indexer.errors import InputError
from indexer.generations.journal import Entry
from indexer.generations.secret import pseudonyms_of
from indexer.progress import Progress, silent
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources import Catalog, read_catalog
from indexer.sources.intake.collector import suffixed_id
from indexer.sources.merging.counterparts import counterparts
from indexer.sources.merging.duplicates import SAME_ADDRESS_WITHIN_M
from indexer.sources.merging.review_ids import id_at, key_of, twins
from indexer.values import unpadded
from indexer.writing.inputs import (
    FilePath,
    Sources,
    check_rejects_path,
    listed,
    save_rejects,
)
from indexer.writing.summary import ChangeSummary

IDS = {"id", "other_ids"}
# What a merged place has from its leading source, or from all of them together.
IDENTITY = {"name", "other_names", "lat", "lon", "address", "categories"}


def update_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    rejects: FilePath | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> ChangeSummary:
    """Add or change places and reviews in the live generation. Safe to repeat.

    A place keeps the fields that the input has no column for. What changes is journalled, and so
    outlasts builds and rollbacks.
    """
    started = time.monotonic()
    places, reviews = listed(places), listed(reviews)
    if not places and not reviews:
        raise InputError("Give places, reviews or both to update.")
    check_rejects_path(rejects, places + reviews)
    with (
        editing_live(settings, progress, "update", dry_run=dry_run) as editing,
        read_catalog(
            places=places,
            reviews=reviews,
            columns=columns,
            encoding=encoding,
            known_place_ids=editing.stored,
            known_places=editing.stored.outlines,
            completing=True,
            near=[editing.live.centre],
            pseudonyms=pseudonyms_of(editing.session.client, settings.name, editing.live),
            scratch=editing.turn.scratch,
            progress=progress,
        ) as catalog,
    ):
        rejects_file = save_rejects(catalog, settings, "update", rejects, dry_run=dry_run)
        stored = _stored_places(editing, catalog)
        place_entries, place_counts = _place_entries(editing, catalog, stored)
        review_entries, review_counts = _review_entries(editing, catalog, stored)
        live = editing.live if dry_run else editing.commit(place_entries + review_entries)
        return ChangeSummary(
            name=settings.name,
            generation=live.id,
            dry_run=dry_run,
            places=dict(place_counts),
            reviews=dict(review_counts),
            uncovered_places=live.uncovered_count - editing.live.uncovered_count,
            input=catalog.report,
            rejects_file=rejects_file,
            seconds=round(time.monotonic() - started, 2),
        )


def _stored_places(editing: Editing, catalog: Catalog) -> dict[str, Place]:
    """The stored place that each id of the input means, where there is one."""
    given = {place.id: place for place in catalog.places}
    # A build gives a suffix to an id that an earlier file has used for another place.
    meanings = {id: (suffixed_id(place), id, *place.other_ids) for id, place in given.items()}
    meanings |= {id: (id,) for id in catalog.other_place_ids}
    found = editing.stored.find_places({each for ids in meanings.values() for each in ids})
    stored = {
        id: found[each][1] for id, ids in meanings.items() for each in ids[::-1] if each in found
    }
    if new := [place for id, place in given.items() if id not in stored]:
        taken = {place.id for place in stored.values()}
        near = editing.stored.places_near(new, SAME_ADDRESS_WITHIN_M)
        stored |= counterparts(new, [place for place in near if place.id not in taken])
    return stored


def _place_entries(
    editing: Editing, catalog: Catalog, stored: Mapping[str, Place]
) -> tuple[list[Entry], Counter[str]]:
    """An entry for each place that the input changes, which pins the fields changed so far.

    A field changes if the input has a column for it and another value. A provider's record that
    was merged into a place does not change what identifies that place. The input's ids are kept
    as further ids of the place.
    """
    entries, counts = dict[str, Entry](), Counter[str]()
    latest = {place.id: place for place in stored.values()}
    for place in catalog.places:
        changed = {name: getattr(place, name) for name in catalog.given_fields(place.id) - IDS}
        is_new, gained = place.id not in stored, set[str]()
        if not is_new:
            old = latest[stored[place.id].id]
            kept = IDENTITY if place.id != old.id and catalog.is_providers(place.id) else ()
            changed = {
                name: value
                for name, value in changed.items()
                if value != getattr(old, name) and name not in kept
            }
            if old.id != suffixed_id(place) and unpadded(old.id) != unpadded(place.id):
                gained = {place.id, *place.other_ids} - {old.id, *old.other_ids}
            other_ids = tuple(sorted({*old.other_ids, *gained})) if gained else old.other_ids
            place = latest[old.id] = replace(old, **changed, other_ids=other_ids)
        counts["added" if is_new else "changed" if changed or gained else "unchanged"] += 1
        if changed or gained:
            entry = Entry.writing(place)
            earlier = entries.get(entry.key) or editing.journal.get(entry.key, entry)
            pinned = {*changed, *earlier.fields}
            if pinned & {"lat", "lon"}:
                pinned |= {"lat", "lon"}
            entries[entry.key] = replace(entry, fields=tuple(sorted(pinned)))
    return list(entries.values()), counts


def _review_entries(
    editing: Editing, catalog: Catalog, places: Mapping[str, Place]
) -> tuple[list[Entry], Counter[str]]:
    place_ids = [place.id for place in catalog.places] + catalog.other_place_ids
    given: dict[str, dict[str, Review]] = defaultdict(dict)
    for review in chain.from_iterable(catalog.reviews_of(place_ids)):
        owner = places[review.place_id].id if review.place_id in places else review.place_id
        given[owner][key_of(review.id)] = replace(
            review, id=id_at(review.id, owner), place_id=owner
        )
    by_id = editing.stored.find_reviews([r.id for some in given.values() for r in some.values()])
    entries, counts = [], Counter[str]()
    for reviews, stored in zip(given.values(), editing.stored.reviews_of([*given]), strict=True):
        by_key = {key_of(each.id): each for each in stored}
        known = twins(list(reviews.values()), stored)
        for key, review in reviews.items():
            old = by_key.get(key) or by_id.get(review.id)
            if old is None and review.id in known:
                old = review
            elif old is not None:
                review = _revised(old, review)
            counts["added" if old is None else "unchanged" if old == review else "changed"] += 1
            if old != review:
                entries.append(Entry.writing(review))
    return entries, counts


def _revised(old: Review, new: Review) -> Review:
    if old.place_id != new.place_id:
        raise InputError(
            f"Review '{new.id}' is of the place '{old.place_id}' in the index and of "
            f"'{new.place_id}' here, so give it a new id or delete the old one first."
        )
    given = {name: value for name, value in asdict(new).items() if value and name != "id"}
    return replace(old, **given)
