"""Every English template that a visitor may be shown, read from the source and from its tables."""

import re
from pathlib import Path
from typing import get_args

import search_app
from indexer.kinds.pursuits import all_pursuits
from indexer.meaning.qualities import NO_QUALITY, qualities_asked_by_words
from indexer.records import Aspect
from search_app.planning.themes import MEALS, Theme, themes
from search_app.ranking.ranker import LABELS
from search_app.routing.steps import COMPASS, TURNS
from search_app.suggestions import reasons
from search_app.suggestions.trips import trip_rules
from search_app.understanding import labels, report

_CALL = re.compile(r"""\b(?:say|t|tPieces)\(\s*(["'])(.+?)\1\s*[,)]""")


def all_templates():
    files = Path(search_app.__file__).parent.rglob("*")
    sources = (each for each in files if each.suffix in (".py", ".js", ".html"))
    written = [text for each in sources for _, text in _CALL.findall(each.read_text("utf-8"))]
    return list(dict.fromkeys([*written, *_from_tables()]))


def _from_tables():
    for table in (LABELS, labels.SETTINGS, labels.PRICES, report.RELATIONS):
        yield from table.values()
    yield from COMPASS
    yield from (words.format(side=side) for *_, words in TURNS for side in ("left", "right"))
    yield from (reasons.MEETS, reasons.NEARLY_MEETS, reasons.DESCRIBED, reasons.REVIEWED)
    yield from (f"Suits {each.called}" for each in trip_rules().values())
    yield from (each.words[0] for each in all_pursuits().values())
    yield from map(labels.label_of_merit, get_args(Aspect))
    qualities = qualities_asked_by_words() - {NO_QUALITY}
    yield from map(labels.label_of_quality, sorted(qualities))
    meals = [each.name for each in MEALS]
    purposes = [each.purpose for each in (Theme, *themes())]
    yield from (*meals, *(f"For {each}." for each in (*meals, *purposes)))
