"""Categories in plain words, and the broad groups that they fall into."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from indexer import values
from indexer.text.folding import loose_words

MAX_CATEGORIES = 50
MAX_CATEGORY_LENGTH = 100

_SAY_NOTHING = frozenset({"point of interest", "establishment", "premise", "political", "yes"})
_VERY_BROAD = frozenset({"restaurants", "food", "shopping", "store", "nightlife", "health"})

# A category joins the groups of its last word, so a "wine bar" is a bar and a "bar stool shop" a
# shop. Words joined by _ are whole categories, and overrule that.
_GROUP_WORDS = {
    "food": """restaurant food cafe cafeteria coffee coffeehouse coffee_shop tea_room tea_house
        bakery deli delicatessen diner bistro brasserie pizzeria pizza burger sushi kebab sandwich
        steakhouse barbecue bbq grill buffet eatery takeaway takeout breakfast brunch dessert
        ice_cream ice_cream_shop ice_cream_parlor gelato patisserie pastry_shop confectionery
        donut donut_shop bagel bagel_shop sandwich_shop dessert_shop noodle ramen taco seafood
        food_court food_truck food_stand meal_delivery gastropub creperie trattoria canteen
        burger_joint pizza_place coffee_and_tea juice_bar salad soup""",
    "drink": """bar pub tavern brewery brewpub winery distillery taproom biergarten beer_garden
        nightclub night_club lounge nightlife gastropub cafe coffee coffeehouse coffee_shop
        tea tea_room tea_house drink""",
    "shopping": """shop store shopping supermarket market marketplace mall kiosk boutique grocery
        bakery deli butcher greengrocer florist bookstore bookshop newsagent retail pharmacy
        drugstore confectionery shopping_centre shopping_center garden_centre
        optician""",
    "lodging": """hotel hostel motel lodging inn resort guest_house guesthouse bed_and_breakfast
        campsite campground accommodation holiday_apartment chalet hotel_and_travel""",
    "culture": """museum gallery theatre theater cinema library arts_centre concert_hall opera
        music_venue entertainment zoo aquarium theme_park amusement_park""",
    "sights": """attraction landmark monument memorial statue sculpture artwork fountain castle
        fort ruin viewpoint tower lighthouse palace square historic_site archaeological_site
        historic_building church cathedral chapel mosque synagogue temple place_of_worship
        museum""",
    "outdoors": "park garden playground beach nature_reserve viewpoint trail marina square",
    "sport": """gym fitness stadium pool sauna yoga sports_centre fitness_centre golf_course
        ice_rink sports_pitch bowling_alley""",
    "health": "pharmacy hospital clinic doctor dentist drugstore medical optician veterinarian",
    "education": "school university college kindergarten library education",
    "transport": "station airport terminal parking car_park car_rental bicycle_rental",
    "services": """bank atm post_office hairdresser salon barber laundry office police_station
        fire_station embassy agency repair town_hall""",
}  # fmt: skip
_UNIONS = {
    "food and drink": ("food", "drink"),
    "eat and drink": ("food", "drink"),
    "dining and drinking": ("food", "drink"),
    "attraction": ("culture", "sights", "outdoors"),
}


def categories_of(value: Any) -> tuple[str, ...]:
    """Lower-case categories from a list or a cell, with the very broad ones last."""
    if isinstance(value, str):
        return _from_cell(value)
    return _tidy(tuple(values.listed(value, ";")))


@lru_cache(maxsize=65_536)
def _from_cell(cell: str) -> tuple[str, ...]:
    return _tidy(tuple(values.listed(cell, r"[;,|\n，、]")))


@lru_cache(maxsize=65_536)
def _tidy(written: tuple[str, ...]) -> tuple[str, ...]:
    # Foursquare gives paths, "Dining and Drinking > Bar > Pub", with the most telling part last.
    parts = (values.keyword(part) for path in written for part in reversed(path.split(">")))
    kept = (part for part in parts if part not in _SAY_NOTHING and len(part) <= MAX_CATEGORY_LENGTH)
    return tuple(sorted(values.distinct(kept), key=_VERY_BROAD.__contains__)[:MAX_CATEGORIES])


def _stems(phrase: str) -> str:
    """The words without plural endings, so that "bakeries" is "bakery"."""
    return " ".join(
        word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s").removesuffix("e")
        for word in loose_words(phrase)
    ).replace("ie ", "y ")


def _index_groups() -> dict[str, frozenset[str]]:
    groups: dict[str, frozenset[str]] = {}
    for group, words in _GROUP_WORDS.items():
        for stems in map(_stems, words.replace("_", "-").split()):
            groups[stems] = groups.get(stems, frozenset()) | {group}
    return groups | {
        _stems(name): frozenset(parts) for name, parts in _UNIONS.items() if " " in name
    }


_GROUPS_OF = _index_groups()
_GROUPS_NAMED = {_stems(group): frozenset({group}) for group in _GROUP_WORDS} | {
    _stems(name): frozenset(parts) for name, parts in _UNIONS.items()
}


@lru_cache(maxsize=65_536)
def groups_of(categories: tuple[str, ...]) -> frozenset[str]:
    found: frozenset[str] = frozenset()
    for stems in map(_stems, categories):
        found |= _GROUPS_OF.get(stems) or _GROUPS_OF.get(stems.rpartition(" ")[2], frozenset())
    return found


def could_be_one_place(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """False when the categories tell two places apart, as a statue's and a kiosk's do."""
    our_groups, their_groups = _kinds(ours), _kinds(theirs)
    return not our_groups or not their_groups or not our_groups.isdisjoint(their_groups)


def _kinds(categories: tuple[str, ...]) -> frozenset[str]:
    groups = groups_of(categories)
    # One source's bar is another's restaurant.
    return groups | {"food"} if "drink" in groups else groups


def category_filter(wanted: Iterable[str]) -> Callable[[Sequence[str]], bool]:
    """Keeps a place in one of the wanted groups, or with a wanted phrase in a category."""
    phrases = [stems for entry in wanted for stems in map(_stems, entry.split(",")) if stems]
    groups = frozenset().union(*(_GROUPS_NAMED.get(phrase, ()) for phrase in phrases))

    @lru_cache(maxsize=65_536)
    def keeps(categories: tuple[str, ...]) -> bool:
        if not phrases or not groups.isdisjoint(groups_of(categories)):
            return True
        stems = [f" {_stems(category)} " for category in categories]
        return any(
            each == f" {phrase} " if phrase in _GROUPS_NAMED else f" {phrase} " in each
            for phrase in phrases
            for each in stems
        )

    return lambda categories: keeps(tuple(categories))
