"""Prometheus metrics. Labels hold endpoint names, never anything that a visitor typed."""

import os
import time
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from indexer.errors import WorthwalkError
from search_app.api import Worthwalk

BUCKETS_S = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class DataSetGauges(Collector):
    def __init__(self, worthwalk: Worthwalk) -> None:
        self._worthwalk = worthwalk

    def collect(self) -> Iterator[Metric]:
        up = partial(GaugeMetricFamily, "worthwalk_up", "1 when a search would be answered in full")
        try:
            self._worthwalk.health()
        except WorthwalkError:
            yield up(0)
            return
        live = self._worthwalk.snapshot().generation
        built_at = datetime.fromisoformat(live.built_at).timestamp()
        yield up(1)
        yield GaugeMetricFamily("worthwalk_places", "Places being served", live.place_count)
        yield GaugeMetricFamily("worthwalk_reviews", "Reviews being served", live.review_count)
        yield GaugeMetricFamily("worthwalk_built_timestamp_seconds", "The live build", built_at)


def add_metrics(app: Flask, worthwalk: Worthwalk) -> None:
    registry = CollectorRegistry()
    registry.register(DataSetGauges(worthwalk))
    # Workers write their counts to files in this folder, and any of them reports the sum.
    has_workers = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    if has_workers:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    durations = Histogram(
        "worthwalk_request_duration_seconds",
        "Time to answer a request",
        ["endpoint", "status"],
        buckets=BUCKETS_S,
        registry=None if has_workers else registry,
    )

    @app.before_request
    def start_clock() -> None:
        g.started_at = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        series = durations.labels(request.endpoint or "none", response.status_code)
        series.observe(time.perf_counter() - g.started_at)
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
