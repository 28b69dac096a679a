"""Kinds whose name also ends the names of quite other things: a blood bank is no bank."""

from collections.abc import Iterable

from indexer.kinds.presets import Kind

_VAGUE = frozenset({
    "shop", "shop/rental", "club", "office", "amenity/bank", "amenity/school", "amenity/parking",
    "leisure/pitch", "leisure/track", "public_transport/station",
})  # fmt: skip


def is_vague(kinds: Iterable[Kind]) -> bool:
    return not _VAGUE.isdisjoint(kinds)
