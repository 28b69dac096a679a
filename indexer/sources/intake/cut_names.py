"""A Shapefile's column names, which are cut after ten letters, made whole where that is sure."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from indexer.sources.formats.files import Records
from indexer.sources.formats.headings import column_key
from indexer.sources.providers import tagged
from indexer.sources.usual_names import IN_PLACES

NAME_LENGTH = 10

_SPELLINGS = {
    field: [*usual, *tagged.SPELLINGS.get(field, "").split()] for field, usual in IN_PLACES.items()
}


def with_whole_names(records: Records, chosen: Collection[str]) -> Records:
    """The columns that the user has `chosen` keep their names."""
    whole = cache(lambda names: _whole_names(names, set(map(column_key, chosen))))
    for line, record in records:
        if isinstance(record, dict):
            record = dict(zip(whole(tuple(record)), record.values(), strict=True))
        yield line, record


def _whole_names(names: Sequence[str], chosen_keys: Collection[str]) -> list[str]:
    keys = set(map(column_key, names))
    lacking = {field: usual for field, usual in _SPELLINGS.items() if keys.isdisjoint(usual)}
    # GDAL calls the second of two that are cut alike `addr_hou_1`; nothing tells which is which.
    clashes = {name[:8] for name in names if re.fullmatch(r".{8}_\d", name)}

    def whole(name: str) -> str:
        key = column_key(name)
        if len(name) != NAME_LENGTH or name[:8] in clashes or key in chosen_keys:
            return name
        fits = {
            field: min(longer, key=len)
            for field, usual in _SPELLINGS.items()
            if (longer := [each for each in usual if each.startswith(key)])
        }
        # "business_a" could be an area as well as an address. Without a name, nothing is read.
        is_telling = len(re.split("[_: ]", name)[-1]) > 1 or "name" in fits
        is_sure = len(fits) == 1 and fits.keys() <= lacking.keys() and is_telling
        return next(iter(fits.values())) if is_sure else name

    renamed = list(map(whole, names))
    return renamed if len(set(renamed)) == len(names) else list(names)
