"""The names that a data set takes in the cluster.

    places                              alias of the live places index
    places.reviews                      alias of the live reviews index
    places.control                      the writers' locks and the journal
    places.20270102-031500-9f2c4e.KIND  a generation: places, reviews and files
    places@secret                       its secret, outside `places.*`, which web hosts may read

A data set's name holds no dot or @, so the names of two data sets never overlap.
"""

import re
import secrets
from datetime import UTC, datetime
from typing import Literal, get_args

Kind = Literal["places", "reviews", "files"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# A generation of format 1 also has an index of street names, which must go when it does.
_ENDINGS = "|".join((*KINDS, "streets"))


def new_generation_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def index_name(name: str, generation_id: str, kind: Kind) -> str:
    return f"{name}.{generation_id}.{kind}"


def generation_id_in(name: str, index: str) -> str | None:
    """The generation that `index` is named after, if it is named like one of this data set's."""
    pattern = rf"{re.escape(name)}\.(\d{{8}}-\d{{6}}-[0-9a-f]{{6}})\.(?:{_ENDINGS})"
    match = re.fullmatch(pattern, index)
    return match[1] if match else None


def aliases(name: str) -> dict[Kind, str]:
    return {"places": name, "reviews": f"{name}.reviews"}


def secret_index(name: str) -> str:
    return f"{name}@secret"


def control_index(name: str) -> str:
    return f"{name}.control"
