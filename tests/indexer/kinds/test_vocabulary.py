import pytest

from indexer.kinds.appeal import kind_appeal, name_appeal
from indexer.kinds.groups import could_be_one_place, groups_of
from indexer.kinds.osm_tags import categories_of_tags, is_closed
from indexer.text.word_lists import sections_of


@pytest.mark.parametrize(
    ("tags", "categories"),
    [
        ({"amenity": "grit_bin"}, []),
        ({"railway": "rail"}, []),
        ({"craft": "no"}, []),
        ({"craft": "potter"}, ["potter"]),
        ({"railway": "halt"}, ["railway station"]),
        ({"shop": "gift;bakery"}, ["gift shop", "bakery"]),
        ({"amenity": "cafe", "diet:vegan": "only"}, ["cafe", "vegan"]),
        ({"amenity": "place_of_worship", "religion": "shinto"}, ["shrine", "place of worship"]),
        ({"building": "entrance", "name": "North Door"}, ["entrance", "map feature"]),
        ({"building": "chapel", "name": "St Anne"}, ["chapel", "building"]),
    ],
)
def test_tags_give_categories(tags, categories):
    assert categories_of_tags(tags) == categories
    assert not is_closed(tags)


def test_a_former_kind_counts_only_where_nothing_has_taken_its_place():
    former = {"disused:amenity": "pub"}
    assert (categories_of_tags(former), is_closed(former)) == (["pub"], True)
    now = former | {"shop": "florist"}
    assert (categories_of_tags(now), is_closed(now)) == (["florist"], False)


@pytest.mark.parametrize(
    ("one", "many"),
    [("bakery", "bakeries"), ("brasserie", "brasseries"), ("beach", "beaches"), ("café", "cafes")],
)
def test_a_plural_is_in_the_groups_of_its_singular(one, many):
    assert groups_of((one,)) == groups_of((many,)) != frozenset()


def test_a_whole_category_overrules_its_last_word():
    assert groups_of(("bar stool shop",)) == {"shopping"}
    assert groups_of(("coffee shop",)) == {"food", "drink"}
    assert could_be_one_place(("wine bar",), ("restaurant",))
    assert not could_be_one_place(("statue",), ("kiosk",))


def test_every_listed_kind_has_its_own_appeal():
    for appeal, kinds in sections_of("kinds/data/appeal.txt").items():
        assert {kind: kind_appeal((kind,)) for kind in kinds} == dict.fromkeys(kinds, float(appeal))


def test_words_with_one_stem_keep_their_own_appeal():
    for errand in ("Parking", "bicycle_parking", "car park", "Marketing"):
        assert kind_appeal(("Parks",)) > 0 > kind_appeal((errand,))
    assert name_appeal("Linden Park") > 0 > name_appeal("Linden Parking")


def test_the_longest_listed_kind_gives_the_appeal():
    assert kind_appeal(("market halls",)) > kind_appeal(("market",)) > kind_appeal(("town hall",))
    assert kind_appeal(("unheard of",)) == 0
