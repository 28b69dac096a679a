"""What the reviews in an update's files mean for the stored ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain

from indexer.editing.place_rows import PlaceRows
from indexer.editing.scene import Edit, Scene
from indexer.errors import InputError
from indexer.following.reviews import ReviewIndex
from indexer.generations.history import Step
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import SAID, is_taken_down_anywhere, reviews_in
from indexer.generations.stored import StoredCatalog
from indexer.records import Place, Review
from indexer.sources import Catalog
from indexer.sources.merging.review_ids import id_at, key_of, twins


@dataclass
class ReviewRows:
    revisions: list[tuple[Review, Review]] = field(default_factory=list)  # stored, and as given
    counts: Counter[str] = field(default_factory=Counter)


def pin_reviews(
    stored: StoredCatalog,
    journal: Sequence[Entry],
    catalog: Catalog,
    places: PlaceRows,
    scene: Scene,
    edit: Edit,
) -> ReviewRows:
    rows, given = ReviewRows(), defaultdict[Place, dict[str, Review]](dict)
    take_downs = defaultdict(list)
    for entry in (each for each in journal if (each.kind, each.action) == ("review", "delete")):
        take_downs[entry.id].append(entry)
    place_ids = [place.id for place in catalog.places] + catalog.other_place_ids
    for review in chain.from_iterable(catalog.reviews_of(place_ids)):
        if review.place_id in places.left_out:
            rows.counts[places.left_out[review.place_id]] += 1
            continue
        owner = places.owners[review.place_id]
        review = replace(review, id=id_at(review.id, owner.id), place_id=owner.id)
        given[owner][key_of(review.id)] = review
    by_id = stored.find_reviews([r.id for some in given.values() for r in some.values()])
    for place, live in zip(given, stored.reviews_of([each.id for each in given]), strict=True):
        reviews, by_key = list(given[place].values()), {key_of(each.id): each for each in live}
        held_back, known, pairs = _taken_down(scene, place, reviews), twins(reviews, live), []
        for review in reviews:
            old = by_key.get(key_of(review.id)) or by_id.get(review.id)
            is_live = old is not None and old.text == review.text
            is_held = review.id in held_back or any(
                is_taken_down_anywhere(each, review) for each in take_downs.get(review.id, ())
            )
            if is_held and not is_live:
                rows.counts["held back"] += 1
            elif old is None and review.id in known:
                rows.counts["unchanged"] += 1
            else:
                new = review if old is None else _revised(old, review)
                rows.counts[
                    "added" if old is None else "unchanged" if old == new else "changed"
                ] += 1
                rows.revisions += [] if old is None else [(old, new)]
                pairs += [] if old == new else [(old, new)]
        if pairs:
            now = places.revisions[place.id].new if place.id in places.revisions else place
            _pin(scene, place, now, live, pairs, edit)
    return rows


def _taken_down(scene: Scene, place: Place, reviews: Sequence[Review]) -> set[str]:
    entries = [e for e in scene.entries_at(place) if (e.kind, e.action) == ("review", "delete")]
    index = ReviewIndex(reviews if entries else (), is_whole=False)
    return {review.id for entry in entries for review in reviews_in(entry, index)}


def _pin(
    scene: Scene,
    place: Place,
    place_now: Place,
    live: Sequence[Review],
    pairs: Sequence[tuple[Review | None, Review]],
    edit: Edit,
) -> None:
    place_trace = scene.index.trace_of(place).joined(scene.index.trace_of(place_now))
    pins = scene.review_pins(place, ReviewIndex(live))
    index = ReviewIndex([*live, *(new for old, new in pairs if old is None)])
    for old, new in pairs:
        trace = index.trace_of(new, widely=False)
        if old is not None:
            trace = index.trace_of(old, widely=False).joined(trace)
        pin = replace(
            Entry.writing(new), place_trace=place_trace, review_trace=trace, instead_of=old
        )
        earlier = pins.get(new.id)
        edit.steps.append(Step(replace(pin, record=old, instead_of=None), SAID if earlier else ()))
        if earlier:
            followed = earlier.followed_to(place_trace, trace)
            pin = replace(followed, id=new.id, place_id=place.id, record=new)
            edit.dropping.append(earlier)
        edit.entries.append(pin)


def _revised(old: Review, new: Review) -> Review:
    if old.place_id != new.place_id:
        raise InputError(
            f"Review '{new.id}' is of the place '{old.place_id}' in the index and of "
            f"'{new.place_id}' here, so give it a new id or delete the old one first."
        )
    given = {name: value for name, value in asdict(new).items() if value and name != "id"}
    return replace(old, **given)
