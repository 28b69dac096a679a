"""The track's batch mode: two files in, a run out. It needs no engine."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson

from indexer.errors import InputError
from indexer.records import Findings, Place, Review
from indexer.suggestions.classifiers import CLASSIFIERS
from indexer.suggestions.facts import city_of
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.requests import TrackRequest, read_requests
from indexer.suggestions.store import Attractions
from indexer.trec.collection import has_positions, read_attractions
from search_app.suggestions.models import Suggester
from search_app.suggestions.requests import ModelName
from search_app.suggestions.track import rank_candidates, suggest_in_city

Run = dict[int | str, list[str]]  # attractions' ids, best first, by request id
Entry = tuple[Place, list[Review], int]  # with its city


def batch_run(
    requests: Path,
    attractions: Path,
    *,
    model: ModelName = "default",
    context_dictionary: Path | None = None,
    encoding: str | None = None,
) -> Run:
    """Learn from the ratings in all the requests' profiles, then answer each request."""
    asked = read_requests(requests)
    ids = [request.id for request in asked if request.id is not None]
    if len({str(each) for each in ids}) < len(asked):
        raise InputError(f"Each request in {requests} needs an id of its own.")
    entries = _wanted(list(_read_entries(attractions, encoding)), asked)
    if not entries:
        raise InputError(f"{attractions} holds none of the attractions that the requests name.")
    cities = np.array([city for _, _, city in entries], np.int32)
    positions = np.array([(place.lat, place.lon) for place, _, _ in entries])
    part = SuggestionsPart(
        profiles=asked,
        context_dictionary=context_dictionary,
        classifiers=CLASSIFIERS.keys() & {model},
    )
    with trained(part, [(place, reviews) for place, reviews, _ in entries]) as suggester:

        def answer(request: TrackRequest) -> list[str]:
            if request.candidates is not None:
                return rank_candidates(suggester, model, request.body, request.candidates)
            slots = suggest_in_city(suggester, model, request.body, cities, positions)
            return [entries[slot][0].id for slot in slots]

        return dict(zip(ids, map(answer, asked), strict=True))


@contextmanager
def trained(
    part: SuggestionsPart, places: Sequence[tuple[Place, list[Review]]]
) -> Iterator[Suggester]:
    """Take a build's step in a temporary folder. A place's slot is its position in `places`."""
    labels = iter(_labels([review for _, reviews in places for review in reviews]))
    for slot, (place, reviews) in enumerate(places):
        part.add(slot, place, reviews, np.fromiter(labels, np.int8, len(reviews)), Findings())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        part.write(Path(folder))
        yield Suggester(Attractions.load(Path(folder)))


def json_lines(run: Run, *, group_id: str, run_id: str) -> Iterator[str]:
    for request, ids in run.items():
        line = {"id": request, "groupid": group_id, "runid": run_id, "body": {"suggestions": ids}}
        yield orjson.dumps(line).decode()


def trec_lines(run: Run, *, run_id: str) -> Iterator[str]:
    """trec_eval orders by score alone, so the score is a count down and never a tie."""
    for word in (run_id, *map(str, run), *(each for ids in run.values() for each in ids)):
        if len(word.split()) != 1:
            raise InputError(f"trec_eval's format cannot hold the id {word!r}, so use JSON.")
    for request, ids in run.items():
        for rank, place_id in enumerate(ids, 1):
            yield f"{request} Q0 {place_id} {rank} {len(ids) + 1 - rank} {run_id}"


def _read_entries(path: Path, encoding: str | None) -> Iterator[Entry]:
    if not has_positions(path, encoding):
        for each in read_attractions(path, encoding):
            # A noisy URL is ranked when a request lists it, and otherwise never offered.
            is_noise = each.url_kind == "noisy"
            yield replace(each.place, closed=True) if is_noise else each.place, [], each.city
        return
    from indexer.sources import read_catalog

    with read_catalog([path], encoding=encoding) as catalog:
        reviews = catalog.reviews_of([place.id for place in catalog.places])
        for place, theirs in zip(catalog.places, reviews, strict=True):
            yield place, theirs, city_of(place.id)


def _wanted(entries: Iterable[Entry], requests: Sequence[TrackRequest]) -> list[Entry]:
    """Those that a request names or may be offered, in an order that the file's cannot change."""
    named: set[str] = set()
    cities: set[int | None] = set()
    for request in requests:
        named.update(each.id for each in request.body.person.preferences)
        named.update(each.id for each in request.candidates or ())
        if request.candidates is None:
            cities |= {0, request.body.location.id if request.body.location else None}
    wanted = (
        each for each in entries if each[0].id in named or each[2] in cities or None in cities
    )
    return sorted(wanted, key=lambda each: each[0].id)


def _labels(reviews: Sequence[Review]) -> Iterable[int]:
    if all(review.stars is not None for review in reviews):
        return [0] * len(reviews)  # only a review without stars is split by its label
    from indexer.sentiment.training import train_on_reviews

    return list(train_on_reviews(reviews).label([review.text for review in reviews])[0])
