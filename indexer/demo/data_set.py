"""The demo's own data set, built once and then reused."""

from dataclasses import replace

from indexer.engine.schema import install_scripts
from indexer.errors import RefusedError
from indexer.generations.inventory import take_inventory
from indexer.generations.origins import code_digest
from indexer.generations.verification import missing_from
from indexer.progress import Progress, silent
from indexer.settings import Settings
from indexer.writing.session import open_session

DEMO_NAME = "worthwalk-demo"


def prepare_demo(
    settings: Settings, *, rebuild: bool = False, progress: Progress = silent
) -> Settings:
    """The settings of the demo's data set, whatever name `settings` has. Builds it if need be."""
    settings = replace(settings, name=DEMO_NAME)
    fingerprint = code_digest()
    with open_session(settings, progress) as session:
        inventory = take_inventory(session.client, DEMO_NAME)
        if any(each.demo is None for each in inventory.whole.values()):
            raise RefusedError(
                f"The data set '{DEMO_NAME}' was not built by the demo, so the demo leaves it "
                "alone: run it with another --home or cluster."
            )
        live = inventory.live
        is_current = live is not None and live.demo == fingerprint and not rebuild
        if live and is_current and not missing_from(session.client, DEMO_NAME, live):
            install_scripts(session.client)
            return settings
    from indexer.building.build import build_index
    from indexer.demo import demo_sources

    sources = demo_sources()
    build_index(
        settings,
        places=sources.places,
        reviews=sources.reviews,
        streets=[sources.streets],
        force=True,
        full=True,
        demo=fingerprint,
        progress=progress,
    )
    return settings
