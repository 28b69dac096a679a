"""A secured cluster, played by a TLS gate in front of the real engine."""

import base64
import json
import socket
import ssl
import traceback
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pytest
import trustme
from elastic_transport import HttpHeaders
from elasticsearch.helpers import bulk

from indexer.engine import connect, engine_errors, engine_info
from indexer.errors import EngineError, InputError
from indexer.settings import Settings
from tests.support.commands import run_worthwalk
from tests.support.servers import serving

PASSWORD = "s3cret p@ss/wörd"
JSON = {"content-type": "application/json"}


def basic(user):
    return "Basic " + base64.b64encode(f"{user}:{PASSWORD}".encode()).decode()


@pytest.fixture(scope="module")
def secured(client, tmp_path_factory):
    """Settings with no credentials yet. `reader` lacks the privilege to ask for the version."""
    authority = trustme.CA()
    ca_file = tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(ca_file)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    node = client.transport.node_pool.get()

    def gate(request, body):
        given, path = request.headers["authorization"], request.path.removeprefix("/es")
        if given not in (basic("ann"), basic("reader"), "ApiKey s3cretKey=="):
            return 401, {"content-type": "text/plain"}, f"Refused: {given}".encode()
        if given == basic("reader") and (path == "/" or request.command == "PUT"):
            return 403, JSON, b'{"error": {"reason": "action is unauthorized"}}'
        # The session's own credentials, if its cluster needs any.
        headers = HttpHeaders(client._headers)
        headers.update(
            {
                key: request.headers[key]
                for key in ("accept", "content-type")
                if key in request.headers
            }
        )
        meta, answer = node.perform_request(request.command, path, body, headers)
        product = {"x-elastic-product": "Elasticsearch"} if node.is_elasticsearch else {}
        return meta.status, {"content-type": meta.headers["content-type"], **product}, answer

    with serving(gate, tls=tls) as port:
        yield Settings(es_url=f"https://127.0.0.1:{port}/es/", es_ca_file=ca_file)


def with_password_in_url(settings, password=PASSWORD):
    url = settings.es_url.replace("://", f"://ann:{quote(password, safe='')}@")
    return replace(settings, es_url=url)


@pytest.mark.parametrize(
    "sign_in",
    [
        lambda settings: replace(settings, es_user="ann", es_password=PASSWORD),
        lambda settings: replace(settings, es_api_key="s3cretKey=="),
        with_password_in_url,
    ],
    ids=["password", "key", "url"],
)
def test_writing_and_searching_over_tls(secured, settings, sign_in):
    with connect(sign_in(secured)) as client:
        bulk(
            client, [{"_index": settings.name, "name": "Süß", "slots": np.arange(2)}], refresh=True
        )
        [hit] = client.search(index=settings.name)["hits"]["hits"]
        assert hit["_source"] == {"name": "Süß", "slots": [0, 1]}
        assert "s3cret" not in repr(client) + repr(engine_info(client))


def test_an_account_that_may_only_read(secured, settings, client):
    client.index(index=settings.name, document={"name": "Juniper"}, refresh=True)
    with connect(replace(secured, es_user="reader", es_password=PASSWORD)) as reader:
        assert reader.count(index=settings.name)["count"] == 1
        assert engine_info(reader).version is None
        with pytest.raises(EngineError, match="lacks a privilege"), engine_errors():
            reader.index(index=settings.name, id="1", document={})


def test_status_prints_the_url_without_its_password(secured):
    done = run_worthwalk(with_password_in_url(secured), "engine", "status")
    assert done.returncode == 0
    assert f"is running at {secured.es_url.rstrip('/')}" in done.stdout
    assert "s3cret" not in done.stdout + done.stderr


def test_wrong_credentials_are_not_repeated_even_in_a_traceback(secured):
    key = "s3cretButWrong"
    for settings in (with_password_in_url(secured, key), replace(secured, es_api_key=key)):
        with pytest.raises(EngineError, match="did not accept the credentials") as failure:
            connect(settings)
        assert key not in "".join(traceback.format_exception(failure.value))


def test_a_certificate_from_another_authority_is_refused(secured):
    with pytest.raises(EngineError, match="WORTHWALK_ES_CA_FILE"):
        connect(with_password_in_url(replace(secured, es_ca_file=None)))


def test_a_missing_ca_file_is_named(secured, tmp_path):
    with pytest.raises(InputError, match=r"none\.pem"):
        connect(replace(secured, es_ca_file=tmp_path / "none.pem"))


def test_an_unreachable_engine_is_one_sentence_and_a_failing_status():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = run_worthwalk(Settings(es_url=f"http://ann:s3cret@{address}"), "engine", "status")
    [line] = done.stderr.splitlines()
    assert line.startswith(f"Error: The engine at http://{address} cannot be reached")
    assert done.returncode == EngineError.exit_status


def greeting(version):
    body = json.dumps({"version": {"number": version}}).encode()
    return 200, JSON | {"x-elastic-product": "Elasticsearch"}, body


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, {"content-type": "text/html"}, b"<h1>Welcome</h1>"), "does not answer as"),
        ((404, {"content-type": "text/html"}, b"Not found"), "does not answer as"),
        ((200, JSON, b'{"version": {"number": "9.1"}}'), "does not answer as"),
        (greeting("7.17.3"), "needs Elasticsearch 8 or later"),
    ],
)
def test_another_kind_of_server_is_refused(answer, message):
    with serving(lambda *request: answer) as port, pytest.raises(EngineError, match=message):
        connect(Settings(es_url=f"http://127.0.0.1:{port}"))


def test_elasticsearch_9_is_asked_to_answer_as_8():
    accepted = []

    def answer(request, body):
        accepted.append(request.headers["accept"])
        return greeting("9.5.2")

    with serving(answer) as port, connect(Settings(es_url=f"http://127.0.0.1:{port}")) as client:
        assert engine_info(client).kind == "Elasticsearch"
    assert accepted == ["application/json", "application/vnd.elasticsearch+json; compatible-with=8"]
