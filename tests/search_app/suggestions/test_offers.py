"""What the default model offers, and why. It needs no engine."""

import numpy as np
import pytest

from indexer.kinds.features import all_features
from indexer.kinds.presets import taggings
from indexer.kinds.pursuits import all_pursuits
from indexer.meaning.qualities import wordings
from indexer.records import Findings, Review
from indexer.suggestions.part import SuggestionsPart
from search_app.suggestions.models import Suggester
from search_app.suggestions.offers import open_offers
from search_app.suggestions.reasons import Reasons
from search_app.suggestions.trips import trip_rules
from search_app.suggestions.variety import best_for_each_wish, varied
from tests.support.suggestions import person, spot, stored

KNOWN = {"wikidata": "Q1", "wikipedia": "de:Dom"}
PLACES = [
    spot("pizza", "Ember", "restaurant", "pizza"),
    spot("disco", "Pulse", "night club", "restaurant", "pizza", rating=5.0, rating_count=900),
    spot("casino", "Lucky", "casino"),
    spot("slots", "Spielothek Nord", "amusement arcade"),
    spot("strip", "Velvet", "strip club"),
    spot("hidden", "Orchid", "night club", "bar"),
    spot("erotic", "Amor", "erotic shop"),
    spot("zoo", "Tierwelt", "zoo"),
    spot("park", "Linden Park", "park"),
    spot("green", "Stadtwiese", "park"),
    spot("cars", "Linden Park Garage", "car park"),
    spot("bank", "Linden Bank", "bank", **KNOWN),
    spot("gym1", "Iron", "gym"),
    spot("gym2", "Steel", "gym"),
    spot("hotel", "Harbour Rest", "hotel"),
    spot("bench", "Bench", "park", unnamed=True),
    spot("pier", "East Jetty", "pier"),
    spot("dom", "Mariendom", "church", "place of worship", **KNOWN),
    spot("chapel", "St Anne", "church", "place of worship"),
    spot("oyster1", "Pearl Oyster Bar", "bar", "restaurant"),
    spot("oyster2", "Tide", "oyster bar"),
    spot("crab", "Quayside", "restaurant"),
    spot("vegan1", "Sprout", "restaurant", features=("vegan",)),
    spot("vegan2", "Root", "cafe", features=("vegan",)),
    spot("villa", "Villa Adler", "museum", description="Kunstmuseum in a baroque former brothel."),
    spot("mint", "Old Mint", "museum", description="State-of-the-art rooms, einzig in seiner Art."),
    spot("corner", "Corner", "restaurant", description="We roll sushi by hand."),
    spot("cures", "Lion", "pharmacy", "attraction"),
    *(spot(f"bar{n}", f"Shaker{n}", "cocktail bar", rating=4.9, rating_count=80) for n in range(8)),
]
ROW = {place.id: row for row, place in enumerate(PLACES)}
SAID = {
    "hidden": ["A strip club, it turns out.", "Loud.", "Fine."],
    "crab": ["Lovely crab.", "Try the lobster.", "Nice view."],
    "pizza": ["One prawn, no oyster.", "The baroque crust is a work of art.", "Nice."],
}
FINDINGS = {"green": Findings(said_to_be=["quiet"]), "vegan2": Findings(good_at=["service"])}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    reviews = [
        Review(id=f"{id}{n}", place_id=id, text=text, stars=4)
        for id, texts in SAID.items()
        for n, text in enumerate(texts)
    ]
    return Suggester(stored(tmp_path_factory.mktemp("town"), PLACES, reviews, findings=FINDINGS))


def offered(town, like=(), limit=50, sort_is_named=False, **fields):
    """Ids with their reasons, best first."""
    who = person({ROW[id]: 4 for id in like}, gave_examples=True, **fields)
    everywhere = np.arange(len(PLACES), dtype=np.int32)
    kept, scores, serves = open_offers(
        town, "default", who, everywhere, sort_is_named=sort_is_named
    )
    rows = everywhere[kept][varied(town.attractions, everywhere[kept], scores, limit, serves)]
    reasons = Reasons(town, "default", who, rows)

    def shown(row):
        return {"name": PLACES[row].name, "sample": False}

    return {
        PLACES[row].id: reasons.sentence(n, shown(row), shown(who.liked[at]) if at >= 0 else None)
        for n, (row, at) in enumerate(zip(rows, reasons.examples, strict=True))
    }


@pytest.mark.parametrize(
    "profile",
    [{}, {"like": ["pizza", "strip"]}, {"tags": ("casinos", "clubbing")}, {"sort_is_named": True}],
)
def test_a_family_is_offered_nothing_for_adults_whatever_the_profile(town, profile):
    found = offered(town, trip={"group": "family"}, **profile)
    assert not found.keys() & {"disco", "casino", "slots", "strip", "hidden", "erotic", "bar0"}
    assert found.keys() >= {"zoo", "oyster2"}


