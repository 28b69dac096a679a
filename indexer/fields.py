"""The table of a place's plain fields, and the parsers that it names."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from indexer import links, values
from indexer.page_facts import fact_lines_of
from indexer.records import Wheelchair

MAX_TRANSLATIONS, MAX_FACILITIES = 300, 50

_TRANSLATION = re.compile(r"([a-z]{2,3}(?:-[A-Za-z]{2,8})?): ?(\S.{0,499})")
_PRICE_WORDS = {
    "free": 1, "cheap": 1, "inexpensive": 1, "moderate": 2, "expensive": 3, "very expensive": 4,
}  # fmt: skip
_GROUPED_DIGITS = re.compile(r"\d{1,3}[.,]\d{3}")


def first_given(found: Sequence[Any]) -> Any:
    return next((each for each in found if each not in (None, "", ())), found[0])


class Plain(NamedTuple):
    """How to read and merge a field that is then stored, exported and shown as it is."""

    holds: type  # str, int, float, bool, or tuple for several texts
    columns: str  # its usual names, best first, in lower case and without spaces or signs
    # From a cell or a tag. None as its result counts as "not understood". A field has no parser
    # if the readers put it together themselves, as they do an address from several columns.
    parse: Callable[[Any], Any] | None = None
    osm_keys: tuple[str, ...] = ()  # best first
    merge: Callable[[Sequence[Any]], Any] = first_given  # over its sources, the leading one first


def description_of(value: Any) -> str:
    return values.prose(value) if values.optional(value) else ""


def translations_of(value: Any) -> tuple[str, ...]:
    found = map(_TRANSLATION.fullmatch, values.listed(value, "[;|]")[:MAX_TRANSLATIONS])
    return tuple(f"{each[1]}:{each[2]}" for each in found if each)


def facilities_of(value: Any) -> tuple[str, ...]:
    listed = map(values.keyword, values.listed(value, "[;,|]")[:MAX_FACILITIES])
    return tuple(values.distinct(each[:100] for each in listed if each))


def wheelchair_of(value: Any) -> Wheelchair | None:
    if values.keyword(value) in ("limited", "partial", "partly"):
        return "limited"
    answer = values.flag(value)
    return None if answer is None else "yes" if answer else "no"


def price_of(value: Any) -> int | None:
    """1 to 4, from a level, a word or a row of currency signs."""
    if value in ("1", "2", "3", "4"):
        return int(value)
    word = values.keyword(value).removeprefix("price level ")
    if word and all(unicodedata.category(sign) == "Sc" for sign in word):
        return min(len(word), 4)
    level = values.number(word) if word else None
    return max(1, int(level)) if level in (0, 1, 2, 3, 4) else _PRICE_WORDS.get(word)


def short_text_of(value: Any) -> str | None:
    text = values.optional(value)
    return text if 0 < len(text) <= 200 else None


def postcode_of(value: Any) -> str | None:
    """Without the marks that a spreadsheet gives a number, as in 60601.0 and 60,601."""
    code = values.identifier(value)
    return short_text_of(re.sub("[.,]", "", code) if _GROUPED_DIGITS.fullmatch(code) else code)


PLAIN_FIELDS = {
    "address": Plain(
        str,
        """businessaddress placeaddress restaurantaddress address fulladdress formattedaddress
        streetaddress locationaddress address1 addressline1 addr street
        addressstreet adresse direccion indirizzo osoite 地址""",
    ),
    "unnamed": Plain(bool, "unnamed", lambda value: bool(values.flag(value)), merge=any),
    "translations": Plain(tuple, "translations", translations_of),
    "facilities": Plain(tuple, "facilities", facilities_of),
    "description": Plain(str, "description about summary beschreibung", description_of),
    "price": Plain(int, "price pricelevel pricerange", price_of),
    "opening_hours": Plain(
        str, "openinghours hours openhours businesshours workinghours openingtimes offnungszeiten"
    ),
    "wheelchair": Plain(
        str,
        "wheelchair wheelchairaccessible wheelchairaccess",
        wheelchair_of,
        osm_keys=("wheelchair",),
    ),
    "website": Plain(
        str,
        "website websites homepage web url",
        links.website_of,
        osm_keys=("website", "contact:website", "url"),
    ),
    "phone": Plain(
        str,
        """businessphone businessphonenumber placephone restaurantphone storephone phone phonenumber
        telephone tel telefon telefono telefone telefoon""",
        links.phone_of,
        osm_keys=("phone", "contact:phone"),
    ),
    "photo": Plain(
        str,
        "placephoto businessphoto photo photourl image imageurl foto",
        links.photo_of,
        osm_keys=("wikimedia_commons", "image"),
    ),
    "brand": Plain(str, "brand brandname chain chainname marke", short_text_of, ("brand",)),
    "postcode": Plain(
        str,
        "postcode postalcode zip zipcode addresspostcode businesspostalcode plz",
        postcode_of,
        osm_keys=("addr:postcode",),
    ),
    "district": Plain(
        str,
        "district neighbourhood neighborhood suburb borough stadtteil quartier barrio bairro",
        short_text_of,
        osm_keys=("addr:suburb", "addr:neighbourhood", "addr:quarter"),
    ),
    "city": Plain(
        str,
        "city town locality addresscity businesscity stadt ville ciudad",
        short_text_of,
        osm_keys=("addr:city",),
    ),
    "wikidata": Plain(str, "wikidata wikidataid", links.wikidata_of, ("wikidata",)),
    "wikipedia": Plain(str, "wikipedia wikipediaurl", links.wikipedia_of, ("wikipedia",)),
    "from_pages": Plain(tuple, "frompages", fact_lines_of),
    "area_m2": Plain(int, "aream2", values.count),
    "features": Plain(tuple, "features amenities ausstattung equipements"),
    "lacks": Plain(tuple, "lacks missingfeatures"),
    # Sources say when a place has closed, but few say that it is still open.
    "closed": Plain(
        bool,
        """permanentlyclosed ispermanentlyclosed closedpermanently permclosed closedforgood
        outofbusiness closeddown defunct closed isclosed dauerhaftgeschlossen""",
        merge=any,
    ),
    "closing_date": Plain(
        str,
        """closingdate dateclosed closeddate closuredate closedsince closedate dateofclosure
        closedon closedat outofbusinessdate businessenddate""",
    ),
    "temporary_closure": Plain(
        str, "temporaryclosure temporarilyclosed closedtemporarily istemporarilyclosed"
    ),
}
PARSERS = {name: field.parse for name, field in PLAIN_FIELDS.items() if field.parse}
