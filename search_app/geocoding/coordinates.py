"""A start as someone types or pastes it: coordinates in any usual spelling, or an address."""

import re

from indexer.errors import InputError
from indexer.records import Position
from indexer.sources.rows.positions import UNREADABLE_POSITION, position_of
from search_app.answers import Start
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.answering import label_of
from search_app.geocoding.forward import locate

_DECIMAL = r"-?\d+\.\d+"
_IN_A_LINK = re.compile(rf"(?:GEO:|HTTPS?://\S*?[@=/])({_DECIMAL})(?:,|%2C|/|&M?LON=)({_DECIMAL})")
_LABEL = re.compile(r"\"?\b(?:(LAT)(?:ITUDE)?|LON(?:G|GITUDE)?|LNG)\b[\"']? ?[:=]?")
_ONLY_COORDINATES = re.compile(r"[-+−\d\s.,;/°º'′’\"″”NSEW]+")
_LONE_NUMBER = re.compile(r"[NSEW]? ?[-+−]?\d+([.,]\d*)? ?°? ?[NSEW]?[,;]?")
# The surest first. A bare comma may also be a decimal one.
_PARTINGS = (r"[;/]", r", ", r" ", r"(?<=[NSEW])", r",(?=.*[.°])")


def start_at(snapshot: Snapshot, text: str, bias: Position | None) -> Start:
    if position := coordinates_in(text):
        return {"lat": position.lat, "lon": position.lon, "label": None}
    match = locate(snapshot, text, bias)
    if _LONE_NUMBER.fullmatch(text.strip().upper()) and not (match and match.kind == "postcode"):
        raise InputError(
            f"“{text}” is one number: give a latitude and a longitude, such as 60.17, 24.94, "
            "or an address."
        )
    if match is None:
        raise InputError(f"“{text}” is neither a position nor an address or name in this data set.")
    label = ". ".join(filter(None, (label_of(match), match.note)))
    return {"lat": match.position.lat, "lon": match.position.lon, "label": label}


def coordinates_in(text: str) -> Position | None:
    """Latitude comes first, unless labels or compass letters say otherwise."""
    text = text.strip().upper()
    if linked := _IN_A_LINK.match(text):
        text = f"{linked[1]};{linked[2]}"
    first_label = _LABEL.search(text)
    text = " ".join(_LABEL.sub(" ", text).strip(' @()[]{}"').split())
    if not _ONLY_COORDINATES.fullmatch(text):
        return None
    for gap in (gap for parting in _PARTINGS for gap in re.finditer(parting, text)):
        halves = [
            _with_a_decimal_point(text[: gap.start()]),
            _with_a_decimal_point(text[gap.end() :]),
        ]
        letters = ["".join(re.findall("[NSEW]", half)) for half in halves]
        if letters[0] in ("E", "W") or (first_label and not first_label[1]):
            halves, letters = halves[::-1], letters[::-1]
        if not all(halves) or "".join(letters) not in ("", "NE", "NW", "SE", "SW"):
            continue
        if len(letters[0]) != len(letters[1]):
            continue
        position = position_of(*halves)
        if isinstance(position, Position):
            return position
        if position != UNREADABLE_POSITION:
            raise InputError(f"The start cannot be used: {position}.")
    return None


def _with_a_decimal_point(half: str) -> str:
    return half.strip(" ,").replace(",", ".")
