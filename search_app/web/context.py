"""How a view reaches the data and the settings."""

from flask import current_app

from search_app.api import Worthwalk
from search_app.web.publishing import Publishing


def worthwalk() -> Worthwalk:
    instance: Worthwalk = current_app.extensions["worthwalk"]
    return instance


def publishing() -> Publishing:
    checked: Publishing = current_app.extensions["publishing"]
    return checked
