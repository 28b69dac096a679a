"""Speed limits and durations, as OpenStreetMap spells them."""

import re

from indexer.streets.access import DIRECTIONS, Tags, values_of

KMH_PER_UNIT = {"mph": 1.609344, "knots": 1.852}
MPH_COUNTRIES = {"gb", "uk", "us"}
# A limit may be given as the kind of road that implies it, such as DE:urban.
IMPLIED_KMH = {
    "walk": 7, "living_street": 10, "bicycle_road": 30, "cyclestreet": 30, "urban": 50,
    "rural": 90, "trunk": 110, "expressway": 110, "motorway": 130, "none": 130,
    "nsl_restricted": 48, "nsl_single": 97, "nsl_dual": 113,
}  # fmt: skip
NATIONAL_KMH = {
    "at:rural": 100, "at:trunk": 100, "be:motorway": 120, "be-bru:rural": 70, "be-bru:urban": 30,
    "be-vlg:rural": 70, "by:motorway": 110, "by:urban": 60, "ch:motorway": 120, "ch:rural": 80,
    "ch:trunk": 100, "de:living_street": 7, "de:rural": 100, "dk:rural": 80, "es:trunk": 90,
    "fr:rural": 80, "gb:motorway": 113, "nl:rural": 80, "nl:trunk": 100, "no:motorway": 110,
    "no:rural": 80, "pl:motorway": 140, "ro:trunk": 100, "ru:living_street": 20,
    "ru:motorway": 110, "ru:urban": 60, "uk:motorway": 113,
}  # fmt: skip
LIMIT_KEYS = ("maxspeed", "maxspeed:type", "zone:maxspeed", "source:maxspeed", "zone:traffic")
KEYS = frozenset({*LIMIT_KEYS, *(f"maxspeed:{direction}" for direction in DIRECTIONS)})

LONGEST_CROSSING_S = 7 * 86_400  # a weight holds twelve days
_NUMBER = r"(\d{1,6}(?:[.,]\d+)?)"
_CLOCK = re.compile(r"(\d{1,3}):(\d\d?)(?::(\d\d?))?(?: ?h)?")
_ISO_8601 = re.compile(rf"p(?:{_NUMBER}d)?(?:t(?:{_NUMBER}h)?(?:{_NUMBER}m)?(?:{_NUMBER}s)?)?")
_IN_WORDS = re.compile(
    rf"(?:{_NUMBER} ?d(?:ays?)? ?)?(?:{_NUMBER} ?h(?:ours?|rs?)? ?)?"
    rf"(?:{_NUMBER}(?![\d.,]) ?(?:m|mins?|minutes?)?\.? ?)?(?:{_NUMBER} ?s(?:ecs?|econds?)?)?"
)
_UNITS_S = (86_400, 3_600, 60, 1)


def speed_limit_kmh(tags: Tags, direction: str) -> float | None:
    """None where no tag gives one, as with "signals". Of several limits, the lowest."""
    for key in filter(tags.get, (f"maxspeed:{direction}", *LIMIT_KEYS)):
        values = values_of(tags[key].lower().replace("|", ";"))
        # The source of a limit may be a date, which is no limit itself.
        values = {each for each in values if key.startswith("maxspeed") or each[:1].isalpha()}
        if limits := [kmh for value in values if (kmh := _limit_kmh(value))]:
            return min(limits)
    return None


def _limit_kmh(value: str) -> float | None:
    if number := re.match(r"(\d{1,3}(?:\.\d+)?)\s*(mph|knots)?", value):
        return float(number[1]) * KMH_PER_UNIT.get(number[2], 1)
    if zone := re.fullmatch(r"(?:([a-z]{2})(?:-\w+)?:)?(?:zone[:_]?)?(\d{1,3})", value):
        return int(zone[2]) * (KMH_PER_UNIT["mph"] if zone[1] in MPH_COUNTRIES else 1)
    return NATIONAL_KMH.get(value) or IMPLIED_KMH.get(value.rpartition(":")[2])


def crossing_time_s(duration: str) -> float | None:
    """A ferry's `duration`: minutes, hh:mm, hh:mm:ss, ISO 8601 (PT25M) or words (1 h 30 min)."""
    text = duration.strip().lower()
    found = _CLOCK.fullmatch(text) or _ISO_8601.fullmatch(text) or _IN_WORDS.fullmatch(text)
    if found is None:
        return None
    amounts = [float(each.replace(",", ".")) for each in found.groups("0")]
    seconds = sum(a * unit for a, unit in zip(amounts, _UNITS_S[-len(amounts) :], strict=True))
    return seconds if 0 < seconds <= LONGEST_CROSSING_S else None
