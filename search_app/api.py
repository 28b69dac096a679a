"""The Python API. The HTTP API and the commands that query a data set are layers over it."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, Self, get_args

import numpy as np

from indexer.engine import Revival, engine_info
from indexer.geometry import bounds_of
from indexer.progress import Progress, silent
from indexer.settings import Settings
from search_app import answers, queries
from search_app.answers import Collection
from search_app.dataset.clauses import STILL_TRADING
from search_app.dataset.inventory import Holdings
from search_app.dataset.live import LiveData
from search_app.dataset.snapshot import Snapshot
from search_app.evaluation.agreement import compare_rankings
from search_app.geocoding.photon.requests import PhotonRequest
from search_app.geocoding.start import from_its_start
from search_app.parameters import parse, takes
from search_app.planning.requests import PlanRequest
from search_app.presenting import category_counts, feature_counts
from search_app.ranking.signals import pack
from search_app.ranking.weights import Weights
from search_app.routing.formats import route_feature, to_gpx
from search_app.search.places import place_details, routes
from search_app.search.steps import search
from search_app.suggestions.requests import SuggestRequest, TrecRequest

STATUS_CATEGORIES = 100


class Worthwalk:
    """One data set, always at its live generation. Share one instance between threads.

    Each method takes the HTTP API's parameters as keywords and gives the same GeoJSON. It raises
    InputError for a bad parameter or a position outside the data, NotFoundError for an unknown
    place or an impossible route, and EngineError when the engine cannot give a whole answer.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        weights: Weights | None = None,
        progress: Progress = silent,
        wait_for_engine: bool = True,
    ) -> None:
        """An embedded engine that dies is started again, by the next call that needs it.

        Without `wait_for_engine` a thread does that, and calls raise EngineError meanwhile.
        """
        self.settings = settings or Settings.from_environment()
        self.weights = weights or Weights.from_environment()
        revival: Revival = "in_call" if wait_for_engine else "in_background"
        self._live = LiveData(self.settings, progress, revival)

    @takes(queries.PythonSearchQuery)
    def search(self, query: queries.PythonSearchQuery) -> answers.SearchAnswer:
        """Places that match, best first, with their routes.

        An `algorithm` measures the distances with one of the paper's three, far more slowly.
        """
        ask = partial(search, weights=self.weights, algorithm=query.algorithm)
        return self._live.answer(lambda snapshot: from_its_start(snapshot, query, ask))

    @takes(queries.GeocodeQuery)
    def geocode(self, query: queries.GeocodeQuery) -> Collection[answers.Location]:
        """Addresses, streets, postcodes, districts, towns and named places, best first."""
        from search_app.geocoding.answering import answer_geocode

        return self._live.answer(lambda snapshot: answer_geocode(snapshot, query))

    @takes(queries.ReverseQuery)
    def reverse(self, query: queries.ReverseQuery) -> Collection[answers.Location]:
        """The house at a position, or else the street, or else the area."""
        from search_app.geocoding.answering import answer_reverse

        return self._live.answer(lambda snapshot: answer_reverse(snapshot, query))

    def photon(self, request: PhotonRequest) -> Collection[dict[str, Any]]:
        """Answer a request of Photon's protocol."""
        from search_app.geocoding.photon.answering import answer_photon

        return self._live.answer(lambda snapshot: answer_photon(snapshot, request))

    @takes(queries.AutocompleteQuery)
    def autocomplete(self, query: queries.AutocompleteQuery) -> Collection[answers.Completion]:
        """Kinds, places, addresses and districts, by match, prominence and nearness."""
        from search_app.search.autocomplete import autocomplete

        return self._live.answer(lambda snapshot: autocomplete(snapshot, query))

    @takes(queries.PlaceQuery)
    def place(self, query: queries.PlaceQuery) -> Collection[answers.PlaceDetails]:
        """One place, with what people praise and complain of, and a page of its reviews."""
        return self._live.answer(lambda snapshot: place_details(snapshot, query))

    @takes(queries.RouteQuery)
    def route(self, query: queries.RouteQuery) -> Collection[answers.RouteFacts]:
        """The best route and its alternatives, with steps."""
        found = self._live.answer(lambda snapshot: routes(snapshot, query))
        return answers.collection([route_feature(each) for each in found])

    @takes(queries.RouteQuery)
    def route_gpx(self, query: queries.RouteQuery) -> str:
        return self._live.answer(lambda snapshot: to_gpx(routes(snapshot, query)))

    @takes(queries.ReachQuery)
    def reach(self, query: queries.ReachQuery) -> Collection[answers.ReachFacts]:
        """The outline of what can be reached in `max_minutes`."""
        snapshot = self.snapshot()
        shape = snapshot.router.outline(query.origin, mode=query.mode, max_s=query.max_minutes * 60)
        facts: answers.ReachFacts = {
            "mode": query.mode,
            "max_minutes": query.max_minutes,
            "distance_kind": snapshot.router.distance_kind,
        }
        return answers.collection([answers.feature(shape, facts)])

    @takes(SuggestRequest)
    def suggest(self, request: SuggestRequest) -> answers.SearchAnswer:
        """Places that a person may like on this trip."""
        from search_app.suggestions import live

        return self._live.answer(lambda snapshot: from_its_start(snapshot, request, live.suggest))

    @takes(PlanRequest)
    def plan(self, request: PlanRequest) -> answers.PlanAnswer:
        """A day out: stops in order, each with its times and the way to it."""
        return self._plan(request)

    @takes(PlanRequest)
    def plan_gpx(self, request: PlanRequest) -> str:
        from search_app.planning.downloads import as_gpx

        return as_gpx(self._plan(request))

    @takes(PlanRequest)
    def plan_ics(self, request: PlanRequest) -> str:
        from search_app.planning.downloads import as_calendar

        return as_calendar(self._plan(request))

    def _plan(self, request: PlanRequest) -> answers.PlanAnswer:
        from search_app.planning.steps import plan

        ask = partial(plan, weights=self.weights)
        return self._live.answer(lambda snapshot: from_its_start(snapshot, request, ask))

    def trec(self, request: Mapping[str, Any]) -> answers.TrecAnswer:
        """Answer a live request of the TREC Contextual Suggestion track."""
        from search_app.suggestions import live

        parsed = parse(TrecRequest, request)
        return self._live.answer(lambda snapshot: live.answer_trec(snapshot, parsed))

    @takes(queries.CompareQuery)
    def compare(self, query: queries.CompareQuery) -> answers.Comparison:
        """One search by two rankers, with overlap, F, G and M."""
        from search_app.geocoding.coordinates import start_at

        if (near := query.near) is not None:
            start = self._live.answer(lambda snapshot: start_at(snapshot, near, query.position))
        else:
            assert query.position is not None
            start = {"lat": query.position.lat, "lon": query.position.lon, "label": None}
        shared: dict[str, Any] = query.model_dump(exclude={"first", "second", "near"})
        shared |= {"lat": start["lat"], "lon": start["lon"], "show_query": True}
        first, second = (self.search(ranker=each, **shared) for each in (query.first, query.second))
        one, other = ([place["id"] for place in each["features"]] for each in (first, second))
        measures = asdict(compare_rankings(one, other, query.limit))
        return {"start": start, "first": first, "second": second, "measures": measures}

    @takes(queries.SentimentMapQuery)
    def sentiment_map(self, query: queries.SentimentMapQuery) -> answers.SentimentMap:
        """Sentiment by map cell."""
        from search_app.analysis.cells import sentiment_map

        return self._live.answer(lambda snapshot: sentiment_map(snapshot, query))

    @takes(queries.SentimentRankingQuery)
    def sentiment_ranking(self, query: queries.SentimentRankingQuery) -> answers.GroupRanking:
        """Kinds, districts or brands, ranked by what reviews say, each with its uncertainty."""
        from search_app.analysis.reports import rank_groups

        return self._live.answer(lambda snapshot: rank_groups(snapshot, query))

    @takes(queries.PlacesSelection)
    def sentiment_trend(self, query: queries.PlacesSelection) -> answers.YearlyTrend:
        """What each year's reviews say, with its uncertainty."""
        from search_app.analysis.reports import yearly_trend

        return self._live.answer(lambda snapshot: yearly_trend(snapshot, query))

    @takes(queries.SentimentPlacesQuery)
    def sentiment_places(self, query: queries.SentimentPlacesQuery) -> answers.JudgedPlaces:
        """The places behind a map cell or a row of a ranking."""
        from search_app.analysis.reports import list_places

        return self._live.answer(lambda snapshot: list_places(snapshot, query))

    @takes(queries.InLanguage)
    def status(self, query: queries.InLanguage) -> answers.Status:
        """What is being served, asked of the engine anew."""
        self.refresh()
        return self._live.answer(lambda snapshot: _labelled_status(snapshot, query.lang))

    def health(self) -> answers.Health:
        """Whether a search would be answered in full. If not, EngineError, or 503 over HTTP."""
        self.refresh()
        self._live.answer(lambda snapshot: snapshot.search({"size": 0, "track_total_hits": False}))
        return {"status": "ok", "generation": self.snapshot().generation.id}

    def connect(self) -> None:
        """Reach the engine now, not on first use. Starts the embedded one if that is needed."""
        self._live.connect()

    def snapshot(self) -> Snapshot:
        return self._live.snapshot()

    def place_tile(self, zoom: int, x: int, y: int, lang: str | None) -> bytes:
        """A vector tile of the places, compressed with gzip."""
        from search_app.dataset.place_tiles import PlaceTiles

        return self._live.answer(lambda live: live.cached(PlaceTiles).at(zoom, x, y, lang))

    def refresh(self) -> None:
        """Pick up a new generation or update now, not within the next second."""
        self._live.refresh()

    def warm_up(self) -> None:
        """Load all that a first request would wait for, now and before each new build serves."""
        from search_app.search.warming import warm_up_process

        self._live.warm_up(_warm_up)
        self._live.answer(warm_up_process)

    def close(self) -> None:
        self._live.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _warm_up(snapshot: Snapshot) -> None:
    from search_app.planning import solver
    from search_app.search.warming import warm_up_snapshot
    from search_app.suggestions import live

    snapshot.router.warm_up()
    pack(np.zeros(1, np.int32), metres=np.zeros(1))
    live.warm_up(snapshot)
    solver.warm_up()
    snapshot.cached(_status)
    warm_up_snapshot(snapshot)


