"""What the places in an update's files mean for the stored ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from indexer.editing.guard import Revision
from indexer.editing.scene import Edit, Scene
from indexer.following.marks import Mark, doubt_m
from indexer.following.places import SAME_CITY_M, PlaceIndex
from indexer.generations.history import Step
from indexer.generations.journal import Entry
from indexer.generations.stored import StoredCatalog
from indexer.kinds.groups import category_filter
from indexer.kinds.of_places import label_of_categories
from indexer.place_values import by_member, value_at, with_values
from indexer.records import Place
from indexer.sources import Catalog
from indexer.sources.intake.collector import suffixed_id
from indexer.sources.merging.counterparts import counterparts
from indexer.sources.merging.duplicates import SAME_ADDRESS_WITHIN_M
from indexer.sources.rows.closures import Closure
from indexer.values import unpadded

IDS = {"id", "other_ids"}
# What a merged place has from its leading source, or from all of them together.
IDENTITY = {"name", "unnamed", "other_names", "lat", "lon", "address", "categories"}
IDENTITY |= {"postcode", "district", "city"}


@dataclass
class PlaceRows:
    owners: dict[str, Place] = field(default_factory=dict)  # by the input's id, before the update
    left_out: dict[str, str] = field(default_factory=dict)  # why: "held back" or "filtered out"
    added: list[tuple[Place, frozenset[str]]] = field(default_factory=list)  # and its given fields
    revisions: dict[str, Revision] = field(default_factory=dict)  # by the stored id
    counts: Counter[str] = field(default_factory=Counter)


def match_places(
    stored: StoredCatalog, journal: Sequence[Entry], catalog: Catalog, categories: Sequence[str]
) -> PlaceRows:
    rows, is_wanted = PlaceRows(_stored_places(stored, catalog)), category_filter(categories)
    held_back = _taken_down(journal, catalog.places, rows.owners)
    for place in catalog.places:
        old, given = rows.owners.get(place.id), catalog.given_fields(place.id) - IDS
        if place.id in held_back or (old is None and not is_wanted(place.categories)):
            outcome = "held back" if place.id in held_back else "filtered out"
            rows.left_out[place.id] = outcome
            rows.owners.pop(place.id, None)
        elif old is None:
            outcome, rows.owners[place.id] = "added", place
            rows.added.append((place, by_member(given, place)))
        else:
            # Two rows may be of one place, and the second then builds on the first.
            latest = rows.revisions[old.id].new if old.id in rows.revisions else old
            is_led_by_another = place.id != old.id and catalog.is_providers(place.id)
            given -= _gaps_that_others_fill(old, place, given)
            new = _revised(latest, place, given - IDENTITY if is_led_by_another else given)
            rows.revisions[old.id] = Revision(old, new)
            outcome = "unchanged" if new == latest else "changed"
        rows.counts[outcome] += 1
    return rows


def pin_places(rows: PlaceRows, scene: Scene, journal: Sequence[Entry], edit: Edit) -> None:
    """A pin holds every field that updates have changed so far; a step holds what they were."""
    for place, given in rows.added:
        pin = Entry.writing(place)
        pin = replace(pin, fields=_whole(given), place_trace=scene.index.trace_of(place))
        edit.entries.append(pin)
        edit.steps.append(Step(replace(pin, record=None)))
    for revision in rows.revisions.values():
        if revision.old != revision.new:
            _pin_revision(revision, scene, edit)
    # A take-down must not mistake a place that is let in beside it for its own.
    arrivals = PlaceIndex(each.record for each in edit.entries if isinstance(each.record, Place))
    for entry in journal:
        if (entry.kind, entry.action) == ("place", "delete") and entry.place_trace:
            beside = tuple(map(Mark.of, arrivals.find(entry.place_trace)))
            if beside:
                trace = entry.place_trace.joined(replace(entry.place_trace, neighbours=beside))
                edit.revised.append(replace(entry, place_trace=trace))


def _pin_revision(revision: Revision, scene: Scene, edit: Edit) -> None:
    old, new = revision.old, revision.new
    touched = by_member(revision.changed, old, new)
    fields = _whole({name for name in touched if value_at(old, name) != value_at(new, name)})
    trace = scene.index.trace_of(old).joined(scene.index.trace_of(new))
    pin = replace(Entry.writing(new), fields=fields, place_trace=trace, instead_of=old)
    undone = fields if old.other_ids == new.other_ids else (*fields, "other_ids")
    reversal = replace(pin, record=old, instead_of=new, fields=undone)
    if earlier := scene.pin_of(old):
        in_files = earlier.instead_of
        fresh = {name: value_at(old, name) for name in fields if name not in earlier.fields}
        pin = replace(
            pin,
            fields=_whole({*fields, *earlier.fields}),
            place_trace=earlier.followed_to(trace).place_trace,
            instead_of=with_values(in_files, fresh) if isinstance(in_files, Place) else None,
            seen_in=earlier.seen_in,
        )
        edit.dropping.append(earlier)
    edit.entries.append(pin)
    edit.steps.append(Step(reversal, earlier.fields if earlier else ()))
    if len(trace.sightings) > 1:
        of_reviews = (e for e in scene.entries_at(old) if e.kind == "review" and not e.undoes)
        edit.revised += [each.followed_to(trace) for each in of_reviews]


def _whole(fields: set[str] | frozenset[str]) -> tuple[str, ...]:
    """Half of a position is never pinned."""
    return tuple(sorted(fields | {"lat", "lon"} if fields & {"lat", "lon"} else fields))


def _gaps_that_others_fill(old: Place, row: Place, given: frozenset[str]) -> set[str]:
    """The blanks of a whole row, where the place was merged from further sources.

    A build fills them from those sources, so repeating a build's file must not clear them.
    """
    is_whole = {"name", "lat"} <= given
    if not is_whole or {*old.other_ids} <= {*row.other_ids}:
        return set()
    # A place reopens by a blank, which no other source's value should prevent.
    return {name for name in given - {*Closure._fields} if value_at(row, name) in (None, "", ())}


def _revised(old: Place, row: Place, fields: frozenset[str]) -> Place:
    """The row's ids are kept as further ids of the place."""
    gained = set[str]()
    if old.id != suffixed_id(row) and unpadded(old.id) != unpadded(row.id):
        gained = {row.id, *row.other_ids} - {old.id, *old.other_ids}
    other_ids = tuple(sorted({*old.other_ids, *gained})) if gained else old.other_ids
    if old.unnamed and "name" in fields and row.name != old.name:
        # Its kind's label has given way to a name, even if the row has the old flag beside it.
        is_label = row.unnamed and row.name == label_of_categories(row.categories)
        old, fields = replace(old, unnamed=is_label), fields - {"unnamed"}
    given = {name: value_at(row, name) for name in by_member(fields, old, row)}
    return with_values(old, given | {"other_ids": other_ids})


