"""Applying journal entries to a generation, which may be answering searches meanwhile.

Every step can be repeated, and the manifest records the journal's position last. So when a writer
is killed on the way, the next one simply does it all again.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.addresses.gazetteer import Gazetteer
from indexer.arrays import save_arrays
from indexer.crawling.facts import filled_from_pages
from indexer.errors import EngineError
from indexer.generations.bulk import bulk_writer
from indexer.generations.cloning import unblocked
from indexer.generations.generation import Generation, open_generation
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Entry, read_entries
from indexer.generations.lifecycle import make_live, write_manifest
from indexer.generations.manifest import Manifest
from indexer.generations.overlay import overlay_on
from indexer.generations.stored import StoredCatalog
from indexer.generations.verification import count_documents
from indexer.geometry import bounds_of
from indexer.meaning.part import WORDS_PART
from indexer.meaning.review_words import ReviewWords, texts_of
from indexer.records import Place, Review
from indexer.writing.changed_words import words_after
from indexer.writing.descriptions import Described, Describer
from indexer.writing.lost_words import model_after
from indexer.writing.models import MODELS_PART, revisable_parts, save_revised_model, stored_models
from indexer.writing.revising import expunge, replace_bundles
from indexer.writing.session import Session, Turn
from indexer.writing.slots import in_slot_order, positions_of

# Servers must hold a moved place's new slot before its document leaves the old one.
SERVERS_NOTICE_S = 2.5


def publish_in_turn(
    session: Session, turn: Turn, generation_id: str, *, in_place: bool = False
) -> tuple[Manifest, int]:
    """Bring a generation up to date with the journal and make it live. Needs the `change` lock.

    Returns its manifest and the number of entries applied. `in_place` is as for `make_live`.
    """
    inventory = take_inventory(session.client, session.name)
    manifest = inventory.whole[generation_id]
    entries = read_entries(session.client, session.name, after=manifest.journal_position)
    manifest = apply_changes(session, turn, manifest, entries, is_live=False)
    # Positions must go on rising even where the entries that had them were cleared.
    position = max(each.journal_position for each in (manifest, *inventory.whole.values()))
    erased = inventory.live.erased_position if inventory.live else 0
    manifest = replace(manifest, journal_position=position, erased_position=erased)
    live = make_live(session.client, session.name, manifest, turn.lease, in_place=in_place)
    return live, len(entries)


def apply_changes(
    session: Session,
    turn: Turn,
    manifest: Manifest,
    entries: Sequence[Entry],
    *,
    is_live: bool = True,
    stored: StoredCatalog | None = None,
) -> Manifest:
    """`stored` is the caller's view of the generation, whose places need not be read again."""
    if not entries:
        return manifest
    client = session.client
    manifest = unblocked(client, session.name, manifest)
    generation = open_generation(client, session.settings, manifest)
    both = [generation.places_index, generation.reviews_index]
    client.indices.refresh(index=both)
    stored = stored or StoredCatalog(client, session.name, manifest)
    overlay = overlay_on(stored, entries, manifest.journal_position)
    touched = overlay.touched
    before = {
        p.id: (slot, p) for slot, p in stored.find_places(touched).values() if p.id in touched
    }
    after = [place for place in overlay.places if place.id in touched]
    old_reviews = dict(zip(sorted(touched), stored.reviews_of(sorted(touched)), strict=True))

    slots = {
        place.id: before[place.id][0]
        for place in after
        if place.id in before and _stands(place) == _stands(before[place.id][1])
    }
    arrivals = in_slot_order(place for place in after if place.id not in slots)
    vacated = sorted(slot for key, (slot, _) in before.items() if key not in slots)
    first_free = len(generation.positions())
    slots |= {place.id: slot for slot, place in enumerate(arrivals, first_free)}
    folder = generation.folder(ADDRESSES)
    addresses = Gazetteer.load(folder) if folder else None
    describer = Describer(stored_models(generation), generation.language, addresses)
    described = list(
        describer.describe(
            (slots[place.id], place, overlay.on_reviews(place, old_reviews[place.id]))
            for place in sorted(after, key=lambda place: slots[place.id])
        )
    )

    manifest = replace(
        manifest, time_zones=tuple(sorted({*manifest.time_zones, *describer.time_zones}))
    )
    shown = [filled_from_pages(each).place for _, each in before.values()]
    old_texts = [text for each in shown for text in texts_of(each, old_reviews[each.id])]
    texts = [texts_of(each.place, each.reviews) for each in described]
    words = words_after(client, generation, touched, old_texts, texts)
    manifest = _publish_files(
        session, turn, generation, manifest, arrivals, described, vacated, old_reviews, words
    )
    if is_live and any(place.id in before for place in arrivals):
        time.sleep(SERVERS_NOTICE_S)
    turn.lease.confirm()
    # Reviews repeat some of their place, whose document an earlier attempt may have replaced.
    deleted, rewrite = before.keys() - slots.keys(), any(e.kind == "place" for e in entries)
    _write_documents(session, generation, described, deleted, old_reviews, every_review=rewrite)
    client.indices.refresh(index=both)
    expunge(client, generation.places_index)
    place_count, review_count = (count_documents(client, index) for index in both)
    if place_count is None or review_count is None:
        raise EngineError(f"A shard of '{session.name}' cannot be read: run `worthwalk doctor`.")
    manifest = replace(
        manifest,
        revision=manifest.revision + 1,
        journal_position=max(entry.position for entry in entries),
        place_count=place_count,
        review_count=review_count,
    )
    turn.lease.confirm()
    write_manifest(client, session.name, manifest)
    return manifest


