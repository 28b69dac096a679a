"""Failures a user can act on. Each message is one sentence that says what to do next."""

from pathlib import Path
from typing import Literal

# What went wrong, for programs. Unlike a message, a code keeps its spelling and meaning.
Code = Literal[
    "invalid_request",
    "outside_data",
    "destination_outside_data",
    "no_streets",
    "too_many_words",
    "must_does_not_fit",
    "destination_too_far",
    "nothing_to_swap",
    "not_found",
    "unknown_place",
    "unreachable",
    "operator_only",
    "refused",
    "body_too_large",
    "rate_limited",
    "server_error",
    "unavailable",
]


class WorthwalkError(Exception):
    """The command line prints these as one line, and the HTTP API answers them as JSON."""

    exit_status = 1
    http_status = 500
    code: Code = "server_error"

    def __init__(self, *message: object, code: Code | None = None) -> None:
        super().__init__(*message)
        if code:
            self.code = code


class InputError(WorthwalkError):
    """A file, option or parameter is missing, malformed or past a limit."""

    exit_status = 2
    http_status = 400
    code: Code = "invalid_request"


class NotFoundError(InputError):
    """No such place, or no route between two positions."""

    http_status = 404
    code: Code = "not_found"


class EngineError(WorthwalkError):
    """The engine cannot be reached, holds no such data set, or could not finish the work."""

    exit_status = 3
    http_status = 503
    code: Code = "unavailable"


class RefusedError(WorthwalkError):
    """Going on would lose data or clash with another writer. Nothing was changed."""

    exit_status = 4
    http_status = 409
    code: Code = "refused"


class DamagedError(EngineError):
    """A file in this host's copy of a data set is missing, or not as it was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is missing or damaged: delete its folder to fetch it again.")
        self.folder = path.parent


class TooNewError(WorthwalkError):
    """A later release wrote it. Also an InputError for a user's file, and else an EngineError."""


class _TooNewFileError(TooNewError, InputError): ...


class _TooNewDataError(TooNewError, EngineError): ...


def check_version(what: str, found: float, known: int, *, users_file: bool = False) -> None:
    if found > known:
        error = _TooNewFileError if users_file else _TooNewDataError
        raise error(f"{what} is in format {found:g}, from a newer Worthwalk, so upgrade this one.")


def outside_data(role: str, problem: str) -> InputError:
    """`role` is what the position is to the request, such as "start" or "destination"."""
    code: Code = "destination_outside_data" if role == "destination" else "outside_data"
    return InputError(f"The {role} {problem}.", code=code)
