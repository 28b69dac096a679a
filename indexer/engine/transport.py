"""What the official client needs to speak to either engine, and to encode with orjson."""

import re
import threading
from collections.abc import Callable
from typing import Any

import elasticsearch
from elastic_transport import HttpHeaders, NodeConfig, Serializer, Urllib3HttpNode
from elastic_transport._node import NodeApiResponse
from elasticsearch import Elasticsearch
from elasticsearch.serializer import NdjsonSerializer, OrjsonSerializer

from indexer.engine.access import Access, ProvingConnection

REQUEST_TIMEOUT_S = 120
CONNECTIONS = 32
PRODUCT_HEADER = "x-elastic-product"
VERSIONED_MEDIA_TYPE = re.compile(r"vnd\.elasticsearch\+([\w-]+); compatible-with=\d+")


class EitherEngineNode(Urllib3HttpNode):
    """Speaks plain JSON, which both engines accept, until the server says it is Elasticsearch.

    From then on requests pass unchanged, so that version 9 answers as version 8 would.
    """

    def __init__(self, config: NodeConfig) -> None:
        super().__init__(config)
        self.is_elasticsearch = False
        self.on_unreachable: Callable[[], object] = lambda: None
        self.closed = threading.Event()

    def close(self) -> None:
        self.closed.set()
        super().close()

    def perform_request(
        self,
        method: str,
        target: str,
        body: bytes | None = None,
        headers: HttpHeaders | None = None,
        *args: Any,
        **options: Any,
    ) -> NodeApiResponse:
        if headers and not self.is_elasticsearch:
            for name in ("accept", "content-type"):
                if name in headers:
                    headers[name] = VERSIONED_MEDIA_TYPE.sub(r"\1", headers[name])
        try:
            response = super().perform_request(method, target, body, headers, *args, **options)
        except elasticsearch.ConnectionError:
            self.on_unreachable()  # The client tries again after this.
            raise
        if PRODUCT_HEADER in response.meta.headers:
            self.is_elasticsearch = True
        else:
            response.meta.headers[PRODUCT_HEADER] = "Elasticsearch"
        return response


class OrjsonLinesSerializer(NdjsonSerializer):
    json_dumps = OrjsonSerializer.json_dumps
    json_loads = OrjsonSerializer.json_loads


SERIALIZERS: dict[str, Serializer] = {
    "application/json": OrjsonSerializer(),
    "application/vnd.elasticsearch+json": OrjsonSerializer(),
    "application/x-ndjson": OrjsonLinesSerializer(),
    "application/vnd.elasticsearch+x-ndjson": OrjsonLinesSerializer(),
}


def client_for(url: str, **options: Any) -> Elasticsearch:
    """A client that has sent nothing yet. `url` holds a port and no credentials."""
    return Elasticsearch(
        url,
        node_class=EitherEngineNode,
        serializers=SERIALIZERS,
        request_timeout=REQUEST_TIMEOUT_S,
        connections_per_node=CONNECTIONS,
        **options,
    )


def embedded_client(
    access: Access, find: Callable[[], Access] | None = None, **options: Any
) -> Elasticsearch:
    """A client of an embedded engine. Each new connection asks `find` where the engine is now."""
    client = client_for(access.url, **options)
    pool = node_of(client).pool
    pool.ConnectionCls = ProvingConnection
    pool.conn_kw["find"] = find or (lambda: access)
    return client


def node_of(client: Elasticsearch) -> EitherEngineNode:
    (node,) = client.transport.node_pool.all()
    assert isinstance(node, EitherEngineNode)
    return node
