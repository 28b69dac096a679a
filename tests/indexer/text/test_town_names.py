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
