"""Whether a page is about a place. Domains lapse, and a chain's branches share a site."""

import re
from dataclasses import dataclass
from typing import Literal

from indexer import values
from indexer.crawling.learning.words import holds, holds_any
from indexer.crawling.markup import Thing, as_list, first_of, position_in
from indexer.crawling.pages import Page
from indexer.crawling.wikimedia import object_of
from indexer.geometry import straight_line_m
from indexer.records import Place
from indexer.text.folding import fold
from indexer.text.word_lists import SMALL_WORDS

Doubt = Literal["placeholder", "not for quoting", "about something else", "about another branch"]

SAME_SITE_M = 400
SHORT_PAGE_CHARACTERS = 400
PHONE_DIGITS = 7  # the last ones, which are the same with and without a country's code

# A parked page shows its domain, which is often the place's name.
_DOMAIN = re.compile(r"(?<![\w.-])[\w-]{2,63}(\.[a-z]{2,10}){1,3}\b")
_POSTCODE = re.compile(
    r"\b(\d{5}) [A-ZÄÖÜÉ][a-zäöüéè]{2}|\b[A-Z]{2},? (\d{5})\b|\b([A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b"
)
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]{2}")  # Thai, Lao and East Asia's
_NUMBER = re.compile(r"\d[\d ()./–-]{5,20}\d")
_OF_A_BUSINESS = {"address", "geo", "openingHours", "openingHoursSpecification", "amenityFeature"}
_STREET_ENDING = re.compile(r"(strasse|str)$")


@dataclass(frozen=True)
class Fit:
    business: Thing  # the page's markup of this very place, if it has any
    is_located: bool  # the page gives this place's position, street address or phone
    is_one_of_several: bool  # it lists other branches too, so its plain text may be of those


class Identity:
    """What a page shows of whose it is, worked out once for all the places that link it."""

    def __init__(self, page: Page, robots: str) -> None:
        self._page, self._robots = page, fold(f"{robots} {page.meta('robots')}").split()
        self._businesses = [each for each in page.things if each.keys() & _OF_A_BUSINESS]
        self._titles = [
            values.label(title.text_content())[:300]
            for title in page.tree.xpath("(//head/title)[1] | (//h1)[1]")
        ]
        names = [values.label(first_of(each.get("name")))[:300] for each in self._businesses]
        said = (page.meta("og:site_name"), page.meta("description"))
        self._headings = [fold(_DOMAIN.sub(" ", each)) for each in (*self._titles, *names, *said)]
        self._text = "\n".join(page.lines)
        self._folded = fold(_DOMAIN.sub(" ", self._text))
        self._whereabouts = _Whereabouts(self._text)

    def title_parts(self) -> list[str]:
        return [*self._titles[:1], self._page.title, self._page.meta("og:site_name")]

    def fit(self, place: Place, *, is_shared: bool) -> Fit | Doubt:
        """`is_shared` tells that other places link the same page."""
        if self._is_placeholder():
            return "placeholder"
        if {"none", "noindex", "nosnippet"}.intersection(self._robots):
            return "not for quoting"
        own = [each for each in self._businesses if _may_be_named_for(each, place)]
        verdicts = [_lies_at(each, place) for each in own]
        is_located = True in verdicts or self._whereabouts.are_of(place)
        texts = (*self._headings, self._folded) if is_located else self._headings
        if not any(names(each, place) for each in texts):
            return "about something else"
        postcodes = self._whereabouts.postcodes
        if not is_located:
            is_here = holds(self._folded, fold(place.postcode or place.city or ""))
            is_here = is_here or any(each in place.address for each in postcodes)
            is_elsewhere = bool(postcodes and (place.postcode or place.city) and not is_here)
            if is_shared or place.brand or is_elsewhere or False in verdicts or len(postcodes) > 2:
                return "about another branch"
        several = len(postcodes) > 1 or False in verdicts
        # Markup that states no address is this place's only on a page that is about no other.
        fitting = (True,) if several or is_shared else (True, None)
        business: Thing = {}
        for thing, verdict in zip(own, verdicts, strict=True):
            if verdict in fitting:
                business = {k: v for k, v in thing.items() if v not in (None, "", [])} | business
        return Fit(business, is_located, several)

    def _is_placeholder(self) -> bool:
        is_short = len(self._text) < SHORT_PAGE_CHARACTERS
        texts = (*self._titles, *((self._text, self._page.meta("description")) * is_short))
        return any(holds_any(fold(each), "placeholder") for each in texts)


