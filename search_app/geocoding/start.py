"""Where a search starts, when it gives `near` or `bbox` in place of a position."""

from collections.abc import Callable
from typing import TypeVar

from indexer.errors import InputError
from indexer.geometry import Box
from indexer.records import Position
from search_app.answers import PlanAnswer, SearchAnswer
from search_app.dataset.clauses import within_box
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.queries import WithinReach

Asked = TypeVar("Asked", bound=WithinReach)
Answer = TypeVar("Answer", SearchAnswer, PlanAnswer)


def from_its_start(
    snapshot: Snapshot, query: Asked, ask: Callable[[Snapshot, Asked], Answer]
) -> Answer:
    """`ask`, with `lat` and `lon` filled in. Beside `near`, they only choose among namesakes."""
    if query.position is None and query.box is not None:
        query = query.model_copy(update=_middle_of(snapshot, query.box)._asdict())
        if query.near is None:
            return _from_the_middle(snapshot, query, ask)
    if query.near is None:
        return ask(snapshot, query)
    # Most searches give a position, and need not wait for these to load.
    from search_app.geocoding.answering import as_feature, label_of
    from search_app.geocoding.forward import locate

    if (match := locate(snapshot, query.near, query.position)) is None:
        raise InputError(f'Nothing in this data set is called "{query.near}", so check near.')
    answer: Answer = ask(snapshot, query.model_copy(update=match.position._asdict()))
    if match.note:
        start = say("The start is {place}.", place=label_of(match))
        answer["notes"] = [f"{start} {match.note}", *answer["notes"]]
    answer["near"] = as_feature(match)
    return answer


def _from_the_middle(
    snapshot: Snapshot, query: Asked, ask: Callable[[Snapshot, Asked], Answer]
) -> Answer:
    """A box may have a lake in its middle. The place nearest to that is then the start."""
    try:
        return ask(snapshot, query)
    except InputError as error:
        if error.code != "outside_data" or query.box is None:
            raise
        if (place := snapshot.nearest(within_box(*query.box), query.origin)) is None:
            raise
        return ask(snapshot, query.model_copy(update=place["location"]))


def _middle_of(snapshot: Snapshot, box: Box) -> Position:
    """Of the part that holds data, since a map may be zoomed far out."""
    south, west, north, east = snapshot.generation.bounds
    if box.west <= box.east and west <= east and box.overlaps(south, west, north, east):
        box = Box(
            max(box.west, west), max(box.south, south), min(box.east, east), min(box.north, north)
        )
    return box.centre