def _status(snapshot: Snapshot) -> answers.Status:
    generation, inventory = snapshot.generation, snapshot.cached(Holdings)
    engine = engine_info(snapshot.client)
    held = np.delete(generation.positions(), generation.vacated_slots(), axis=0)
    commonest = list(inventory.category_counts.items())[:STATUS_CATEGORIES]
    return {
        "name": generation.name,
        "generation": generation.id,
        "built_at": generation.built_at,
        "places": generation.place_count,
        "reviews": generation.review_count,
        "has_streets": generation.has_streets,
        "has_samples": inventory.has_samples,
        "distance_kind": snapshot.router.distance_kind,
        "bounds": _as_geojson(generation.bounds),
        "place_bounds": _as_geojson(bounds_of(held) if len(held) else generation.bounds),
        "centre": generation.centre._asdict(),
        "rankers": list(get_args(queries.RankerName)),
        "default_ranker": queries.DEFAULT_RANKER,
        "categories": [{"name": name, "count": count} for name, count in commonest],
        "feature_counts": feature_counts(snapshot.distinct_values("features", STILL_TRADING)),
        "field_counts": inventory.field_counts,
        "engine": {"kind": engine.kind, "version": engine.version},
    }


def _labelled_status(snapshot: Snapshot, lang: str | None) -> answers.Status:
    status = snapshot.cached(_status)
    categories = {each["name"]: each["count"] for each in status["categories"]}
    features = {each["name"]: each["count"] for each in status["feature_counts"]}
    return {
        **status,
        "categories": category_counts(snapshot, categories, lang),
        "feature_counts": feature_counts(features, lang),
    }


def _as_geojson(bounds: tuple[float, ...]) -> tuple[float, float, float, float]:
    south, west, north, east = bounds
    return west, south, east, north
