"""Positions that are valid but wrong: swapped, without their minus sign, or in another country."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from indexer.countries import country_of, time_zone_of
from indexer.geometry import on_sphere_m, straight_line_m
from indexer.sources.rows.country_names import country_named, english_name, is_part_of
from indexer.sources.rows.positions import SWAPPED, ZERO_POSITION

WRONG_SIGN = "minus sign lost or added"
OTHER_COUNTRY = "position outside its country"

SAME_REGION_M = 100_000
FAR_AWAY_M = 1_000_000
SAME_TOWN_M = 25_000
# A real branch is seldom this many times nearer to the others in the mirror than on the map.
MIRROR_ADVANTAGE = 40
# About 20 km. Borders are simplified, and a place near one may be addressed from across it.
BORDER_DEGREES = 0.2
SAMPLE_SIZE = 200
COUNTRIES_NAMED = 8

_T = TypeVar("_T")
_Pair = tuple[float, float]


def sample_of(items: Sequence[_T]) -> Sequence[_T]:
    return items[:: len(items) // SAMPLE_SIZE + 1]


def looks_swapped(positions: Sequence[_Pair], near: Sequence[_Pair]) -> bool:
    """Whether a whole file's positions make sense only the other way round.

    `near` are positions known to be right, such as the streets' or other files'.
    """
    sample = np.array(positions)
    if np.abs(sample[:, 1]).max() > 90:
        return False
    if len(near):
        known = np.array(near)[:, :, np.newaxis]
        as_given, swapped = (
            np.median(straight_line_m(known[:, 0], known[:, 1], lat, lon).min(axis=0))
            for lat, lon in (sample.T, sample.T[::-1])
        )
        if min(as_given, swapped) < SAME_REGION_M:
            return bool(as_given > 3 * SAME_REGION_M)
    implausible = sum(
        _is_uninhabited(lat, lon) and not _is_uninhabited(lon, lat) for lat, lon in sample
    )
    return bool(implausible > 0.8 * len(sample))


def _is_uninhabited(lat: float, lon: float) -> bool:
    return not -60 < lat < 79 or time_zone_of(lat, lon).startswith("Etc/")  # the open sea


def strays(positions: Sequence[_Pair]) -> dict[int, str]:
    """Rows far from the rest of their file that are plainly mistakes, each with its cause."""
    if len(positions) < 3:
        return {}
    points = np.array(positions)
    lat, lon = points.T
    centre = np.median(lat), np.median(lon)
    distance_m = straight_line_m(*centre, lat, lon)
    far = distance_m > FAR_AWAY_M
    found = dict.fromkeys([*_wrong_signs(points, 0), *_wrong_signs(points, 1)], WRONG_SIGN)
    found |= dict.fromkeys(np.flatnonzero(far & ((lat == 0) | (lon == 0))).tolist(), ZERO_POSITION)
    if np.median(distance_m) < SAME_REGION_M:
        swapped = far & (straight_line_m(*centre, lon, lat) < SAME_REGION_M)
        found |= dict.fromkeys(np.flatnonzero(swapped).tolist(), SWAPPED)
    return found


def _wrong_signs(points: NDArray[np.float64], axis: int) -> list[int]:
    """Rows alone on their side of the equator or of Greenwich, whose mirror image fits the rest."""
    is_negative = points[:, axis] < 0
    if 2 * is_negative.sum() == len(points):
        return []
    is_odd = is_negative if 2 * is_negative.sum() < len(points) else ~is_negative
    if not is_odd.any():
        return []
    from scipy.spatial import KDTree

    rest, odd = KDTree(on_sphere_m(*points[~is_odd].T)), points[is_odd]
    mirrored = odd * ((-1, 1) if axis == 0 else (1, -1))
    mirrored_m, _ = rest.query(on_sphere_m(*mirrored.T), distance_upper_bound=FAR_AWAY_M)
    found = []
    for each in np.flatnonzero(np.isfinite(mirrored_m)).tolist():
        if _is_uninhabited(*mirrored[each]):
            continue
        if _is_uninhabited(*odd[each]):
            needed_m = 3 * mirrored_m[each]
        elif mirrored_m[each] < SAME_TOWN_M:
            needed_m = MIRROR_ADVANTAGE * mirrored_m[each]
        else:
            continue
        apart_m, _ = rest.query(
            on_sphere_m(*odd[each])[0], distance_upper_bound=max(needed_m, 2 * SAME_REGION_M)
        )
        if np.isinf(apart_m):
            found.append(each)
    return [int(row) for row in np.flatnonzero(is_odd)[found]]


def against_country(position: _Pair, written: str) -> str | bool:
    """True if a row lies in the country it names, False if that cannot be told, else why not."""
    lat, lon = position
    here = country_of(lat, lon)
    if here and country_named(written, [here]) == here:
        return True
    mends = (lon, lat), (lat, -lon), (-lat, lon), (-lat, -lon)
    mended = [country_of(*each) if abs(each[0]) <= 90 else None for each in mends]
    country = country_named(written, filter(None, (here, *mended)))
    if country is None:
        return False
    steps = (0, -BORDER_DEGREES, BORDER_DEGREES)
    around = (country_of(lat + north, lon + east) for north in steps for east in steps)
    if any(is_part_of(each, country) for each in around):
        return True
    if here is None and not _is_uninhabited(lat, lon):
        return False  # disputed land
    if country in mended:
        return SWAPPED if mended[0] == country else WRONG_SIGN
    return OTHER_COUNTRY


def countries_of(positions: Sequence[_Pair]) -> str:
    """Such as "Germany", or "Germany (120), Austria (3)"."""
    counts = Counter(country_of(lat, lon) for lat, lon in positions)
    named = [
        (english_name(code) if code else "no known country", count)
        for code, count in counts.most_common(COUNTRIES_NAMED)
    ]
    if len(counts) == 1:
        return named[0][0]
    more = f" and {len(counts) - len(named)} more" if len(counts) > len(named) else ""
    return ", ".join(f"{name} ({count:,})" for name, count in named) + more