class _Whereabouts:
    def __init__(self, text: str) -> None:
        self._words = [_STREET_ENDING.sub("", each) for each in fold(text).split()]
        self._words = [*filter(None, self._words)]
        self._phones = {_last_digits(each) for each in _NUMBER.findall(text)}
        self.postcodes = {"".join(groups) for groups in _POSTCODE.findall(text)}

    def are_of(self, place: Place) -> bool:
        # A chain may give all its branches one number.
        has_phone = not place.brand and _last_digits(place.phone or "") in self._phones - {""}
        return has_phone or self._has_street(place.address)

    def _has_street(self, address: str) -> bool:
        """The house number beside the street's longest word, however the rest is abbreviated."""
        number, word = _number_and_word(address)
        return bool(number and word) and any(
            number in self._words[max(0, at - 3) : at + 4]
            for at, each in enumerate(self._words)
            if each == word
        )


_STREET_TYPES = {"street", "avenue", "road", "boulevard", "drive", "lane", "circle", "highway"}
_STREET_TYPES |= {"north", "south", "east", "west", "parkway", "place", "square", "calle"}


def _number_and_word(address: str) -> tuple[str, str]:
    words = [_STREET_ENDING.sub("", each) for each in fold(address.partition(",")[0]).split()]
    number = next((each for each in words if re.fullmatch(r"\d+[a-z]?", each)), "")
    others = (each for each in words if each != number and each not in _STREET_TYPES)
    return number, max(others, key=len, default="")


def _last_digits(phone: str) -> str:
    digits = re.sub(r"\D", "", phone)
    return digits[-PHONE_DIGITS:] if len(digits) >= PHONE_DIGITS else ""


def names(folded: str, place: Place) -> bool:
    """Whether the text has one of the place's names, perhaps without the words for its kind."""
    usual = SMALL_WORDS | set(fold(" ".join((*place.categories, place.city or ""))).split())
    said = set(folded.split())
    for name in map(fold, filter(None, (place.name, *place.other_names, place.brand))):
        telling = set(name.split()) - usual
        if holds(folded, name) or name.replace(" ", "") in said or (telling and telling <= said):
            return True
        if _UNSPACED.search(name) and name in folded:
            return True
    return False


def _may_be_named_for(business: Thing, place: Place) -> bool:
    """A page may also carry the markup of its designer, or of a neighbour."""
    name = fold(values.label(first_of(business.get("name")))[:300])
    return not name or names(name, place) or holds(fold(place.name), name)


def _lies_at(business: Thing, place: Place) -> bool | None:
    """None if the two say nothing that can be compared."""
    parts = [
        [*object_of(each).values()] or [each] for each in as_list(business.get("address"))[:10]
    ]
    parts.append([business.get(key) for key in ("streetAddress", "postalCode", "telephone")])
    written = "\n".join(values.label(first_of(each))[:300] for part in parts for each in part)
    if _Whereabouts(written).are_of(place):
        return True
    if position := position_in(business):
        return bool(straight_line_m(place.lat, place.lon, *position) <= SAME_SITE_M)
    address = first_of(business.get("address"))
    street = address if isinstance(address, str) else object_of(address).get("streetAddress")
    if all(_number_and_word(values.label(street))) and all(_number_and_word(place.address)):
        return False
    postcode = fold(values.identifier(object_of(address).get("postalCode")))
    return False if postcode and place.postcode and postcode != fold(place.postcode) else None
