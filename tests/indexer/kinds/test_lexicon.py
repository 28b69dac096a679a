"""From words to kinds and back, with no engine."""

import pytest

from indexer.kinds.guesses import guessed_meanings_of
from indexer.kinds.languages import (
    known_languages,
    language_named,
    languages_in,
    understood,
    with_sisters,
)
from indexer.kinds.lexicon import best_of, kinds_starting, meanings_of
from indexer.kinds.likeness import likeness_to_kinds
from indexer.kinds.of_places import (
    detailed_categories,
    kinds_of_category,
    kinds_of_place,
    label_of_category,
)
from indexer.kinds.presets import taggings
from indexer.kinds.words import Strength, label
from indexer.text.word_lists import sections_of
from tests.support.worlds import place


@pytest.mark.parametrize(
    ("language", "phrase", "kind"),
    [
        ("en", "Bakeries", "shop/bakery"),
        ("en", "churches", "amenity/place_of_worship/christian"),
        ("en", "cash machine", "amenity/atm"),
        ("en", "petrol stations", "amenity/fuel"),
        ("en", "parking", "amenity/parking"),
        ("en", "parks", "leisure/park"),
        ("de", "Spielplätze", "leisure/playground"),
        ("de", "baeckerei", "shop/bakery"),
        ("de", "Geld Automat", "amenity/atm"),
        ("de", "Brötchen", "shop/bakery"),
        ("de", "parken", "amenity/parking"),
        ("fr", "boulangeries", "shop/bakery"),
        ("ru", "аптеки", "amenity/pharmacy"),
        ("uk", "аптеки", "amenity/pharmacy"),
        ("bg", "детски площадки", "leisure/playground"),
        ("sl", "otroška igrišča", "leisure/playground"),
        ("hr", "dječja igrališta", "leisure/playground"),
        ("de", "Museen", "tourism/museum"),
        ("cs", "kina", "amenity/cinema"),
        ("et", "hotellid", "tourism/hotel"),
        ("hu", "orvosok", "amenity/doctors"),
        ("ja", "トイレ", "amenity/toilets"),
    ],
)
def test_a_phrase_means_its_kind(language, phrase, kind):
    assert best_of(meanings_of(phrase, (language,))) == [kind]


def test_a_name_is_stronger_than_an_alias_a_need_and_a_term():
    phrases = ("atm", "cash machine", "withdraw money", "withdrawal")
    strengths = [meanings_of(each, ("en",))["amenity/atm"] for each in phrases]
    assert strengths == sorted(Strength, reverse=True)


def test_a_school_is_not_called_after_its_grounds():
    assert [label("amenity/school", each) for each in ("cs", "pl")] == ["Škola", "Szkoła"]
    assert best_of(meanings_of("szkoły", ("pl",))) == ["amenity/school"]


def test_a_sister_language_fills_the_gaps():
    assert with_sisters(["nb-NO", "de", "en"]) == ("no", "de", "en", "da", "sv")
    assert with_sisters(["de", "no", "en"]) == ("de", "no", "en")
    assert "shop/bakery" in meanings_of("bakkerij", with_sisters(["af", "en"]))


def test_only_the_given_languages_are_read():
    assert not meanings_of("Spielplatz", ("en", "fr"))
    assert not meanings_of("", ("en", "de"))


def test_the_first_language_that_names_a_kind_decides():
    assert "amenity/pub" in best_of(meanings_of("cafe", ("nl", "en")))
    for languages in (("en", "nl"), ("de", "nl", "en")):
        assert best_of(meanings_of("cafe", languages)) == ["amenity/cafe"]
    assert best_of(meanings_of("parken", ("nl", "de"))) == ["leisure/park"]


@pytest.mark.parametrize(
    ("word", "kinds"),
    [
        ("Schuhparadies", ["shop/shoes"]),
        ("Blumenhandlung", ["shop/florist"]),
        ("Stadtteilbibliothek", ["amenity/library"]),
        ("Schuhe", ["shop/shoes"]),
        ("Quillfeather", []),
        ("x" * 200, []),
    ],
)
def test_an_unlisted_word_is_read_by_its_parts(word, kinds):
    held = {"shop", "shop/shoes", "shop/florist", "amenity/library", "amenity/cafe"}
    assert list(guessed_meanings_of(word, ("de", "en"), held)) == kinds


@pytest.mark.parametrize(
    ("language", "phrase", "kind"),
    [
        ("fr", "cabines téléphoniques", "amenity/telephone"),
        ("da", "møbelforretning", "shop/furniture"),
        ("hu", "virágüzletek", "shop/florist"),
        ("en", "boulangerias", "shop/bakery"),
    ],
)
def test_an_unlisted_phrase_is_most_like_its_kind(language, phrase, kind):
    held = {"amenity/telephone", "amenity/cafe", "shop/furniture", "shop/florist", "shop/bakery"}
    assert likeness_to_kinds(phrase, (language,), held).most_common(1)[0][0] == kind
    assert not likeness_to_kinds(phrase * 9, (language,), held)


