"""The real engine behind a relay that can refuse or rewrite chosen requests."""

from contextlib import contextmanager
from dataclasses import replace

import orjson
from elasticsearch import ApiError

from tests.support.servers import serving

READS = ("_search", "_count", "_mget", "_search/scroll")


def is_write(method, path):
    return method != "GET" and not path.partition("?")[0].endswith(READS)


def refusal(status, kind, reason):
    return status, {"error": {"type": kind, "reason": reason}, "status": status}


@contextmanager
def relayed(client, settings, interfere):
    """Yields settings that reach the engine through `interfere(method, path, body, forward)`.

    It returns a status and a JSON body. `forward(body)` gets those from the engine.
    """

    def answer(request, sent):
        kind = "x-ndjson" if "_bulk" in request.path else "json"
        headers = {"accept": "application/json", "content-type": f"application/{kind}"}

        def forward(body):
            try:
                answered = client.perform_request(
                    request.command, request.path, headers=headers, body=body or None
                )
            except ApiError as error:
                return error.status_code, error.body
            return answered.meta.status, answered.body

        status, body = interfere(request.command, request.path, sent, forward)
        own = {"content-type": "application/json"}
        if request.path == "/" and "OpenSearch" not in str(body):
            own["x-elastic-product"] = "Elasticsearch"
        return status, own, orjson.dumps(body)

    with serving(answer) as port:
        yield replace(settings, es_url=f"http://127.0.0.1:{port}", es_ca_file=None)
