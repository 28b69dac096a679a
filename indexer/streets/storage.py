"""Named tuples of arrays as a folder of .npy files, which processes map and share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from indexer.errors import EngineError

FORMAT_VERSION = 1
DAMAGED = "The stored streets are missing or damaged: index the data again."


def save_tables(folder: Path, name: str, tables: Mapping[str, Any], facts: dict[str, Any]) -> None:
    """Write PREFIX.FIELD.npy for each table, and last NAME.json with the facts."""
    folder.mkdir(parents=True, exist_ok=True)
    for prefix, table in tables.items():
        for field, array in table._asdict().items():
            # A new file takes the old one's name: whoever has mapped the old one keeps it whole.
            draft = folder / f"{prefix}.{field}.new.npy"
            np.save(draft, array, allow_pickle=False)
            draft.replace(folder / f"{prefix}.{field}.npy")
    (folder / f"{name}.json").write_text(json.dumps({"format": FORMAT_VERSION} | facts))


def load_facts(folder: Path, name: str) -> dict[str, Any]:
    try:
        facts: dict[str, Any] = json.loads((folder / f"{name}.json").read_text())
    except (OSError, ValueError) as error:
        raise EngineError(DAMAGED) from error
    if facts["format"] > FORMAT_VERSION:
        raise EngineError(f"The {name} were stored by a newer Worthwalk: upgrade it.")
    return facts


def load_table(folder: Path, prefix: str, kind: Any) -> Any:
    try:
        arrays = [np.load(folder / f"{prefix}.{each}.npy", mmap_mode="r") for each in kind._fields]
    except (OSError, ValueError, EOFError) as error:
        raise EngineError(DAMAGED) from error
    return kind(*map(np.asarray, arrays))
