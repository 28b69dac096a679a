"""Where a search starts and how far it goes, once the words have had their say."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from indexer.arrays import Array
from indexer.geometry import straight_line_m
from indexer.kinds.prominence import FAMOUS
from indexer.records import Position
from search_app.answers import Feature, Location
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.queries import MAX_RADIUS_M, SearchQuery
from search_app.ranking.surroundings import DEFAULT_RADIUS_M, WAY_ROUND
from search_app.understanding.names import MOST_BEARERS, Bearer, likeliest
from search_app.understanding.question import Question

FAR_FROM_PLACES_M = 300


@dataclass(frozen=True)
class Located:
    query: SearchQuery  # with a position, and with what the words said in place of parameters
    slots: Array | None = None  # of the only places that count
    usual_m: float | None = None  # how far to look, in place of the mode's default
    named: Bearer | None = None  # the place that was asked for, and is found at any distance
    is_far: bool = False  # `named` may lie beyond the mode's default range
    near: Feature[Location] | None = None
    notes: list[str] = field(default_factory=list)


def locate(snapshot: Snapshot, query: SearchQuery, question: Question) -> Located:
    said: dict[str, Any] = {each.parameter: each.value for each in question.settings}
    if question.destination:
        said["to_lat"], said["to_lon"] = question.destination.match.position
    notes = [
        say("Nothing in this data set is called “{name}”, so that was left out.", name=each.name)
        for each in question.unknown_places
    ]
    notes += [
        say(
            "Nothing in this data set is called “{name}”, so it was read for its meaning.",
            name=each.text,
        )
        for each in question.subjects
        if each.is_absent_name
    ]
    unmatched = [word for each in question.subjects for word in each.unmatched_words]
    notes += [say("No place mentions “{words}”.", words=" ".join(unmatched))] if unmatched else []
    origin, slots, usual_m, near = query.position, None, None, None
    if start := question.start:
        from search_app.geocoding.answering import as_feature, label_of

        is_inside = origin is not None and start.holds(origin)
        if not is_inside:
            origin, near = start.match.position, as_feature(start.match)
            notes.append(say("Distances are from {place}.", place=label_of(start.match)))
            notes += filter(None, [start.match.note])
        if start.slots is not None and start.positions is not None and origin is not None:
            slots, away_m = start.slots, straight_line_m(*origin, *start.positions.T)
            if near and away_m.min() > FAR_FROM_PLACES_M:  # An area may reach past the streets.
                origin = Position(*start.positions[np.argmin(away_m)].tolist())
                near["geometry"] = {"type": "Point", "coordinates": [origin.lon, origin.lat]}
            usual_m = None if is_inside and start.match.kind == "town" else WAY_ROUND * away_m.max()
    if origin is None:
        origin = snapshot.generation.centre
        notes.append(say("No position was given, so distances are from the middle of the data."))
    if said or origin != query.position:
        query = query.model_copy(update=said | origin._asdict())
    named = None if slots is not None else _named(query, question)
    way_m = WAY_ROUND * float(straight_line_m(*origin, *named.position)) if named else 0
    if is_far := way_m > DEFAULT_RADIUS_M[query.mode]:
        usual_m = way_m
    if usual_m is not None:
        usual_m = min(max(usual_m, DEFAULT_RADIUS_M[query.mode]), MAX_RADIUS_M)
    return Located(query, slots, usual_m, named, is_far, near, notes)


def _named(query: SearchQuery, question: Question) -> Bearer | None:
    """The place that the words name, unless the search sets its own range."""
    (subject, *others), origin = question.subjects, query.origin
    if others or query.radius_m or query.max_minutes or query.destination or query.box:
        return None
    exact = [each for each in subject.bearers if each.is_exact]
    famous = [each for each in subject.bearers if each.prominence >= FAMOUS]
    if subject.is_only_kinds and not subject.is_title:
        famous = exact = [each for each in exact if each in famous]
    if len(exact) >= MOST_BEARERS:
        exact = []  # A chain has more branches than were fetched, so the nearest is not known.
    nearest = min(
        exact, key=lambda each: float(straight_line_m(*origin, *each.position)), default=None
    )
    return likeliest(famous) or nearest
