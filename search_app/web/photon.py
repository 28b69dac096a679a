"""Photon's protocol, so that its clients can be pointed at /photon."""

from functools import partial
from importlib.metadata import version

from flask import Blueprint, Response

from indexer.errors import InputError
from search_app.geocoding.photon import requests
from search_app.parameters import parse
from search_app.web.api import json_response, query_string
from search_app.web.context import worthwalk
from search_app.web.languages import accepted_language

blueprint = Blueprint("photon", __name__, url_prefix="/photon")


@blueprint.get("/status", strict_slashes=False)
def status() -> Response:
    built_at = worthwalk().snapshot().generation.built_at.replace("+00:00", "Z")
    facts = {"import_date": built_at, "version": version("worthwalk"), "git_commit": ""}
    return json_response({"status": "Ok", **facts})


@blueprint.errorhandler(InputError)
def _refusal(error: InputError) -> Response:
    return json_response({"message": str(error)}, error.http_status)


def _respond(model: type[requests.PhotonRequest]) -> Response:
    values = query_string(model)
    values.setdefault("lang", accepted_language() or "default")
    return json_response(worthwalk().photon(parse(model, values)))


for _name, _model in requests.BY_PATH.items():
    blueprint.add_url_rule(f"/{_name}", _name, partial(_respond, _model), strict_slashes=False)