def test_a_building_is_of_the_kind_that_it_was_built_as():
    def kinds(**tags):
        categories = detailed_categories(tags | {"name": "Saint Ann"})
        return kinds_of_place(place("a", categories=tuple(categories)))

    assert kinds(building="office").is_a == ("building", "building/office")
    school = kinds(building="school")
    assert (school.is_a, school.has_a) == (("building", "building/school"), ("amenity/school",))
    chapel = kinds(building="chapel", amenity="place_of_worship", religion="christian")
    assert meanings_of("chapel", ("en",))["building/chapel"] == Strength.NAME
    assert {"building/chapel", "amenity/place_of_worship/christian"} <= set(chapel.is_a)


def test_a_kind_is_completed_from_any_word_of_its_name_but_not_from_a_term():
    assert kinds_starting("spielp", ("de",))["leisure/playground"] == Strength.NAME
    assert "amenity/post_office" in kinds_starting("offi", ("en",))
    assert "amenity/toilets" not in kinds_starting("latri", ("en",))


def test_a_label_follows_the_region_then_the_language_then_english():
    labels = [label("amenity/fuel", each) for each in ("en-GB", "de-LU", "zz", None)]
    assert labels == ["Petrol Station", "Tankstelle", "Gas Station", "Gas Station"]
    assert all(label(kind) for kind in taggings())


def test_a_category_is_labelled_only_by_a_kind_that_it_names():
    labels = [label_of_category(each, (), "de") for each in ("bakeries", "rooftop bar")]
    assert labels == ["Bäckerei", "Rooftop bar"]


def test_languages():
    assert languages_in("Europe/Zurich") == ("de", "fr", "it")
    assert languages_in("UTC") == ()
    assert understood(["pt-BR", "nb", "PT", "../x"]) == ("pt", "no")
    assert (language_named("finnish"), language_named("none")) == ("fi", None)


@pytest.mark.parametrize("file", ["words", "names", "errands", "goods"])
def test_our_own_words_are_for_real_kinds_and_languages(file):
    for heading, entries in sections_of(f"kinds/data/{file}.txt").items():
        language, section = heading.split()
        assert language in known_languages()
        assert section in ("labels", "names", "aliases", "needs")
        kinds = {kind for each in entries for kind in each.partition(": ")[0].split()}
        assert kinds <= taggings().keys()


def test_stand_ins_are_real_kinds():
    for heading, kinds in sections_of("kinds/data/stand_ins.txt").items():
        assert {*heading.split(), *kinds} <= taggings().keys()


def test_goods_mean_what_they_do_in_the_first_language_that_lists_them():
    assert best_of(meanings_of("printen", ("nl", "de", "en"))) == ["shop/copyshop"]
    assert "shop/bakery" in best_of(meanings_of("printen", ("de", "nl", "en")))


@pytest.mark.parametrize(
    ("categories", "languages", "main", "also"),
    [
        (("restaurant", "italian"), (), "amenity/restaurant/italian", {"cuisine/italian"}),
        (("pizza restaurant",), (), "amenity/restaurant/pizza", {"amenity/restaurant"}),
        (("shoe stores", "shopping"), (), "shop/shoes", {"shop"}),
        (("coffee & tea", "food"), (), "amenity/cafe/coffee_shop", {"amenity/cafe"}),
        (("banks & credit unions",), (), "amenity/bank", set()),
        (("steakhouses",), (), "cuisine/steak_house", set()),
        (("rooftop bar",), (), "amenity/bar", set()),
        (("bäckereien",), ("de",), "shop/bakery", {"shop"}),
        (("apteekki",), ("de",), "amenity/pharmacy", set()),
        (("hotels & travel", "home & garden", "arts & entertainment"), (), None, set()),
        ((), (), None, set()),
    ],
)
def test_any_sources_categories_give_kinds(categories, languages, main, also):
    kinds = kinds_of_place(place("a", categories=categories), languages)
    assert kinds.main == main
    assert also <= set(kinds.is_a)


def test_a_finer_kind_that_only_tags_show_is_kept_as_a_category():
    categories = detailed_categories({"amenity": "parking", "parking": "underground"})
    assert categories == ["parking", "underground parking"]
    kinds = kinds_of_place(place("a", categories=tuple(categories)))
    assert kinds.is_a == ("amenity/parking", "amenity/parking/underground")
    assert detailed_categories({"amenity": "restaurant", "cuisine": "thai"}) == [
        "restaurant",
        "thai",
    ]


@pytest.mark.parametrize(
    ("category", "kinds"),
    [
        ("emissions test station", ()),
        ("lemonade stands", ()),
        ("automotive", ()),
        ("meat shops", ("shop/butcher",)),
        ("sushi bar", ("cuisine/sushi",)),
        ("wine bar", ("amenity/bar",)),
        ("public beach", ("natural/beach",)),
    ],
)
def test_a_last_word_that_is_only_lent_gives_no_kind(category, kinds):
    assert kinds_of_category(category) == kinds
