"""A stand-in for Nominatim and Overpass on loopback, which knows one area: an OSM file.

with stand_in(path, "Testville") as server:
    fetch_area("Testville", folder, overpass_url=server.url, nominatim_url=server.url)
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import osmium

KINDS = {"n": "node", "w": "way", "r": "relation"}


def elements_of(path):
    for each in osmium.FileProcessor(path):
        element = {"type": KINDS[each.type_str()], "id": each.id, "tags": dict(each.tags)}
        if each.is_node():
            yield element | {"lat": each.lat, "lon": each.lon}
        elif each.is_way():
            yield element | {"nodes": [node.ref for node in each.nodes]}
        else:
            members = [{"type": KINDS[m.type], "ref": m.ref, "role": m.role} for m in each.members]
            yield element | {"members": members}


def boundary_of(name, elements):
    lats, lons = ([e[key] for e in elements if key in e] for key in ("lat", "lon"))
    south, north, west, east = min(lats), max(lats) + 1e-4, min(lons), max(lons) + 1e-4
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {
        "display_name": name,
        "osm_type": "relation",
        "osm_id": 1,
        "lat": south,
        "lon": west,
        "importance": 0.5,
        "boundingbox": [south, north, west, east],
        "geojson": {"type": "Polygon", "coordinates": [ring]},
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = parse_qs(urlsplit(self.path).query)["q"][0]
        known = asked.casefold() == self.server.area.casefold()
        self.answer([boundary_of(asked, self.server.elements)] if known else [])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.queries.append(parse_qs(body)["data"][0])
        self.answer({"elements": self.server.elements} | self.server.extra)

    def answer(self, value):
        self.server.headers_seen.append(self.headers)
        body = json.dumps(value).encode()
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(path, area):
    """`server.queries` lists what Overpass was asked, and `server.extra` joins its answers."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.area, server.elements = area, list(elements_of(path))
        server.queries, server.headers_seen, server.extra = [], [], {}
        server.statuses = []  # of its next answers
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
