"""Checks a request against Elasticsearch's published specification, which npm installs."""

from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import orjson

from tests.specification.values import (
    Types,
    ViolationError,
    by_name,
    require,
)

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
MAJOR_VERSIONS = (8, 9)


def violations(method, target, body=""):
    """A sentence for each version of Elasticsearch whose specification the request breaks."""
    found = []
    for major in MAJOR_VERSIONS:
        try:
            specification(major).check(method, target, body)
        except ViolationError as violation:
            found.append(f"Elasticsearch {major}: {violation}, in {method} {target} {body[:300]}")
    return found


@cache
def specification(major):
    schema = NODE_MODULES / f"elasticsearch-spec-{major}" / "dist" / "schema.json"
    return Specification(orjson.loads(schema.read_bytes()))


class Specification:
    def __init__(self, schema):
        self.types = Types(schema["types"])
        routes = [
            (url["path"].strip("/").split("/"), url["methods"], endpoint)
            for endpoint in schema["endpoints"]
            for url in endpoint["urls"]
            if endpoint["request"]
        ]
        # As in the engine, a fixed word in a path wins over a variable.
        self.routes = sorted(routes, key=lambda route: ["{" in each for each in route[0]])
        self.words = set(_words(schema["types"]))
        self.passed = set()
        self._addressed = cache(self._address)

    def check(self, method, target, body):
        endpoint, request = self._addressed(method, target)
        if not body:
            require(not endpoint["requestBodyRequired"], ["body"], "is missing")
            return
        require(request["body"]["kind"] != "no_body", ["body"], "is not allowed")
        for where, value, kind in _parts(self.types, endpoint["name"], request, body):
            shape = (endpoint["name"], str(kind.get("type")), self._shape(value))
            if shape not in self.passed:
                check = (
                    self.types.check_object if kind["kind"] == "properties" else self.types.check
                )
                check(value, kind, [where])
                self.passed.add(shape)

    def _address(self, method, target):
        url = urlsplit(target)
        endpoint = self._endpoint(method, url.path.strip("/").split("/"))
        request = self.types.resolve({"type": endpoint["request"]})
        self._check_parameters(parse_qsl(url.query, keep_blank_values=True), request)
        return endpoint, request

    def _endpoint(self, method, segments):
        for pattern, methods, endpoint in self.routes:
            if method in methods and len(pattern) == len(segments) and _fits(pattern, segments):
                return endpoint
        raise ViolationError(["path"], "is no endpoint for this method")

    def _check_parameters(self, parameters, request):
        common = [("_spec_utils", each) for each in request.get("attachedBehaviors", ())]
        shared = [each for key in common for each in self.types.definitions[key]["properties"]]
        known = by_name([*shared, *request["query"]])
        for name, text in parameters:
            require(name in known, ["query", name], "is an unknown parameter")
            fits = any(self._has_type(each, known[name]["type"]) for each in _readings(text))
            require(fits, ["query", name], f"cannot be {text!r}")
        for each in request["query"]:
            given = each["name"] in dict(parameters)
            require(given or not each["required"], ["query"], f"lacks {each['name']}")

    def _has_type(self, value, kind):
        try:
            self.types.check(value, kind, [])
        except ViolationError:
            return False
        return True

    def _shape(self, value):
        """All of a value that a type can depend on, so that each shape is checked once."""
        if isinstance(value, dict):
            return tuple((key, self._shape(each)) for key, each in value.items())
        if isinstance(value, list):
            return frozenset(map(self._shape, value))
        return (type(value), value) if value in self.words else type(value)


def _words(node):
    """Every value that the specification names: its literals, and the members of its enums."""
    if isinstance(node, list):
        for each in node:
            yield from _words(each)
    elif isinstance(node, dict):
        if node.get("kind") == "literal_value":
            yield node["value"]
        yield from by_name(node.get("members", ()))
        for key in ("properties", "type", "items", "value", "body", "generics"):
            yield from _words(node.get(key))


def _fits(pattern, segments):
    return all(
        # No index's name starts with an underscore, so that is a mistyped endpoint.
        (each == "_all" or not each.startswith("_"))
        if part == "{index}"
        else "{" in part or part == each
        for part, each in zip(pattern, segments, strict=True)
    )


def _readings(text):
    """What a query parameter's text could stand for."""
    yield from (text, text.split(","))
    try:
        yield orjson.loads(text or "true")
    except orjson.JSONDecodeError:
        return


def _parts(types, endpoint, request, body):
    """The name, value and type of each JSON text in a body."""
    if endpoint not in ("bulk", "msearch"):
        kind = request["body"].get("value") or request["body"] | {
            "inherits": request.get("inherits")
        }
        yield "body", _parsed(body, "body"), kind
        return
    require(body.endswith("\n"), ["body"], "must end with a newline")
    item = request["body"]["value"]["value"]
    header_kind, second_kind, *_ = (item if endpoint == "bulk" else types.resolve(item)["type"])[
        "items"
    ]
    lines = enumerate(body[:-1].split("\n"), 1)
    for number, line in lines:
        where = f"line {number}"
        header = _parsed(line, where)
        yield where, header, header_kind
        if "delete" in header:
            continue
        number, line = next(lines, (None, None))
        require(line is not None, [where], "lacks the line that must follow it")
        where = f"line {number}"
        # The specification leaves a document to be indexed open.
        if endpoint == "msearch" or "update" in header:
            yield where, _parsed(line, where), second_kind


def _parsed(text, where):
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise ViolationError([where], "is not JSON") from None
