import gzip
import io
import json
import logging
import re
from importlib.resources import files
from math import copysign

import pytest
import schemathesis
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from search_app import Worthwalk
from search_app.web.app import MAX_BODY_BYTES, UNAVAILABLE, create_app
from search_app.web.endpoints import ENDPOINTS
from tests.support.proxy import refusal, relayed
from tests.support.searching import HERE, found, opened
from tests.support.streets import grid_town, write_osm
from tests.support.worlds import CENTRE, place, reviews_of

AT = "lat={lat}&lon={lon}".format(**HERE)
FROM = "from_lat={lat}&from_lon={lon}".format(**HERE)


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    streets = write_osm(tmp_path_factory.mktemp("town") / "town.osm", grid_town(), centre=CENTRE)
    places = [
        place(f"cafe-{n}", f"Cafe {n}", categories=("cafe",), north_m=50 * n, east_m=300)
        for n in range(12)
    ] + [place("http://a/b?c", "Odd Id", north_m=100)]
    with opened(
        module_settings, places, reviews_of("cafe-1", "Fine cafe.", stars=5), streets
    ) as each:
        yield each


@pytest.fixture(scope="module")
def http(town):
    return create_app(town).test_client()


def test_http_gives_what_python_gives(http, town):
    answer = http.get(f"/api/search?q=cafe&{AT}&limit=3&category=cafe&category=bar&radius_m=")
    assert answer.json == town.search("cafe", limit=3, category=["cafe", "bar"], **HERE)
    assert len(answer.json["features"]) == 3


@pytest.mark.parametrize(
    ("target", "status", "said"),
    [
        (f"/api/search?{AT}&radious=500", 400, "radious: did you mean radius_m"),
        ("/api/search?lat=nan&lon=11", 400, "parameter lat"),
        ("/api/search?lat=48", 400, "lon is required"),
        (f"/api/search?{AT}&lat=1", 400, "lat is given more than once"),
        (f"/api/search?{AT}&self=1", 400, "no parameter self"),
        (f"/api/search?{AT}&algorithm=yen", 400, "no parameter algorithm"),
        (f"/api/search?{AT}&q={'a' * 201}", 400, "parameter q"),
        (f"/api/search?{AT}&q={'+'.join(map(str, range(33)))}", 400, "32 different words"),
        (f"/api/search?{AT}&radius_m=50001", 400, "radius_m"),
        (f"/api/search?{AT}&limit=101", 400, "limit"),
        (f"/api/search?{AT}&offset=9901", 400, "offset"),
        (f"/api/search?{AT}&to_lat=48", 400, "to_lon"),
        (f"/api/search?{AT}&open_at=2030-05-21", 400, "open_at"),
        ("/api/search?lat=0&lon=0", 400, "outside"),
        (f"/api/route?{FROM}", 400, "to_lat"),
        (f"/api/route?{FROM}&to_place=cafe-1&onward=true", 400, "then_lat"),
        (f"/api/route?{FROM}&to_place=cafe-1&only=3", 404, "only"),
        ("/api/places/nowhere", 404, "no place"),
        ("/api/nothing", 404, "openapi"),
        ("/api/suggest", 405, "method"),
    ],
)
def test_a_bad_request_gets_one_sentence_that_names_the_cause(http, target, status, said):
    answer = http.get(target)
    assert answer.status_code == status
    assert said in answer.json["error"]


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ("/api/search?lat=48", "invalid_request"),
        ("/api/search?lat=0&lon=0", "outside_data"),
        (f"/api/search?{AT}&to_lat=0&to_lon=0", "destination_outside_data"),
        (f"/api/search?{AT}&q={'+'.join(map(str, range(33)))}", "too_many_words"),
        (f"/api/route?{FROM}&to_place=nowhere", "unknown_place"),
        ("/api/places/nowhere", "unknown_place"),
        ("/api/nothing", "not_found"),
    ],
)
def test_an_error_has_a_code_for_programs(http, target, code):
    assert http.get(target).json["code"] == code


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"[]", 400), (b"[" * 100_000, 400), (b" " * (MAX_BODY_BYTES + 1), 413)],
    ids=["cut short", "no object", "deep", "large"],
)
def test_a_bad_body_is_refused(http, body, status):
    answer = http.post("/api/suggest", data=body)
    assert answer.status_code == status
    assert "body" in answer.json["error"]


@pytest.mark.parametrize(("spare", "status"), [(0, 200), (1, 413), (MAX_BODY_BYTES, 413)])
def test_a_chunked_body_is_never_cut(http, spare, status):
    body = io.BytesIO(json.dumps(HERE).encode().ljust(MAX_BODY_BYTES + spare))
    answer = http.post(
        "/api/suggest",
        input_stream=body,
        headers={"Transfer-Encoding": "chunked"},
        environ_overrides={"wsgi.input_terminated": True},
    )
    assert answer.status_code == status


