"""A place's values by name, for updates and the journal.

A name is a field's, or that of one member of a field: `features.wifi`, `lacks.dogs`, `extra.floor`.
So a change to one member neither erases nor pins the others.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from indexer.records import Place

WITH_MEMBERS = frozenset({"features", "lacks", "extra"})
_OPPOSITE = {"features": "lacks", "lacks": "features"}


def by_member(names: Iterable[str], *places: Place) -> frozenset[str]:
    """The names, with each whole field replaced by the members that these places have in it."""
    names = frozenset(names)
    return (names - WITH_MEMBERS) | {
        f"{field}.{member}"
        for field in names & WITH_MEMBERS
        for place in places
        for member in _members(place, field)
    }


def value_at(place: Place, name: str) -> Any:
    field, _, member = name.partition(".")
    return _members(place, field).get(member) if member else getattr(place, field)


def with_values(place: Place, changed: Mapping[str, Any]) -> Place:
    place = replace(place, **{name: each for name, each in changed.items() if "." not in name})
    if all("." not in name for name in changed):
        return place
    members = {field: _members(place, field) for field in WITH_MEMBERS}
    for name, value in changed.items():
        field, _, member = name.partition(".")
        if member and value is None:
            members[field].pop(member, None)
        elif member:
            members[field][member] = value
            if field in _OPPOSITE:
                members[_OPPOSITE[field]].pop(member, None)
    return replace(
        place,
        features=tuple(sorted(members["features"])),
        lacks=tuple(sorted(members["lacks"])),
        extra=tuple(sorted(members["extra"].items())),
    )


def _members(place: Place, field: str) -> dict[str, Any]:
    return dict(place.extra) if field == "extra" else dict.fromkeys(getattr(place, field), True)
