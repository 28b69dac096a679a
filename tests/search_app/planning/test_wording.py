import pytest

from search_app.planning.wording import ANY_TURN, FIRST_TURN, LAST_TURN, split_wishes, wordings_of


def read(text):
    return wordings_of(split_wishes([text]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fish and chips; a zoo and a park", ["fish and chips", "zoo", "park"]),
        ("a bar with darts and a terrace", ["bar with darts and a terrace"]),
        ("a cafe with wifi and lunch", ["cafe with wifi", "restaurant"]),
        ("ein Museum und danach Kaffee und Kuchen", ["Museum", "Kaffee und Kuchen"]),
        ("we'd like to see a castle but no churches", ["castle", "churches"]),
        ("First Baptist Church, Notre-Dame", ["First Baptist Church", "Notre-Dame"]),
        ("something for the kids, a walk by the Isar", ["kids", "Isar"]),
        (" , then, a", ["then", "a"]),
    ],
)
def test_one_text_may_hold_several_wishes(text, words):
    assert [each.words for each in read(text)] == words


@pytest.mark.parametrize(
    ("text", "meal", "words"),
    [
        ("pizza for lunch", "lunch", "pizza"),
        ("and a vegan dinner", "dinner", "vegan"),
        ("Dinner at an Italian restaurant", "dinner", "Italian restaurant"),
        ("Frühstück mit WLAN", "breakfast", "cafe mit WLAN"),
        ("a Lunchbox", None, "Lunchbox"),
        ("a park before dinner", None, "park"),
    ],
)
def test_a_wish_may_name_a_meal(text, meal, words):
    [wording] = read(text)
    assert (wording.meal and wording.meal.name, wording.words) == (meal, words)


def test_only_words_of_order_give_a_turn():
    turns = [each.turns for each in read("tea, a zoo and then a park, finally a pub, First a cafe")]
    assert turns == [ANY_TURN, (2, 2), (3, 3), LAST_TURN, FIRST_TURN]
