"""The language files, each of which maps English templates to its own."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from indexer.errors import InputError

BUILT_IN = Path(__file__).with_name("languages")
PLACEHOLDER = re.compile(r"\{(\w+)\}")

# A template, or one for each of the language's plural categories.
Entry = str | Mapping[str, str]
Catalogue = Mapping[str, Entry]


@cache
def catalogues(own_folder: Path | None = None) -> dict[str, Catalogue]:
    """By a tag in lower case. The operator's entries overrule ours, one by one."""
    if own_folder and not own_folder.is_dir():
        raise InputError(f"WORTHWALK_TRANSLATIONS names {own_folder}, which is not a folder.")
    found: dict[str, Catalogue] = {}
    for folder in filter(None, (BUILT_IN, own_folder)):
        for path in sorted(folder.glob("*.toml")):
            tag = path.stem.lower()
            found[tag] = {**found.get(tag, {}), **_read(path)}
    return found


def _read(path: Path) -> Catalogue:
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", path.stem):
        raise InputError(f"{path} must be named for its language, as fr.toml or pt-BR.toml are.")
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as TOML ({error}).") from None
    for key, entry in entries.items():
        forms = entry if isinstance(entry, dict) else {"other": entry}
        if "other" not in forms or not all(isinstance(each, str) for each in forms.values()):
            raise InputError(f'In {path}, "{key}" must be a text, or plural forms with "other".')
        used = {name for form in forms.values() for name in PLACEHOLDER.findall(form)}
        if unknown := used - set(PLACEHOLDER.findall(key)):
            raise InputError(f'In {path}, "{key}" has no placeholder {{{min(unknown)}}}.')
    return entries
