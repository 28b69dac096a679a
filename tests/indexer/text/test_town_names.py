import pytest

from indexer.text.town_names import without_town


@pytest.mark.parametrize(
    ("name", "town", "rest"),
    [
        ("Bad Tölz Kurhaus", "Bad Tölz", ["kurhaus"]),
        ("Duomo di Pisa", "Pisa", ["duomo di", "duomo"]),
        ("Zoo Basel", "Basel", ["zoo"]),
        ("Basel", "Basel", []),
        ("Baseler Hof", "Basel", []),
        ("Zoo Basel", None, []),
    ],
)
def test_a_town_is_taken_off_either_end(name, town, rest):
    assert without_town(name, town) == rest


@pytest.mark.parametrize(
    ("name", "town", "rest"),
    [
        ("Kölner Dom", "Köln", ["dom"]),
        ("Münchner Stadtmuseum", "München", ["stadtmuseum"]),
        ("Bremer Roland", "Bremen", ["roland"]),
        ("Portugal Pavilion", "Porto", []),
    ],
)
def test_a_famous_place_also_loses_its_towns_adjective(name, town, rest):
    assert without_town(name, town, is_famous=True) == rest
