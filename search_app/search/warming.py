"""Loads what a first search would otherwise wait for."""

import importlib
from itertools import islice

from indexer.kinds.cues import errand_in
from indexer.kinds.features import LANGUAGES
from indexer.kinds.lexicon import lexicon
from indexer.kinds.likeness import likeness_to_kinds
from indexer.kinds.presets import names_in_any_language
from indexer.kinds.word_lines import listed_words
from indexer.kinds.words import is_ours, label
from indexer.writing import name_starts
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.meanings import load_meanings
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.geocoding.forward import complete, scope_around
from search_app.geocoding.mapped import gazetteer_of
from search_app.presenting import this_minute
from search_app.ranking.hours import OpenHours
from search_app.understanding.phrases import phrases
from search_app.understanding.real_words import dictionary

MOST_ZONES = 4  # so that a server for a whole continent still starts quickly
_LOADED_ON_DEMAND = (
    "painless_scripts",
    "search_app.geocoding.answering",
    "search_app.search.autocomplete",
    "search_app.understanding.bare_places",
)


def warm_up_snapshot(snapshot: Snapshot) -> None:
    """Requests wait for this after every update, so it holds only what is quick the second time."""
    gazetteer_of(snapshot)
    snapshot.cached(load_meanings)
    _ = snapshot.cached(Vocabulary).empty_fields
    for language in snapshot.cached(HeldKinds).languages(None):
        lexicon(language).warm_up()
        dictionary(language)


def warm_up_process(snapshot: Snapshot) -> None:
    """What outlasts the snapshot: modules, lists of words, calendars and parsed opening hours."""
    for module in _LOADED_ON_DEMAND:
        importlib.import_module(module)
    for language in LANGUAGES:  # An unknown word is sought in each.
        dictionary(language)
        is_ours("shoes", language)
    name_starts.warm_up()
    phrases()
    listed_words()
    errand_in(["shoes"], ())
    names_in_any_language()
    label("amenity/cafe")
    likeness_to_kinds("shoes", snapshot.cached(HeldKinds).languages(None), ())
    for zone in islice(snapshot.generation.time_zones, MOST_ZONES):
        snapshot.cached(OpenHours).warm_up(zone, this_minute())
    complete(gazetteer_of(snapshot), "main street", scope_around(snapshot, None))
    if meanings := snapshot.cached(load_meanings):
        meanings.purposes.likeness(*meanings.encoder.vectors(["a first run is slow"]))
