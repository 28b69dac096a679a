"""Updating and deleting in the live generation, and the journal that makes it last."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from indexer.building.catching_up import apply_changes
from indexer.building.inputs import Sources, check_rejects_path, listed, save_rejects
from indexer.building.session import Session, Turn, open_session
from indexer.building.stored import StoredCatalog
from indexer.building.summary import ChangeSummary
from indexer.engine import engine_errors
from indexer.errors import EngineError, InputError, NotFoundError
from indexer.generations.generation import live_manifest
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Changes, Entry, read_entries, write_entries
from indexer.generations.manifest import Manifest
from indexer.progress import Progress, silent
from indexer.records import Place
from indexer.settings import Settings
from indexer.sources import Catalog, read_catalog

IDS = {"id", "other_ids"}


@dataclass(frozen=True)
class _Editing:
    """The live generation, up to date with the journal and ours alone to change."""

    session: Session
    turn: Turn
    live: Manifest
    stored: StoredCatalog
    journal: Mapping[str, Entry]

    def commit(self, entries: Sequence[Entry], dropping: Sequence[Entry] = ()) -> Manifest:
        if not entries:
            return self.live
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entries = [replace(e, position=self.live.journal_position + 1, at=now) for e in entries]
        self.turn.lease.confirm()
        with self.session.progress("Applying the changes"):
            write_entries(self.session.client, self.session.name, entries, dropping=dropping)
            try:
                with engine_errors():
                    return apply_changes(self.session, self.turn, self.live, Changes(entries))
            except EngineError as error:
                raise EngineError(
                    f"{error} The change is in the journal, and the next update, delete or build "
                    "will finish it."
                ) from error


@contextmanager
def _editing(settings: Settings, progress: Progress, purpose: str) -> Iterator[_Editing]:
    with open_session(settings, progress) as session:
        client = session.client
        live_manifest(client, settings.name)  # a mistyped name must leave nothing behind
        with session.turn("change", purpose) as turn:
            live = live_manifest(client, settings.name)
            journal = read_entries(client, settings.name)
            unfinished = [each for each in journal if each.position > live.journal_position]
            live = apply_changes(session, turn, live, Changes(unfinished))
            stored = StoredCatalog(client, settings.name, live)
            yield _Editing(session, turn, live, stored, {each.key: each for each in journal})


def update_index(
    settings: Settings,
    *,
    places: Sources = (),
    reviews: Sources = (),
    columns: Mapping[str, str] | None = None,
    rejects: Path | None = None,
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
        _editing(settings, progress, "update") as editing,
        read_catalog(
            places=places,
            reviews=reviews,
            columns=columns,
            known_place_ids=editing.stored,
            known_places=editing.stored.outlines,
            near=[editing.live.centre],
            scratch=editing.turn.scratch,
            progress=progress,
        ) as catalog,
    ):
        rejects_file = save_rejects(catalog, settings, "update", rejects, dry_run=dry_run)
        place_entries, place_counts = _place_entries(editing, catalog)
        review_entries, review_counts = _review_entries(editing, catalog)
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


def _place_entries(editing: _Editing, catalog: Catalog) -> tuple[list[Entry], Counter[str]]:
    stored = editing.stored.find_places([place.id for place in catalog.places])
    entries, counts = [], Counter[str]()
    for place in catalog.places:
        changed = {name: getattr(place, name) for name in catalog.given_fields(place.id) - IDS}
        is_new = place.id not in stored
        if not is_new:
            _, old = stored[place.id]
            changed = {
                name: value for name, value in changed.items() if value != getattr(old, name)
            }
            place = replace(old, **changed)
        counts["added" if is_new else "changed" if changed else "unchanged"] += 1
        if changed:
            entry = replace(_deletion(place), record=place)
            pinned = {*changed, *editing.journal.get(entry.key, entry).fields}
            if pinned & {"lat", "lon"}:
                pinned |= {"lat", "lon"}
            entries.append(replace(entry, fields=tuple(sorted(pinned))))
    return entries, counts


def _review_entries(editing: _Editing, catalog: Catalog) -> tuple[list[Entry], Counter[str]]:
    place_ids = [place.id for place in catalog.places] + catalog.other_place_ids
    owners = {key: place.id for key, (_, place) in editing.stored.find_places(place_ids).items()}
    reviews = [
        replace(review, place_id=owners.get(review.place_id, review.place_id))
        for some in catalog.reviews_of(place_ids)
        for review in some
    ]
    stored = editing.stored.find_reviews([review.id for review in reviews])
    entries, counts = [], Counter[str]()
    for review in reviews:
        old = stored.get(review.id)
        if old is not None and old.place_id != review.place_id:
            raise InputError(
                f"Review '{review.id}' is of the place '{old.place_id}' in the index and of "
                f"'{review.place_id}' here, so give it a new id or delete the old one first."
            )
        counts["added" if old is None else "unchanged" if old == review else "changed"] += 1
        if old != review:
            entries.append(
                Entry(kind="review", id=review.id, place_id=review.place_id, record=review)
            )
    return entries, counts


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
    place_ids, review_ids = set(listed(places)), set(listed(reviews))
    if not place_ids and not review_ids:
        raise InputError("Give the id of a place or a review to delete.")
    with _editing(settings, progress, "delete") as editing:
        found = _find(editing.stored, place_ids, review_ids)
        live_keys = found.keys()
        # What only the generation before holds would come back with a rollback.
        if earlier := take_inventory(editing.session.client, settings.name).fallback:
            stored = StoredCatalog(editing.session.client, settings.name, earlier)
            found = _find(stored, place_ids, review_ids) | found
        counts = {"place": Counter[str](), "review": Counter[str]()}
        for kind, ids in (("place", place_ids), ("review", review_ids)):
            for key in sorted(f"{kind}:{each}" for each in ids):
                if key not in found and key not in editing.journal:
                    raise NotFoundError(
                        f"'{settings.name}' has no {kind} with the id '{key.partition(':')[2]}', "
                        "so nothing was deleted."
                    )
                if key not in found and editing.journal[key].record is not None:
                    found[key] = replace(editing.journal[key], record=None, fields=())
                counts[kind]["deleted" if key in live_keys else "absent"] += 1
        # Their text must not linger in the journal either.
        their_reviews = [
            each
            for key, each in editing.journal.items()
            if each.kind == "review"
            and each.record
            and each.place_id in place_ids
            and key not in found
        ]
        done = {key for key, each in editing.journal.items() if each.record is None} - live_keys
        live = editing.commit([found[key] for key in found.keys() - done], their_reviews)
    return ChangeSummary(
        name=settings.name,
        generation=live.id,
        places=dict(counts["place"]),
        reviews=dict(counts["review"]),
        seconds=round(time.monotonic() - started, 2),
    )


def _find(stored: StoredCatalog, place_ids: set[str], review_ids: set[str]) -> dict[str, Entry]:
    """An entry that deletes each of these that is stored."""
    places, reviews = stored.find_places(place_ids), stored.find_reviews(review_ids)
    return {f"place:{key}": _deletion(place) for key, (_, place) in places.items()} | {
        f"review:{key}": Entry(kind="review", id=key, place_id=review.place_id)
        for key, review in reviews.items()
    }


def _deletion(place: Place) -> Entry:
    return Entry(kind="place", id=place.id, place_id=place.id, other_ids=place.other_ids)


def list_journal(settings: Settings, *, progress: Progress = silent) -> list[Entry]:
    """The updates and deletes that builds and rollbacks apply again, oldest first."""
    with open_session(settings, progress) as session:
        if not take_inventory(session.client, settings.name).has_control:
            live_manifest(session.client, settings.name)
        return read_entries(session.client, settings.name)


def clear_journal(
    settings: Settings, *, ids: Sequence[str] | None = None, progress: Progress = silent
) -> int:
    """Forget the entries for these places or reviews, or all. Returns how many there were.

    The live generation stays as it is. The next build follows its files for what was forgotten.
    """
    with open_session(settings, progress) as session:
        if not take_inventory(session.client, settings.name).has_control:
            live_manifest(session.client, settings.name)
        with session.turn("change", "journal clear"):
            entries = read_entries(session.client, settings.name)
            if ids is not None:
                wanted = set(listed(ids))
                entries = [each for each in entries if each.id in wanted]
                if unknown := sorted(wanted - {each.id for each in entries}):
                    raise NotFoundError(f"The journal has no entry for the id '{unknown[0]}'.")
            write_entries(session.client, settings.name, (), dropping=entries)
    return len(entries)
