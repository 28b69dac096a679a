"""Notes each request that this process sends to the engine, in the file that ENGINE_REQUESTS names.

Python runs this at its start, since the tests put its folder on PYTHONPATH. It waits for the
engine's client to be imported, so that a command loads no more than it would without it.
"""

import json
import os
import sys
from importlib.machinery import PathFinder


def note(method, target, body):
    line = json.dumps([method, target, (body or b"").decode(errors="replace")]) + "\n"
    # One unbuffered write, so that the lines of several processes do not mix.
    with open(os.environ["ENGINE_REQUESTS"], "ab", buffering=0) as requests:  # noqa: PTH123
        requests.write(line.encode())


def record(transport):
    send = transport.Urllib3HttpNode.perform_request

    def perform_request(node, method, target, body=None, headers=None, *args, **options):
        note(method, target, body)
        if target.partition("?")[0].endswith("/_search/template"):
            rendered = send(node, "POST", "/_render/template", body, headers)
            if rendered.meta.status == 200:
                search = json.loads(rendered.body)["template_output"]
                note("POST", "/rendered-template/_search", json.dumps(search).encode())
        return send(node, method, target, body, headers, *args, **options)

    transport.Urllib3HttpNode.perform_request = perform_request


class RecordOnImport:
    def find_spec(self, name, path=None, target=None):
        if name != "elastic_transport" or not (spec := PathFinder.find_spec(name, path)):
            return None
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute(module), record(module))
        return spec


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, RecordOnImport())