def test_adult_venues_come_only_when_asked_for(town):
    adult = {"strip", "hidden", "erotic"}
    night = offered(town, like=["disco"], trip={"duration": "night out", "group": "friends"})
    assert "bar0" in night
    assert not adult & night.keys()
    assert offered(town, tags=("strip clubs",), limit=3).keys() == adult


def test_with_no_profile_the_cathedral_leads_and_errands_never_show(town):
    found = [id for id in offered(town) if not PLACES[ROW[id]].rating]
    assert found[0] == "dom"
    assert found.index("zoo") < found.index("pier")
    assert not {"cars", "bank", "gym1", "hotel", "bench", "cures"} & {*found}


def test_an_errand_comes_to_those_who_ask_for_its_kind(town):
    assert list(offered(town, tags=("hotels",), limit=1)) == ["hotel"]
    assert list(offered(town, like=["gym1"], limit=1)) == ["gym2"]


def test_a_like_draws_its_kind_and_not_its_words(town):
    found = offered(town, like=["park"])
    assert {id: why for id, why in found.items() if "liked" in why} == {
        "green": "Because you liked Linden Park: park"
    }
    assert "cars" not in found


def test_oyster_bars_bring_the_seafood_that_several_reviews_speak_of(town):
    found = offered(town, like=["oyster1", "oyster2"])
    assert next(iter(found)) == "crab"
    assert ": seafood" in found["crab"]
    assert "seafood" not in found["pizza"]


def test_interests_take_turns_however_well_rated_one_is(town):
    found = offered(town, tags=("vegan", "cocktails"), limit=5)
    assert found["vegan1"] == found["vegan2"] == "Matches your interest in vegan"
    assert list(found.values()).count("Matches your interest in cocktails") == 3


def test_the_head_of_a_filtered_list_holds_every_wish():
    serves = np.array([[True, False]] * 5 + [[False, True]])
    assert set(np.argsort(-best_for_each_wish(np.arange(6.0)[::-1], serves))[:2]) == {0, 5}


@pytest.mark.parametrize(("tag", "id"), [("quiet", "green"), ("good service", "vegan2")])
def test_an_interest_may_be_a_quality_or_an_aspect(town, tag, id):
    found = offered(town, tags=(tag,))
    assert [each for each, why in found.items() if tag in why] == [id]


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("art", {"villa": "Matches your interest in art", "mint": "Close to your interest in art"}),
        ("sushi", {"corner": "Matches your interest in sushi"}),
        ("baroque", {"villa": "Its description mentions", "pizza": "Its good reviews mention"}),
    ],
)
def test_a_description_says_what_a_place_offers(town, tag, expected):
    found = {id: why for id, why in offered(town, tags=(tag,)).items() if tag in why}
    assert list(found) == list(expected)
    assert all(found[id].startswith(why) for id, why in expected.items())


def test_a_trips_reason_names_what_suits_it(town):
    assert offered(town, trip={"group": "family"})["zoo"] == "Suits a family trip: animals"


def test_a_directory_of_errands_is_there_to_be_browsed(tmp_path):
    dentists = Suggester(stored(tmp_path, [spot(f"d{n}", None, "dentist") for n in range(3)]))
    assert open_offers(dentists, "default", person(), np.arange(3)).kept.tolist() == [0, 1, 2]


def test_a_deleted_place_leaves_no_category_among_the_traits(tmp_path):
    places = [spot("a", None, "alpaca trekking"), spot("b", None, "cafe")]
    before = stored(tmp_path / "before", places)
    part = SuggestionsPart()
    part.resume(before.folder, [0])
    after = stored(tmp_path / "after", [spot("c", None, "cafe")], part=part, first_slot=2).traits
    assert "category:alpaca trekking" in set(before.traits.names) - set(after.names)
    assert after.having(["kind:amenity/cafe"]).tolist() == [False, True, True]


def test_the_lists_name_only_traits_that_exist():
    pursuits = all_pursuits()
    named = {trait for each in pursuits.values() for trait in each.nearly}
    named |= {f"pursuit:{name}" for each in pursuits.values() for name in each.among | each.at_once}
    for rules in trip_rules().values():
        named |= {*rules.suits, *rules.never, *rules.never_just, *rules.only}
    known = {"kind": taggings(), "pursuit": pursuits, "feature": all_features()}
    known["quality"] = {each.quality for each in wordings("english")}
    assert [each for each in named if each.split(":")[1] not in known[each.split(":")[0]]] == []
