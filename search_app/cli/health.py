"""`worthwalk status` and `worthwalk doctor`."""

from typing import Any

import click

import indexer
from search_app.cli.options import echo_result
from search_app.cli.reports import counted, operation_options


@click.command()
@operation_options
def status(as_json: bool, **options: Any) -> None:
    """Show what the live data set holds, and who is writing to it.

    \b
    Example:
      worthwalk status --name porto --json
    """
    found = indexer.index_status(**options)
    by_street = f"by street ({counted(found.uncovered_places, 'place')} not covered)"
    replicas = "1 where there is a second node" if found.replicas is None else found.replicas
    rows = {
        "Data set": found.name,
        "Generation": f"{found.generation}, built {found.built_at}",
        "Previous": found.previous or "none",
        "Places": f"{found.places:,}",
        "Reviews": f"{found.reviews:,}",
        "Distances": by_street if found.has_streets else "straight lines",
        "Language": found.language,
        "Shards": found.shards,
        "Replicas": replicas,
        "Journal": counted(found.journal_entries, "entry", "entries"),
        "Writing now": "; ".join(found.writers) or "nobody",
        "Engine": f"{found.engine.kind} {found.engine.version or ''} at {found.engine.url}",
    }
    echo_result(found, [f"{label:12} {value}" for label, value in rows.items()], as_json)


@click.command()
@click.option("--repair", is_flag=True, help="First mend what can be mended with no risk to data.")
@operation_options
def doctor(as_json: bool, **options: Any) -> None:
    """Check the engine and the data set, and say how to mend each fault.

    Exits with 1 if it finds an error, and with 0 if it finds only warnings.

    \b
    Example:
      worthwalk doctor --repair
    """
    findings = indexer.diagnose(**options)
    is_healthy = all(each.severity != "error" for each in findings)
    lines = [f"{e.severity.capitalize()}: {e.problem}\n  Repair: {e.repair}" for e in findings]
    lines = lines or [f"'{options['settings'].name}' is healthy."]
    echo_result({"healthy": is_healthy, "findings": findings}, lines, as_json)
    if not is_healthy:
        raise click.exceptions.Exit(1)
