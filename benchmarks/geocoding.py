"""How often a mapped address is found first, as it stands and as people type it.

python -m benchmarks.geocoding --data FOLDER [--maps NAME...]

The truth is read from the map here, by none of the product's code. An answer is right if it is a
house with the number asked for, within 50 m of an object that carries the address.
"""

import argparse
import random
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely

from benchmarks.harness import print_table, scratch_data_set
from indexer import build_index
from indexer.geometry import straight_line_m
from search_app import Worthwalk

TOWNS = {"munchen": ("München", "Munich"), "aachen": ("Aachen",), "porto-centre": ("Porto",)}
RIGHT_WITHIN_M = 50
ABBREVIATIONS = {
    "straße$": "str.", "Straße$": "Str.", "platz$": "pl.", "Platz$": "Pl.", "^Sankt": "St.",
    "^Rua ": "R. ", "^Avenida ": "Av. ", "^Travessa ": "Tv. ", "^Praça ": "Pç. ", "^Largo ": "Lg. ",
    " São ": " S. ", " Santa ": " Sta. ", " Doutor ": " Dr. ",
}  # fmt: skip
IN_ASCII = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
    | dict(zip("ãáâçéêíóôõú", "aaaceeiooou", strict=True))
)


@dataclass(frozen=True)
class Address:
    street: str
    number: str
    positions: list[tuple[float, float]]


def mapped_addresses(path: Path) -> list[Address]:
    found, factory = defaultdict(list), osmium.geom.WKBFactory()
    numbered = osmium.filter.KeyFilter("addr:housenumber")
    for each in osmium.FileProcessor(path).with_areas().with_filter(numbered):
        street = each.tags.get("addr:street") or each.tags.get("addr:place")
        if street and each.is_node():
            found[street, each.tags["addr:housenumber"]].append((each.lat, each.lon))
        elif street and each.is_area() and each.num_rings()[0]:
            inside = shapely.from_wkb(factory.create_multipolygon(each)).representative_point()
            found[street, each.tags["addr:housenumber"]].append((inside.y, inside.x))
    return [Address(*key, positions) for key, positions in sorted(found.items())]


def abbreviated(street: str) -> str | None:
    short = street
    for pattern, abbreviation in ABBREVIATIONS.items():
        short = re.sub(pattern, abbreviation, short)
    return short if short != street else None


def mistyped(street: str, rng: random.Random) -> str:
    """A letter anywhere in it is dropped, replaced, added, or swapped with the next."""
    at = rng.choice([at for at, letter in enumerate(street[:-1]) if letter.isalpha()])
    head, letter, tail = street[:at], street[at], street[at + 1 :]
    other = rng.choice("abcdefghijklmnopqrstuvwxyz".replace(letter.lower(), ""))
    slips = tail, other + tail, letter + other + tail, tail[0] + letter + tail[1:]
    return head + rng.choice(slips)


def spellings(address: Address, towns: tuple[str, ...], rng: random.Random) -> dict[str, str]:
    street, number = address.street, address.number
    short, plain = abbreviated(street), street.translate(IN_ASCII)
    found = {
        "As mapped": f"{street} {number}",
        "Number first": f"{number} {street}",
        "Abbreviated": short and f"{short} {number}",
        "In ASCII": plain != street and f"{plain.lower()} {number}",
        "With the town": f"{street} {number}, {rng.choice(towns)}",
        "With a typo": f"{mistyped(street, rng)} {number}",
    }
    return {name: text for name, text in found.items() if text}


def _closed_up(text: str | None) -> str:
    return re.sub(r"\s", "", text or "").casefold()


def is_the_house(answer: Any, address: Address) -> bool:
    for first in answer["features"][:1]:
        facts, (lon, lat) = first["properties"], first["geometry"]["coordinates"]
        away_m = straight_line_m(lat, lon, *np.array(address.positions).T).min()
        has_number = _closed_up(facts["housenumber"]) == _closed_up(address.number)
        return facts["kind"] == "house" and has_number and bool(away_m <= RIGHT_WITHIN_M)
    return False


def is_named_alike(answer: Any, address: Address) -> bool:
    """A house may spell its street without the accents and small words of the street's own name."""

    def spelt(street: str) -> str:
        plain = unicodedata.normalize("NFKD", street.casefold()).encode("ascii", "ignore").decode()
        return re.sub(r"\W|\bd[aeo]s?\b", "", plain)

    street = answer["features"][0]["properties"]["street"] if answer["features"] else None
    return is_the_house(answer, address) and spelt(street or "") == spelt(address.street)


def says_it_is_unmapped(answer: Any, address: Address) -> bool:
    first = [each["properties"] for each in answer["features"][:1]]
    return any(each["kind"] == "street" and "9871" in (each["note"] or "") for each in first)


def measure(path: Path, towns: tuple[str, ...], count: int, show_misses: bool) -> None:
    rng, addresses = random.Random(0), mapped_addresses(path)
    results: dict[str, list[tuple[bool, float]]] = defaultdict(list)

    def record(row: str, judge: Callable[..., bool], ask: Callable[..., Any], **asked: Any) -> None:
        started = time.perf_counter()
        answer = ask(**asked)
        took_ms = (time.perf_counter() - started) * 1000
        results[row].append((is_right := judge(answer, address), took_ms))
        if show_misses and not is_right:
            got = [each["properties"]["label"] for each in answer["features"][:1]]
            print(f"{row}: {address.street} {address.number}, asked {asked}, got {got}")

    with scratch_data_set() as settings:
        build_index(settings, places=path)
        with Worthwalk(settings) as worthwalk:
            worthwalk.geocode(towns[0])
            for address in rng.sample(addresses, min(count, len(addresses))):
                for row, text in spellings(address, towns, rng).items():
                    record(row, is_the_house, worthwalk.geocode, q=text)
                unmapped = f"{address.street} 9871"
                record(
                    "An unmapped number says so", says_it_is_unmapped, worthwalk.geocode, q=unmapped
                )
                lat, lon = rng.choice(address.positions)
                record("Reverse", is_named_alike, worthwalk.reverse, lat=lat, lon=lon)
    print(f"{path.name}: {len(addresses):,} addresses\n")
    rows = [
        (
            row,
            len(each),
            f"{np.mean([r for r, _ in each]):.1%}",
            f"{np.median([t for _, t in each]):.2f}",
        )
        for row, each in results.items()
    ]
    print_table(["Asked", "Requests", "Right first", "Median ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--maps", nargs="+", choices=TOWNS, default=["aachen", "porto-centre"])
    parser.add_argument("--addresses", type=int, default=1000, help="how many to draw from each")
    parser.add_argument("--misses", action="store_true", help="list them")
    options = parser.parse_args()
    for name in options.maps:
        path = options.data / "osm" / f"{name}.osm.pbf"
        measure(path, TOWNS[name], options.addresses, options.misses)


if __name__ == "__main__":
    main()
