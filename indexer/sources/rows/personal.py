"""Columns that may be about a person, though their names are those of a place's fields."""

import re
from collections.abc import Sequence

from indexer.sources.formats.headings import column_key

_A_PERSON = re.compile(
    "owner|proprietor|manager|reviewer|author|autor|customer(?!s)|guest(?!s)|^user|member|applicant"
    "|licensee|submitte|firstname|lastname|surname|fullname|^contact(name|person)?$"
    "|inhaber|ansprechpartner|proprieta|propieta|eigenaar"
)
_ANYONES = frozenset({
    "phone", "phonenumber", "telephone", "tel", "telefon", "telefono", "telefone", "telefoon",
    "photo", "photourl", "image", "imageurl", "foto",
})  # fmt: skip


def maybe_personal(names: Sequence[str], *, has_reviews: bool) -> frozenset[str]:
    """A bare "Phone" or "Photo" is the place's only where the table speaks of no person."""
    keys = {name: column_key(name) for name in names}
    doubtful = frozenset(name for name, key in keys.items() if key in _ANYONES)
    is_about_people = doubtful and (has_reviews or any(map(_A_PERSON.search, keys.values())))
    return doubtful if is_about_people else frozenset()
