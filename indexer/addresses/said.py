"""The postcodes, districts, towns and states that houses name in their addresses."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from indexer import values
from indexer.addresses.grid import clusters_of, members_of
from indexer.addresses.survey import Postal
from indexer.addresses.tables import COUNTY, DISTRICT, NEIGHBOURHOOD, POSTCODE, STATE, TOWN
from indexer.addresses.words import name_key
from indexer.arrays import Array

Said = dict[tuple[str, str], list[tuple[str, Array]]]

# For each part of an address, the levels that it may name, the likeliest first.
NAMED_LEVELS = {
    "postcode": (POSTCODE,),
    "district": (DISTRICT, NEIGHBOURHOOD),
    "town": (TOWN, DISTRICT, NEIGHBOURHOOD),
    "state": (STATE, COUNTY),
}
NAMESAKE_GAP_M = 10_000


def said_by(houses: Array, postals: Sequence[Postal], postal_rows: Array) -> Said:
    """By part of the address and key: each cluster of houses that name it, with its spelling."""
    said = defaultdict(list)
    for part in NAMED_LEVELS:
        names = [values.label(getattr(each, part)) for each in postals]
        numbering = {"": 0}
        groups = [numbering.setdefault(name_key(name), len(numbering)) for name in names]
        group_of_house = np.array(groups, np.int64)[postal_rows]
        named = np.flatnonzero(group_of_house)
        for members in members_of(
            clusters_of(houses[named], group_of_house[named], NAMESAKE_GAP_M)
        ):
            spellings, counts = np.unique(postal_rows[named[members]], return_counts=True)
            name = names[spellings[counts.argmax()]]
            said[part, name_key(name)].append((name, named[members]))
    return dict(said)
