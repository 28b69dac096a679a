"""Found places, as text for a person at a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from search_app.answers import (
        CategoryCount,
        Explanation,
        Factor,
        FeatureCount,
        FoundPlace,
        Passage,
        SearchAnswer,
    )

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TRAVEL = {"walk": "on foot", "bike": "by bike", "drive": "by car"}
_SHOWN_CATEGORIES = 3
_NOTABLE_GAP_M = 40


def echo_places(answer: "SearchAnswer", first_rank: int = 1) -> None:
    if understood := answer.get("understood"):
        parts = (
            f"“{each['text']}” as {each['as']}: {_shown(each['value'])}" for each in understood
        )
        click.echo(plain(f"Understood {'; '.join(parts)}."))
    if near := answer.get("near"):
        click.echo(plain(f"Near {near['properties']['label']}."))
    if answer["searched_for"]:
        click.echo(f'Searched for "{plain(answer["searched_for"])}".')
    for rank, feature in enumerate(answer["features"], first_rank):
        heading, *details = _describe(feature["properties"], _TRAVEL[answer["mode"]])
        click.echo("\n     ".join([f"{rank:3}. {heading}", *details]))
    shown, total = len(answer["features"]), answer["total"]
    click.echo(f"{shown} of {total:,} places in reach." if total else "No places found.")
    _echo_counts(answer.get("categories", ()))
    _echo_counts(answer.get("feature_counts", ()))
    for note in answer["notes"]:
        click.echo(plain(note))


def _echo_counts(counts: "Sequence[CategoryCount | FeatureCount]") -> None:
    if counts:
        click.echo(plain(", ".join(f"{each['name']} ({each['count']})" for each in counts)))


def plain(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def distance_text(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.1f} km"


def duration_text(seconds: float) -> str:
    return f"{max(round(seconds / 60), 1)} min"


def _shown(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _describe(place: "FoundPlace", travel: str) -> Iterator[str]:
    name = click.style(plain(place["name"]), bold=True) + (" [sample]" if place["sample"] else "")
    way = distance_text(place["distance_m"])
    if place["distance_kind"] == "straight_line":
        way += " in a straight line"
    else:
        way += f", {duration_text(place['duration_s'])} {travel}"
    if (gap_m := place["street_gap_m"] or 0) > _NOTABLE_GAP_M:
        way += f", then {distance_text(gap_m)} from the street"
    if "detour_m" in place:
        way += f", a detour of {distance_text(place['detour_m'])}"
    yield f"{name}  {way}"
    facts = [
        ", ".join(place["categories"][:_SHOWN_CATEGORIES]),
        place["address"],
        place["rating"] and f"{place['rating']:.1f} stars",
        place["sentiment"],
        place["temporary_closure"]
        or {True: "open now", False: "closed now", None: ""}[place["open_now"]],
        place["closing_date"] and f"closes for good on {place['closing_date']}",
        f"id {place['id']}",
    ]
    yield plain(" · ".join(each for each in facts if each))
    more = [
        place["brand"] != place["name"] and place["brand"],
        place["phone"],
        ", ".join(place["features"]).replace("_", " "),
    ]
    if any(more):
        yield plain(" · ".join(each for each in more if each))
    if unconfirmed := place.get("unconfirmed"):
        yield plain(f"Not confirmed: {', '.join(unconfirmed)}")
    if reason := place.get("reason"):
        yield plain(reason)
    if passage := place.get("passage"):
        yield f"“{_highlighted(passage)}”"
    if why := place.get("explain"):
        yield from _explanation(place["score"], why)


def _highlighted(passage: "Passage") -> str:
    text = plain(passage["text"])
    for start, end in reversed(passage["highlights"]):
        text = text[:start] + click.style(text[start:end], underline=True) + text[end:]
    return text


def _explanation(score: float, why: "Explanation") -> Iterator[str]:
    yield f"score {score:.6g} = {_product(why['factors'])}"
    for each in why["terms"]:
        yield f'  text of "{plain(each["term"])}" {each["value"]:.6g} = {_product(each["factors"])}'


def _product(factors: "list[Factor]") -> str:
    return " × ".join(f"{each['name']} {each['value']:.6g}" for each in factors)
