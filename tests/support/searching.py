"""Opening a small world and asking it questions."""

from contextlib import contextmanager

from search_app import Worthwalk
from tests.support.worlds import CENTRE, index_world

HERE = CENTRE._asdict()


@contextmanager
def opened(settings, places, reviews=(), streets=None, **options):
    index_world(settings, places, reviews, streets, **options)
    with Worthwalk(settings) as worthwalk:
        yield worthwalk


def facts(answer):
    return [feature["properties"] for feature in answer["features"]]


def ids(answer):
    return [each["id"] for each in facts(answer)]


def found(worthwalk, q="", **options):
    """The ids that a search from the centre gives."""
    return ids(worthwalk.search(q, **HERE | options))
