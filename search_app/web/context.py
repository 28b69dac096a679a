"""How a view reaches the data."""

from flask import current_app

from search_app.api import Worthwalk


def worthwalk() -> Worthwalk:
    instance: Worthwalk = current_app.extensions["worthwalk"]
    return instance