def _stands(place: Place) -> tuple[object, ...]:
    return place.lat, place.lon, place.entrances


def _publish_files(
    session: Session,
    turn: Turn,
    generation: Generation,
    manifest: Manifest,
    arrivals: Sequence[Place],
    described: Sequence[Described],
    vacated: Sequence[int],
    old_reviews: Mapping[str, Sequence[Review]],
    words: ReviewWords | None,
) -> Manifest:
    """Replace the arrays and models that the change touches. No document names a new slot yet."""
    folders: list[Path] = []

    def new_folder(part: str) -> Path:
        folders.append(turn.scratch / generation.id / str(generation.revision) / part)
        folders[-1].mkdir(parents=True)
        return folders[-1]

    if arrivals or vacated:
        positions = np.concatenate([generation.positions(), positions_of(arrivals)])
        gone = np.union1d(generation.vacated_slots(), np.array(vacated, np.int64))
        save_arrays(new_folder("slots"), positions=positions, vacated=gone)
    if arrivals:
        streets, anchors = generation.streets(), generation.anchors()
        if streets is not None and anchors is not None:
            from indexer.streets.anchors import snap_places

            more = snap_places(streets, arrivals)
            anchors.appended(more).save(new_folder("anchors"))
            manifest = replace(manifest, uncovered_count=manifest.uncovered_count + more.uncovered)
        else:
            manifest = replace(manifest, bounds=bounds_of(positions))
    for part in revisable_parts(generation, turn.scratch, vacated):
        for each in described:
            part.add(each.slot, each.place, each.reviews, each.labels, each.findings)
        part.write(new_folder(part.name))
    before = [review for reviews in old_reviews.values() for review in reviews]
    after = [review for each in described for review in each.reviews]
    if model := model_after(session.client, generation, before, after):
        save_revised_model(generation, model, new_folder(MODELS_PART))
    if words is not None:
        words.save(new_folder(WORDS_PART))
    return replace_bundles(session, turn, generation, manifest, folders) if folders else manifest


def _write_documents(
    session: Session,
    generation: Generation,
    described: Sequence[Described],
    deleted_places: set[str],
    old_reviews: Mapping[str, Sequence[Review]],
    *,
    every_review: bool,
) -> None:
    unwritten = {review.id: review for reviews in old_reviews.values() for review in reviews}
    with bulk_writer(session.client) as writer:
        # These go before their place, without which a second attempt could not find them.
        for review in (each for id in deleted_places for each in old_reviews[id]):
            writer.delete(generation.reviews_index, unwritten.pop(review.id).id)
        writer.flush()
        for place_id in deleted_places:
            writer.delete(generation.places_index, place_id)
        for each in described:
            writer.index(generation.places_index, each.place.id, each.document)
        # Reviews last: they are how a second attempt finds the places that it must rewrite.
        writer.flush()
        for each in described:
            for review, document in each.review_documents():
                if unwritten.pop(review.id, None) != review or every_review:
                    writer.index(generation.reviews_index, review.id, document)
        for review_id in unwritten:
            writer.delete(generation.reviews_index, review_id)
