from dataclasses import replace

import pytest

from indexer.editing.guard import Revision, harm_to_places, harm_to_reviews
from indexer.following.places import PlaceIndex
from indexer.records import Review
from tests.support.worlds import place

NAMES = ("Juniper", "Anvil", "Quay", "Kettle", "Lantern", "Orchard")
TOWN = [
    place(str(n), name, north_m=40 * n, address=f"{n} Mill Lane", rating=4.0, price=2)
    for n, name in enumerate(NAMES)
]
FAR = {"lat": 48.17}


def harm(changes, live_count):
    rows = [Revision(old, replace(old, **each)) for old, each in zip(TOWN, changes, strict=False)]
    return harm_to_places(rows, live_count, PlaceIndex(TOWN))


@pytest.mark.parametrize("live_count", [6, 5000])
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([{"rating": None}] * 2, "clear the rating of 2"),
        ([{"rating": None, "price": None, "address": ""}], "3 or more fields"),
        ([{"name": "Dentist", **FAR}], "another place"),
        ([{"name": "Anvil", "lat": TOWN[1].lat}], "another place"),
        ([{"name": "Dentist", "address": "80 Harbour Road"}], "another place"),
        ([{"lat": 45.4}], "another place"),
        ([{"name": f"Shop {n}"} for n in range(6)], "rename 6"),
        ([FAR] * 6, "move 6"),
        ([{"address": "TBC"}] * 6, "same address"),
        ([{"address": each.address} for each in TOWN[::-1]], "each other's"),
    ],
)
def test_mistakes_are_named(changes, words, live_count):
    assert words in harm(changes, live_count)


@pytest.mark.parametrize("live_count", [6, 5000])
@pytest.mark.parametrize(
    "changes",
    [
        [{"opening_hours": "24/7"}] * 6,
        [{"rating": None}],
        [{"rating": None}, {"rating": None}, {}, {}, {}, {}],
        [{"name": "Dentist"}],
        [FAR],
        [{"address": "80 Harbour Road"}],
        [{"closed": True}] * 2,
        [{"name": name.upper(), "address": f"{name} Yard", "rating": 3.0} for name in NAMES],
    ],
)
def test_ordinary_updates_pass(changes, live_count):
    assert harm(changes, live_count) is None


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ({"categories": ("cafe",)}, {"name": "Molar", "categories": ("dentist",)}, "another place"),
        ({"categories": ("cafe",)}, {"name": "Molar", "categories": ("bar",)}, None),
        ({"categories": ("cafe",)}, {"categories": ("dentist",)}, None),
        ({"name": "Crêperie"}, {"name": "Crêperie".encode().decode("cp1252")}, "garble"),
        ({"address": "1 Łąkowa"}, {"address": "1 ??kowa"}, "garble"),
        ({"name": "Crêperie"}, {"name": "Cr\ufffdperie"}, "garble"),
        ({"name": "Crêperie"}, {"name": "Creperie"}, None),
        ({"name": "CrÃªperie"}, {"name": "Crêperie"}, None),
        ({"name": "Pão"}, {"name": "PÃO"}, None),
    ],
)
def test_one_row_that_spoils_its_place(old, new, words):
    before = replace(TOWN[0], **old)
    found = harm_to_places([Revision(before, replace(before, **new))], 5000, PlaceIndex([before]))
    assert words in found if words else found is None


def test_hours_that_turn_unreadable_count_as_cleared():
    def harm_of(old, new):
        rows = [Revision(*(replace(p, opening_hours=h) for h in (old, new))) for p in TOWN]
        return harm_to_places(rows, 5000, PlaceIndex(TOWN))

    assert harm_of("Mo-Fr 09:00-17:00", "Mon-Fri 9-5") == "clear the opening_hours of 6 places"
    assert harm_of("ask us", "ring us") is None


def test_reviews_may_be_edited_but_not_replaced():
    old = Review(id="1", place_id="a", text="The soup was cold and the waiter rude", reviewer="x")
    edited, other = replace(old, text=f"{old.text}, sadly"), replace(old, text="Lovely buns")
    assert harm_to_reviews([(old, edited)] * 3) is None
    assert harm_to_reviews([(old, other)]) is None
    assert "text of 2 reviews" in harm_to_reviews([(old, other)] * 2)
    assert "someone else's" in harm_to_reviews([(old, replace(other, reviewer="y"))])
