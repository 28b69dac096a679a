"""The pieces of a trip, and the dictionary of words that suit each."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

from indexer.errors import InputError

TripType = Literal["business", "holiday", "other"]
Duration = Literal["night out", "day trip", "weekend trip", "longer"]
Group = Literal["alone", "friends", "family", "other"]
Season = Literal["winter", "spring", "summer", "autumn"]
Gender = Literal["female", "male", "other"]
MAX_AGE = 120

PIECES: dict[str, tuple[str, ...]] = {
    "trip_type": get_args(TripType),
    "duration": get_args(Duration),
    "group": get_args(Group),
    "season": get_args(Season),
}
ALIASES = {"fall": "autumn", "vacation": "holiday", "weekend": "weekend trip"}

Dictionary = dict[str, dict[str, str]]  # piece -> value -> words


def plain_choice(value: object) -> object:
    """`Night_Out` as `night out`, and blank as None. Anything but text is left to be refused."""
    if not isinstance(value, str):
        return value
    plain = " ".join(re.split(r"[\s_-]+", value.casefold())).strip()
    return ALIASES.get(plain, plain) or None


def read_dictionary(path: Path | None = None) -> Dictionary:
    """The built-in dictionary, with each value that the TOML file at `path` lists replaced."""
    dictionary: Dictionary = tomllib.loads(
        (files(__package__) / "data" / "context.toml").read_text("utf-8")
    )
    if path is None:
        return dictionary
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"The context dictionary {path} is not readable TOML: {error}.") from None
    if not given:
        raise InputError(f"The context dictionary {path} is empty.")
    for heading, values in given.items():
        piece = str(plain_choice(heading)).replace(" ", "_")
        if piece not in PIECES or not isinstance(values, Mapping):
            raise InputError(f"{path} has {heading}, which is not a table of {', '.join(PIECES)}.")
        for name, words in values.items():
            if (value := str(plain_choice(name))) not in PIECES[piece]:
                raise InputError(
                    f"{path} has the {piece} {name}, which is none of {', '.join(PIECES[piece])}."
                )
            listed = words if isinstance(words, list) else [words]
            if not all(isinstance(word, str) for word in listed):
                raise InputError(f"{path} must give {piece}.{name} as text or a list of words.")
            dictionary[piece][value] = " ".join(listed)
    return dictionary
