"""The `worthwalk` command. A subcommand's module is imported only when it runs."""

import atexit
import gc
import importlib
import os
import sys

import click

from indexer.errors import WorthwalkError

# A module of this package, and the subcommands that it defines.
_MODULES = {
    "build": ("index", "reindex"),
    "crawl": ("crawl",),
    "evaluation": ("compare", "evaluate"),
    "geocoding": ("geocode", "reverse"),
    "health": ("doctor", "status"),
    "operations": ("delete", "export", "journal", "rollback", "undo", "update", "upgrade"),
}
_IN_OWN_MODULE = (
    "demo",
    "engine",
    "plan",
    "route",
    "search",
    "sentiment",
    "serve",
    "suggest",
    "trec",
)
COMMANDS = {name: module for module, names in _MODULES.items() for name in names}
COMMANDS |= {name: name for name in _IN_OWN_MODULE}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(
    cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="worthwalk")
def worthwalk() -> None:
    """Find the places worth going to: by text match, review sentiment and street distance.

    \b
    Example:
      worthwalk index --places city.osm.pbf --streets city.osm.pbf
      worthwalk search "pizza" --lat 48.137 --lon 11.575
    """


def main() -> None:
    # Collecting garbage during imports, and again at exit, was a third of a search's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Our products are small, and BLAS's idle threads spin on cores that the engine needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        worthwalk()
    except WorthwalkError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
