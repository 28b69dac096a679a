"""The time zone and the country at a position, found offline.

Time zones follow borders, so a zone names its country. The borders are simplified: within a few
hundred metres of one, the answer may be the neighbour.
"""

import re
from functools import cache
from importlib.resources import files

# The only zones that reach into a country which the tz database does not list them under.
_ALSO_IN = {"Europe/Belgrade": ("XK",), "Europe/Simferopol": ("RU",)}
# A country that has one of these zones writes "10 High Street".
_NUMBER_FIRST_ZONES = re.compile(
    r"Europe/(London|Dublin|Paris|Malta|Luxembourg|Monaco)|Australia/|Pacific/(?!Easter|Galapagos)"
    r"|Africa/(?!Ceuta)|America/(New_York|Toronto)"
    r"|Asia/(Singapore|Kolkata|Manila|Hong_Kong|Bangkok|Ho_Chi_Minh|Kuala_Lumpur)"
)


def time_zone_of(lat: float, lon: float) -> str:
    """The IANA name of the time zone at a position."""
    from tzfpy import get_tz

    zone = get_tz(lon, lat) or "UTC"
    # The north of Vietnam is filed under Bangkok, whose clock it shares. Laos lies between them.
    if zone == "Asia/Bangkok" and lon > 102 and (lat > 18.6 or (lat > 16.5 and lon > 105.3)):
        return "Asia/Ho_Chi_Minh"
    return zone


def country_of(lat: float, lon: float) -> str | None:
    """The ISO 3166 code, such as "DE". None at sea, and where the zone leaves it open."""
    zone = time_zone_of(lat, lon)
    is_near_kosovo = 41.8 < lat < 43.3 and 20 < lon < 21.8
    if zone == "Europe/Simferopol" or (zone == "Europe/Belgrade" and is_near_kosovo):
        return None
    return _country_by_zone().get(zone)


def countries_in(zone: str) -> tuple[str, ...]:
    """The countries whose calendars may hold in a time zone: nearly always one, and none at sea."""
    listed = _country_by_zone().get(zone)
    return (listed, *_ALSO_IN.get(zone, ())) if listed else ()


@cache
def writes_number_first(country: str | None) -> bool:
    """Whether a house number goes before its street there."""
    zones = (zone for zone, listed in _country_by_zone().items() if listed == country)
    return any(map(_NUMBER_FIRST_ZONES.match, zones))


def house_name(street: str, number: str, country: str | None) -> str:
    return f"{number} {street}" if writes_number_first(country) else f"{street} {number}"


def town_line(town: str | None, postcode: str | None, country: str | None) -> str:
    """The two in the order that the country writes them: "Ely CB7 4AA", "75010 Paris"."""
    is_town_first = writes_number_first(country) and country not in ("FR", "LU", "MC")
    return " ".join(filter(None, (town, postcode) if is_town_first else (postcode, town)))


@cache
def _country_by_zone() -> dict[str, str]:
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}
