from dataclasses import replace

import pytest

from indexer.following.places import PlaceIndex
from indexer.following.reviews import ReviewIndex
from indexer.records import Review
from tests.support.worlds import place

SOUGHT = place("7", "Bäckerei Grünwald", categories=("bakery",), address="3 Mill Lane")
BRANCH, NEXT_DOOR = place("8", SOUGHT.name, north_m=70), place("9", "Anvil", north_m=5)
ACROSS_TOWN = place("10", SOUGHT.name, north_m=3000)
TRACE = PlaceIndex([SOUGHT, BRANCH, NEXT_DOOR, ACROSS_TOWN]).trace_of(SOUGHT)


@pytest.mark.parametrize(
    "again",
    [
        place("2", SOUGHT.name, east_m=25),
        place("2", "BAECKEREI GRUENWALD", east_m=10),
        place("2", "Bäckerei Grünwalt"),
        place("2", "Grünwald Bäckerei"),
        place("2", "Bäckerei Grünwald am Markt"),
        place("2", "Greenwood Bakery", other_names=(SOUGHT.name,)),
        place("7", "Something Else"),
    ],
)
def test_a_place_is_known_again(again):
    assert PlaceIndex([BRANCH, again, NEXT_DOOR]).find(TRACE) == [again]


@pytest.mark.parametrize(
    "other",
    [
        *(replace(each, id=id) for each in (BRANCH, NEXT_DOOR, ACROSS_TOWN) for id in ("7", "2")),
        place("7", "Newcomer", east_m=50),
        place("2", "Newcomer"),
        place("2", SOUGHT.name, east_m=300),
    ],
)
def test_no_other_place_is_taken_for_it(other):
    assert PlaceIndex([other]).find(TRACE) == []


def test_under_its_id_a_place_may_move_half_way_to_its_next_branch():
    trace = PlaceIndex([SOUGHT, ACROSS_TOWN]).trace_of(SOUGHT)
    moved, too_far = (place("7", SOUGHT.name, east_m=metres) for metres in (1400, 1600))
    assert (PlaceIndex([moved]).find(trace), PlaceIndex([too_far]).find(trace)) == ([moved], [])


def test_of_twins_the_one_that_was_kept_stays():
    twin = replace(SOUGHT, id="8")
    trace = PlaceIndex([SOUGHT, twin]).trace_of(SOUGHT)
    assert PlaceIndex([twin, SOUGHT]).find(trace) == [SOUGHT]
    assert PlaceIndex([replace(twin, id="1")]).find(trace) == []


def review(id, text, **rest):
    return Review(id=id, place_id="a", text=text, **rest)


LIBEL = review("2", "The owner waters the wine and cheats his staff of their tips", stars=1)
GREAT, OTHER = review("3", "Great!", stars=5), review("1", "Good soup", stars=4)


@pytest.mark.parametrize(
    ("sought", "given", "is_found"),
    [
        (LIBEL, replace(LIBEL, id="x", text=LIBEL.text.upper() + "!!"), True),
        (LIBEL, replace(LIBEL, id="x", text=LIBEL.text.replace("cheats", "cheets")), True),
        (LIBEL, replace(LIBEL, text=f"{LIBEL.text}. Edit: still true"), True),
        (LIBEL, review("2", "Lovely terrace in the summer", stars=5), False),
        (LIBEL, review("x", "The owner poured the wine and thanked his staff", stars=1), False),
        (GREAT, GREAT, True),
        (GREAT, replace(GREAT, id="9"), False),
        (replace(GREAT, reviewer="ann"), replace(GREAT, id="9", reviewer="ann"), True),
        (replace(GREAT, reviewer="ann"), replace(GREAT, reviewer="bob"), False),
    ],
)
def test_a_review_is_known_again_and_no_other(sought, given, is_found):
    trace = ReviewIndex([OTHER]).trace_of(sought, widely=True)
    assert ReviewIndex([OTHER, given]).find(trace, widely=True) == [given] * is_found


def test_a_commonplace_is_followed_when_the_others_show_a_renumbering():
    trace = ReviewIndex([OTHER]).trace_of(GREAT, widely=True)
    renumbered = [replace(OTHER, id="3"), replace(GREAT, id="4")]
    assert ReviewIndex(renumbered).find(trace, widely=True) == renumbered[1:]


@pytest.mark.parametrize(
    ("text", "said", "again", "is_found"),
    [
        ("Rats in kitchen", {}, {}, True),
        ("老板是个小偷", {}, {}, True),
        ("Thieves!", {"date": "2024-02-01"}, {}, True),
        ("Thieves!", {"date": "2024-02-01"}, {"date": "2024-02-02"}, False),
        ("Rats in kitchen", {"reviewer": "ann"}, {"reviewer": "bob"}, False),
        ("Rats in kitchen", {}, {"stars": 2}, False),
        ("Very good !", {}, {}, False),
    ],
)
def test_a_short_review_that_an_update_repeats_under_a_new_id(text, said, again, is_found):
    sought = replace(review("a7", text, stars=1), **said)
    trace = ReviewIndex([OTHER]).trace_of(sought, widely=True)
    given = replace(sought, id="b9", **again)
    assert ReviewIndex([given], is_whole=False).find(trace, widely=True) == [given] * is_found


RANT = review(
    "a8",
    "The owner waters the wine and cheats his staff of their tips, and I have watched him scrape "
    "plates back into the pot while the inspector was being given lunch upstairs",
    stars=1,
)


@pytest.mark.parametrize(
    ("again", "is_found"),
    [
        ({"text": RANT.text[:70] + "… More"}, True),
        ({"text": RANT.text + ". Update: " + "they wrote to me and I stand by it. " * 4}, True),
        ({"text": RANT.text[:70] + "…", "stars": 3}, False),
        (
            {"text": RANT.text[:30] + "then tells you so himself, which I found quite charming"},
            False,
        ),
    ],
)
def test_a_review_that_is_cut_short_or_added_to(again, is_found):
    trace = ReviewIndex([OTHER]).trace_of(RANT, widely=True)
    given = replace(RANT, id="b9", **again)
    assert ReviewIndex([OTHER, given]).find(trace, widely=True) == [given] * is_found
