"""Everything that happens before a request, and the formats it stores."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.building.build import build_index as build_index
    from indexer.building.reindex import reindex as reindex
    from indexer.editing.delete import delete_from_index as delete_from_index
    from indexer.editing.live import clear_journal as clear_journal
    from indexer.editing.live import list_journal as list_journal
    from indexer.editing.update import update_index as update_index
    from indexer.maintenance.doctor import diagnose as diagnose
    from indexer.maintenance.export import export_index as export_index
    from indexer.maintenance.rollback import rollback_index as rollback_index
    from indexer.maintenance.status import index_status as index_status
    from indexer.settings import Settings as Settings

# Imported on first use: a search needs this package, but none of what the writers load.
_MODULES = {
    "Settings": "settings",
    "build_index": "building.build",
    "clear_journal": "editing.live",
    "delete_from_index": "editing.delete",
    "diagnose": "maintenance.doctor",
    "export_index": "maintenance.export",
    "index_status": "maintenance.status",
    "list_journal": "editing.live",
    "reindex": "building.reindex",
    "rollback_index": "maintenance.rollback",
    "update_index": "editing.update",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'indexer' has no attribute '{name}'")
    return getattr(importlib.import_module(f"indexer.{_MODULES[name]}"), name)
