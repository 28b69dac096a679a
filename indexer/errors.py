"""Failures a user can act on. Each message is one sentence that says what to do next."""


class WorthwalkError(Exception):
    """The command line prints these as one line, and the HTTP API answers them as JSON."""

    exit_status = 1
    http_status = 500


class InputError(WorthwalkError):
    """A file, option or parameter is missing, malformed or past a limit."""

    exit_status = 2
    http_status = 400


class NotFoundError(InputError):
    """No such place, or no route between two positions."""

    http_status = 404


class EngineError(WorthwalkError):
    """The engine cannot be reached, holds no such data set, or could not finish the work."""

    exit_status = 3
    http_status = 503


class RefusedError(WorthwalkError):
    """Going on would lose data or clash with another writer. Nothing was changed."""

    exit_status = 4
    http_status = 409
