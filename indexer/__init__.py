"""Everything that happens before a request, and the formats it stores."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.building.build import build_index as build_index
    from indexer.building.delete import delete_from_index as delete_from_index
    from indexer.building.doctor import diagnose as diagnose
    from indexer.building.editing import clear_journal as clear_journal
    from indexer.building.editing import list_journal as list_journal
    from indexer.building.export import export_index as export_index
    from indexer.building.reindex import reindex as reindex
    from indexer.building.rollback import rollback_index as rollback_index
    from indexer.building.status import index_status as index_status
    from indexer.building.update import update_index as update_index
    from indexer.settings import Settings as Settings

# Imported on first use: a search needs this package, but none of what the writers load.
_MODULES = {
    "Settings": "settings",
    "build_index": "building.build",
    "clear_journal": "building.editing",
    "delete_from_index": "building.delete",
    "diagnose": "building.doctor",
    "export_index": "building.export",
    "index_status": "building.status",
    "list_journal": "building.editing",
    "reindex": "building.reindex",
    "rollback_index": "building.rollback",
    "update_index": "building.update",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'indexer' has no attribute '{name}'")
    return getattr(importlib.import_module(f"indexer.{_MODULES[name]}"), name)
