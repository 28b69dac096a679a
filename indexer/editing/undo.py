"""Taking the latest update back."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from indexer.editing.live import editing_live
from indexer.editing.scene import Edit, Scene
from indexer.errors import RefusedError
from indexer.following.prints import Print
from indexer.following.reviews import ReviewIndex
from indexer.generations.history import Step, forget_update, read_steps, read_updates
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import reviews_in
from indexer.generations.stored import StoredCatalog
from indexer.place_values import value_at, with_values
from indexer.progress import Progress, silent
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.writing.summary import ChangeSummary


def undo_update(settings: Settings, *, progress: Progress = silent) -> ChangeSummary:
    """Take back the latest update that is not yet undone, whatever was built or rolled back since.

    What was taken down since stays down, and what a build's files have too stays in.
    Raises RefusedError if there is no update left to undo.
    """
    started = time.monotonic()
    with editing_live(settings, progress, "undo") as editing:
        client, name = editing.session.client, settings.name
        updates = [
            each
            for each in read_updates(client, name)
            if each.position <= editing.live.journal_position
        ]
        if not updates:
            raise RefusedError(f"'{name}' has no update left to undo.")
        steps = read_steps(client, name, updates[-1].position)
        edit, counts = plan_undo(editing.stored, editing.journal, steps, editing.live.id)
        live = editing.commit(edit)
        forget_update(client, name, updates[-1].position)
    return ChangeSummary(
        name=name,
        generation=live.id,
        places=dict(counts["place"]),
        reviews=dict(counts["review"]),
        undone=updates[-1],
        seconds=round(time.monotonic() - started, 2),
    )


def plan_undo(
    stored: StoredCatalog, journal: Sequence[Entry], steps: Sequence[Step], generation: str
) -> tuple[Edit, dict[str, Counter[str]]]:
    """Also counts the places and the reviews that are restored, removed and kept."""
    edit, counts = Edit(), defaultdict[str, Counter[str]](Counter)
    traces = (each.reversal.place_trace for each in steps)
    scene = Scene(stored, journal, [mark for each in traces if each for mark in each.sightings])
    by_place: dict[Place, list[Step]] = defaultdict(list)

    waiting = {(e.id, e.place_id): e for e in journal if (e.kind, e.action) == ("review", "update")}

    def note(step: Step, reversal: Entry | None) -> None:
        outcome = "kept" if reversal is None else "restored" if reversal.record else "removed"
        counts[step.reversal.kind][outcome] += 1
        edit.entries += [reversal] if reversal else []

    for step in steps:
        found = step.reversal.places_in(scene.index)
        if not found:
            # The other generation may still have it, and a review's pin waits for its place.
            pin = waiting.get((step.reversal.id, step.reversal.place_id))
            is_review = step.reversal.kind == "review"
            note(step, _release(step, pin, edit) if pin and is_review else step.reversal)
        elif step.reversal.kind == "place":
            note(step, _undo_place(step, found[0], scene.pin_of(found[0]), generation, edit))
        else:
            by_place[found[0]].append(step)
    for place, live in zip(by_place, stored.reviews_of([p.id for p in by_place]), strict=True):
        index = ReviewIndex(live)
        pins = scene.review_pins(place, index)
        for step in by_place[place]:
            review = next(iter(reviews_in(step.reversal, index)), None)
            if review is None:
                note(step, step.reversal)
            else:
                note(step, _undo_review(step, review, pins.get(review.id), edit))
    return edit, counts


def _undo_place(
    step: Step, live: Place, pin: Entry | None, generation: str, edit: Edit
) -> Entry | None:
    reversal = step.reversal
    if pin is None:
        # The files have caught up, so a place that the update added is now theirs.
        return reversal if reversal.record else None
    edit.dropping.append(pin)
    reversal = reversal.followed_to(pin.place_trace)
    if reversal.record is None:
        in_files = replace(reversal, record=pin.instead_of, instead_of=live, fields=pin.fields)
        return reversal if pin.instead_of is None else in_files
    before = reversal.record
    assert isinstance(before, Place)
    released = {*reversal.fields} - {*step.was_pinned}
    if isinstance(pin.instead_of, Place) and pin.seen_in == generation:
        # This generation was built after the update, and its files have the say.
        newer = {name: value_at(pin.instead_of, name) for name in released & {*pin.fields}}
        before = with_values(before, newer)
        reversal = replace(reversal, record=before)
    if fields := tuple(name for name in pin.fields if name not in released):
        restored = with_values(live, {n: value_at(before, n) for n in reversal.fields})
        edit.entries.append(
            replace(pin, record=restored, fields=fields, other_ids=restored.other_ids)
        )
    return reversal


def _undo_review(step: Step, live: Review, pin: Entry | None, edit: Edit) -> Entry | None:
    reversal = step.reversal
    if pin is None:
        assert reversal.review_trace is not None
        is_as_updated = Print.of(live).text == reversal.review_trace.versions[-1].text
        return reversal if reversal.record and is_as_updated else None
    return _release(step, pin, edit)


def _release(step: Step, pin: Entry, edit: Edit) -> Entry:
    """Give a review's pin back to the update before, if there was one."""
    reversal = step.reversal
    edit.dropping.append(pin)
    if step.was_pinned:
        edit.entries.append(replace(pin, record=reversal.record))
        return reversal
    return replace(reversal, record=pin.instead_of or reversal.record)