def _taken_down(
    journal: Sequence[Entry], places: Sequence[Place], stored: dict[str, Place]
) -> set[str]:
    """The rows that are more like a deleted place than like the live one that they would change."""
    index, ids = PlaceIndex(places), set()
    for entry in (each for each in journal if (each.kind, each.action) == ("place", "delete")):
        for row in entry.places_in(index):
            mark, live = Mark.of(row), stored.get(row.id)
            as_live = doubt_m(Mark.of(live), mark, SAME_CITY_M) if live else None
            as_deleted = entry.place_trace.doubt_m(mark) if entry.place_trace else None
            if as_live is None or (as_deleted is not None and as_deleted < as_live):
                ids.add(row.id)
    return ids


def _stored_places(stored: StoredCatalog, catalog: Catalog) -> dict[str, Place]:
    """The stored place that each id of the input means, where there is one."""
    given = {place.id: place for place in catalog.places}
    # A build gives a suffix to an id that an earlier file has used for another place.
    meanings = {id: (suffixed_id(place), id, *place.other_ids) for id, place in given.items()}
    meanings |= {id: (id,) for id in catalog.other_place_ids}
    found = stored.find_places({each for ids in meanings.values() for each in ids})
    known = {
        id: found[each][1] for id, ids in meanings.items() for each in ids[::-1] if each in found
    }
    if new := [place for id, place in given.items() if id not in known]:
        taken = {place.id for place in known.values()}
        near = stored.places_near(new, SAME_ADDRESS_WITHIN_M)
        known |= counterparts(new, [place for place in near if place.id not in taken])
    return known
