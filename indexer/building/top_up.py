"""A build that starts from a clone of the live generation, and writes only what has changed.

It is tried only where nothing has to be forgotten: the live generation is as its build left it,
and every one of its places and reviews is still there. So no deleted word can be handed on.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
from xxhash import xxh3_128

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.arrays import load_facts, save_facts
from indexer.building.digests import Changes, Digests
from indexer.building.plan import Plan
from indexer.building.reuse import Reuse, origin_if_readable
from indexer.errors import EngineError
from indexer.generations.cloning import clone_documents
from indexer.generations.generation import Generation, open_generation
from indexer.generations.inventory import take_inventory
from indexer.generations.verification import missing_from
from indexer.writing.models import REVISED_PARTS
from indexer.writing.name_starts import NameStartsPart
from indexer.writing.recipe import Recipe
from indexer.writing.session import Session

DIGESTS_PART, _FACTS_FILE = "digests", "top-up.json"
# With fewer, a full build takes no longer.
LEAST_REVIEWS = 5_000
# The models are learnt again once this share of the places and reviews has come or changed since.
MOST_UNLEARNT_SHARE = 0.1


@dataclass(frozen=True)
class Base:
    """What a top-up starts from. Its files are copies, which no update can replace."""

    generation: Generation
    changes: Changes


class TopUp:
    """Every large build from files has one, if only to leave its digests to the next."""

    def __init__(self, session: Session, plan: Plan, recipe: Recipe, reuse: Reuse) -> None:
        self._session, self._scratch = session, reuse.scratch
        is_large = plan.source.review_count >= LEAST_REVIEWS
        self._basis = _basis_of(plan, recipe, reuse) if is_large else ""
        self._room = MOST_UNLEARNT_SHARE * (len(plan.places) + plan.source.review_count)
        self._live, self._earlier = reuse.live, None
        if self._basis and not recipe.full and self._live and not self._live.revision:
            folder = reuse.live_folder(DIGESTS_PART)
            if folder and load_facts(folder / _FACTS_FILE)["basis"] == self._basis:
                self._earlier = folder

    @property
    def is_possible(self) -> bool:
        """Whether the digests are worth comparing."""
        return self._earlier is not None

    def begin(self, digests: Digests, generation_id: str) -> Base | None:
        """Gives the new generation the live one's documents, unless a full build is needed."""
        assert self._earlier is not None
        assert self._live is not None
        client, settings = self._session.client, self._session.settings
        changes = digests.changes_since(self._earlier)
        room = load_facts(self._earlier / _FACTS_FILE)["room"]
        if changes is None or changes.count > room:
            return None
        with self._session.turn("change", "index"), suppress(EngineError):
            live = take_inventory(client, settings.name).live
            # An update raises the revision before it touches a document.
            if live is None or (live.id, live.revision) != (self._live.id, 0):
                return None
            if missing_from(client, settings.name, live, exact=True):
                return None
            parts, folder = (*REVISED_PARTS, NameStartsPart.name), self._scratch / "base"
            generation = open_generation(client, settings, live).copied(parts, folder)
            if clone_documents(client, settings.name, live, generation_id):
                self._room = room - changes.count
                return Base(generation, changes)
        return None

    def save(self, digests: Digests, folder: Path) -> None:
        if self._basis:
            digests.save(folder)
            save_facts(folder / _FACTS_FILE, {"basis": self._basis, "room": self._room})


def _basis_of(plan: Plan, recipe: Recipe, reuse: Reuse) -> str:
    """A digest of all that shapes the indices and models, but for the records. Empty if unknown."""
    files = (
        recipe.synonyms,
        recipe.hidden_phrases,
        recipe.sentiment_model,
        recipe.profiles,
        recipe.context_dictionary,
    )
    origins = reuse.origin(ADDRESSES), origin_if_readable([[f] if f else [] for f in files])
    options = recipe.language, recipe.shards, recipe.replicas
    # A mapping never loses a column that it has had.
    columns = sorted({name for place in plan.places for name, _ in place.extra})
    basis = orjson.dumps([origins, options, columns, [place.id for place in plan.places]])
    return xxh3_128(basis + plan.positions.tobytes()).hexdigest() if all(origins) else ""
