"""The answer to a request that failed."""

from flask import Response

from indexer.errors import Code
from search_app.answers import Failure
from search_app.web.api import json_response


def failure(code: Code, sentence: str, status: int) -> Response:
    return json_response(Failure(error=sentence, code=code), status)
