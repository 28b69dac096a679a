"""The journal's entries for what is deleted, and the entries and history that go with it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from indexer.editing.scene import Edit, Scene
from indexer.following.reviews import ReviewIndex
from indexer.generations.history import Step
from indexer.generations.journal import Entry
from indexer.generations.review_overlay import reviews_in
from indexer.generations.stored import StoredCatalog
from indexer.records import Place, Review


def plan_take_downs(
    stored: StoredCatalog,
    journal: Sequence[Entry],
    history: Sequence[Step],
    records: Sequence[Place | Review],
    edit: Edit,
) -> None:
    """A take-down inherits the traces of all that it replaces, and none of their text."""
    places = {each.id: each for each in records if isinstance(each, Place)}
    reviews: dict[str, list[Review]] = defaultdict(list)
    for review in (each for each in dict.fromkeys(records) if isinstance(each, Review)):
        reviews[review.place_id].append(review)
    owners = {id: place for id, (_, place) in stored.find_places(reviews).items()}
    steps = {id(step.reversal): step for step in history}
    known = [*journal, *(step.reversal for step in history)]
    scene = Scene(stored, known, [*places.values(), *owners.values()])
    replaced = [pair for place in places.values() for pair in _of_place(scene, place)]
    for place_id, live in zip(reviews, stored.reviews_of(list(reviews)), strict=True):
        replaced += _of_reviews(scene, owners[place_id], reviews[place_id], live)
    for take_down, earlier in replaced:
        for each in (each for each in earlier if each.kind == take_down.kind):
            followed = each.followed_to(take_down.place_trace, take_down.review_trace)
            take_down = replace(
                take_down, place_trace=followed.place_trace, review_trace=followed.review_trace
            )
        edit.entries.append(take_down)
        edit.forgetting += [steps[id(each)] for each in earlier if id(each) in steps]
        edit.dropping += [each for each in earlier if id(each) not in steps]


def _of_place(scene: Scene, place: Place) -> Iterator[tuple[Entry, list[Entry]]]:
    trace = scene.index.trace_of(place)
    earlier = [each for each in scene.entries_at(place) if each.action != "delete"]
    yield replace(Entry.deleting(place), place_trace=trace), earlier


def _of_reviews(
    scene: Scene, place: Place, going: Sequence[Review], live: Sequence[Review]
) -> Iterator[tuple[Entry, list[Entry]]]:
    index, place_trace = ReviewIndex(live), scene.index.trace_of(place)
    earlier = defaultdict(list)
    for entry in scene.entries_at(place):
        if entry.kind == "review" and entry.action != "delete":
            for review in reviews_in(entry, index)[:1]:
                earlier[review.id].append(entry)
    # One that goes too must not be taken for a look-alike that stays.
    staying = ReviewIndex(each for each in live if each not in going)
    for review in going:
        trace = staying.trace_of(review, widely=True)
        entry = replace(Entry.deleting(review), place_trace=place_trace, review_trace=trace)
        yield entry, earlier[review.id]