@pytest.mark.parametrize("letters", [list("bcdfghjklm"), ["東京", "大阪"], ["ﷺ"], ["a-b&c"]])
@pytest.mark.parametrize("count", [1, 17, 20])
def test_the_longest_requests_get_an_answer_or_a_refusal(http, letters, count):
    texts = [" ".join([str(n), *letters * 200])[:200] for n in range(count)]
    q = " ".join(f"cafe{n}" for n in range(32))[:200]
    asked = HERE | {"category": texts, "open_now": True}
    answers = [
        http.get("/api/search", query_string=asked | {"q": text} | more)
        for text in (q, texts[0], "")
        for more in ({}, {"ranker": "paper"}, {"facets": True, "explain": True, "passages": True})
    ]
    answers += [
        http.get("/api/sentiment-map", query_string={"category": texts}),
        http.get("/api/autocomplete", query_string={"q": texts[0]}),
        http.post("/api/suggest", json=asked | {"tags": [each[:50] for each in texts] * 5}),
    ]
    assert {each.status_code for each in answers} <= {200, 400}
    assert count > 1 or answers[0].status_code == 200


def test_a_visitor_is_not_given_the_operators_advice(settings, caplog):
    with Worthwalk(settings) as empty:
        answer = create_app(empty).test_client().get(f"/api/search?{AT}")
    assert (answer.status_code, answer.json) == (503, {"error": UNAVAILABLE, "code": "unavailable"})
    assert "worthwalk index" in caplog.text


def test_an_id_may_hold_any_character(http):
    assert http.get("/api/places/http:%2F%2Fa%2Fb%3Fc").json["features"][0]["id"] == "http://a/b?c"


def test_a_route_downloads_as_gpx(http):
    answer = http.get(f"/api/route?{FROM}&to_place=cafe-3&format=gpx")
    assert answer.mimetype == "application/gpx+xml"
    assert b"<trkpt" in answer.data


def test_a_long_answer_is_compressed_for_those_who_ask(http):
    packed = http.get(f"/api/search?{AT}", headers={"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(packed.data)) == http.get(f"/api/search?{AT}").json


def test_metrics_count_requests_by_endpoint(town):
    http = create_app(town).test_client()
    http.get(f"/api/search?q=secret&{AT}")
    text = http.get("/metrics").text
    assert 'duration_seconds_count{endpoint="api.search",status="200"} 1.0' in text
    assert "worthwalk_places 13.0" in text
    assert "secret" not in text


def timed_out(status, body):
    return status, body | {"timed_out": True}


def shard_lost(status, body):
    return status, body | {"_shards": {"total": 2, "successful": 1, "failed": 0}}


def quoting_the_query(status, body):
    return refusal(500, "query_shard_exception", "could not parse secret at 48.137")


@pytest.mark.parametrize("mishap", [timed_out, shard_lost, quoting_the_query])
def test_less_than_a_whole_answer_is_a_503_that_logs_no_query(client, town, mishap, caplog):
    def interfere(method, path, body, forward):
        return mishap(*forward(body)) if "/_search" in path else forward(body)

    with relayed(client, town.settings, interfere) as through, Worthwalk(through) as worthwalk:
        http = create_app(worthwalk).test_client()
        with caplog.at_level(logging.INFO):
            assert http.get(f"/api/search?q=secret&ranker=paper&{AT}").status_code == 503
        assert http.get("/api/health").status_code == 503
        assert "worthwalk_up 0.0" in http.get("/metrics").text
    assert "answered 503" in caplog.text
    assert "secret" not in caplog.text
    assert "48.137" not in caplog.text


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda each: each.path)
def test_requests_made_from_the_description_get_answers_that_fit_it(town, endpoint):
    description = schemathesis.openapi.from_wsgi("/api/openapi.json", create_app(town))
    operation = description[endpoint.path][endpoint.method]
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @hypothesis_settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def ask(case, in_town):
        # A random position is outside the data, and would stop every request at the door.
        for values in (case.query, case.body) if in_town else ():
            for name in values if isinstance(values, dict) else ():
                if name.endswith(("lat", "lon")) and name in endpoint.question.model_fields:
                    values[name] = HERE[name[-3:]] + 0.0001 * len(name)
        case.call_and_validate(
            headers={"Accept-Encoding": "identity"},
            checks=[not_a_server_error, response_schema_conformance],
        )

    ask()


def test_hundreds_of_time_zones_fit_in_one_search(settings):
    rows = (files("tzdata") / "zoneinfo/zone.tab").read_text().splitlines()
    corners = [re.findall(r"([+-]\d\d)(\d\d)\d*([+-]\d{3})(\d\d)", row) for row in rows]
    positions = [
        (
            float(lat) + copysign(int(north) / 60, float(lat)),
            float(lon) + copysign(int(east) / 60, float(lon)),
        )
        for [(lat, north, lon, east)] in filter(None, corners)
    ]
    hours = {"opening_hours": "Mo-Su 09:00-17:00"}
    abroad = [place(f"p{n}", lat=lat, lon=lon, **hours) for n, (lat, lon) in enumerate(positions)]
    with opened(settings, [place("here", **hours), *abroad]) as world:
        assert len(world.snapshot().generation.time_zones) > 300
        assert found(world, "here", open_at="2030-05-17T12:00Z") == ["here"]
        assert found(world, "here", open_at="2030-05-17T23:00Z") == []
