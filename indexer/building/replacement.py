"""The steps that `index` and `reindex` share, from clearing up to going live."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from indexer.building.new_generation import NewGeneration
from indexer.building.plan import Plan
from indexer.building.reuse import Reuse
from indexer.engine import engine_errors
from indexer.errors import EngineError, RefusedError
from indexer.generations import Generation
from indexer.generations.inventory import take_inventory
from indexer.generations.journal import Entry, read_entries
from indexer.generations.lifecycle import refuse_if_taken, remove_leftovers
from indexer.generations.local import data_set_folder
from indexer.generations.manifest import Manifest
from indexer.generations.secret import pseudonyms_of
from indexer.progress import Progress
from indexer.settings import Settings
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.writing.catch_up import publish_in_turn
from indexer.writing.erasure import erase_take_downs, expunge_again, sweep_model
from indexer.writing.models import MODELS_PART
from indexer.writing.recipe import Recipe
from indexer.writing.session import Session, Turn, open_session
from indexer.writing.settling import settle
from indexer.writing.summary import BuildSummary


@dataclass(frozen=True)
class Before:
    live: Manifest | None
    journal: Sequence[Entry]
    pseudonyms: Pseudonyms | None = None  # for a dry run, which makes none


def _look(session: Session) -> Before:
    # In this order: every entry up to the manifest's position is then certain to be read.
    inventory = take_inventory(session.client, session.name)
    refuse_if_taken(inventory)
    entries = read_entries(session.client, session.name)
    return Before(inventory.current, entries)


def look_without_writing(settings: Settings, progress: Progress) -> Before:
    """A dry run does not install the embedded engine only to find it empty."""
    if settings.es_url is None and not data_set_folder(settings).exists():
        return Before(None, ())
    with open_session(settings, progress) as session:
        before = _look(session)
        return replace(before, pseudonyms=pseudonyms_of(session.client, session.name, before.live))


def make_room(session: Session, turn: Turn) -> Before:
    remove_leftovers(session.client, session.settings, turn.lease)
    return _look(session)


def replace_live(
    session: Session,
    turn: Turn,
    plan: Plan,
    recipe: Recipe,
    before: Before,
    reuse: Reuse,
    reindexed: Generation | None = None,
) -> BuildSummary:
    if not recipe.force and (refusal := plan.refusal(session.name, before.live)):
        raise RefusedError(refusal)
    new = NewGeneration(session, plan, recipe, reuse, turn.scratch)
    with new.removed_on_failure():
        new.run(before.live.journal_position if before.live else 0, reindexed)
        turn.lease.confirm()
    with session.progress("Going live"), session.turn("change", "index") as change:
        whole = take_inventory(session.client, session.name).whole
        if reindexed and whole[reindexed.id].bundles[MODELS_PART] != reindexed.bundles[MODELS_PART]:
            # A take-down has changed the model since this build copied it.
            sweep_model(session, change, whole[new.id])
        live, _ = publish_in_turn(session, change, new.id)
        erase_take_downs(session, change)
    notes, released_pins = new.notes, 0
    try:
        with engine_errors():
            if reindexed is None and before.live and before.journal:
                applied = before.live.journal_position
                released_pins = settle(session, plan.overlay, live.id, applied)
            remove_leftovers(session.client, session.settings, turn.lease)
            if any(each.action == "delete" for each in before.journal):
                expunge_again(session)
    except EngineError as error:
        notes.append(f"Clearing up is left to the next build. {error}")
    return replace(
        plan.summary(session.name),
        generation=live.id,
        places=live.place_count,
        reviews=live.review_count,
        positive_places=new.sentiments["positive"],
        negative_places=new.sentiments["negative"],
        released_pins=released_pins,
        reused=tuple(sorted(reuse.taken)),
        topped_up=new.topped_up,
        notes=tuple(notes),
    )
