from dataclasses import replace

import numpy as np
import pytest

from indexer.errors import InputError
from indexer.records import Review
from indexer.suggestions.features import SIMILARITIES, DomainPreference, triplet_features
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.training import Examples, train_classifier, training_examples
from indexer.suggestions.trips import PIECES, read_dictionary
from tests.support.suggestions import KINDS, person, request, rows, spot, stored, write_lines


def web_places():
    return [
        spot(f"p{n}", f"Name{n}", KINDS[n % 6], website=f"https://www.site{n % 3}.example/{n}")
        for n in range(12)
    ]


def test_a_ratings_own_value_and_tags_are_not_in_its_features(tmp_path):
    attractions, rng = stored(tmp_path, web_places()), np.random.default_rng(0)
    people = [
        person(dict(enumerate(rng.integers(5, size=11))), rating_tags=(("pizza",),) * 11, age=30)
        for _ in range(2)
    ]
    before = training_examples(attractions, people).features
    for index in range(11):
        ratings, tags = people[1].ratings.copy(), list(people[1].rating_tags)
        ratings[index], tags[index] = 0 if ratings[index] > 2 else 4, ("sushi",)
        changed = replace(people[1], ratings=ratings, rating_tags=tuple(tags))
        after = training_examples(attractions, [people[0], changed]).features
        np.testing.assert_array_equal(after[11 + index], before[11 + index])
        assert (after != before).any()


def test_domain_preference_by_gender_age_group_and_person(tmp_path):
    attractions = stored(tmp_path, web_places())
    she = person({0: 4, 3: 2}, gender="female", age=24)
    others = [person({6: 3}, gender="female", age=61), person({9: 0}, gender="male", age=29)]
    everyone = DomainPreference.of(attractions, [she, *others])
    same_site, other_site = triplet_features(attractions, everyone, she, rows(6, 1))
    assert len(SIMILARITIES) == 24
    tallies = same_site[24:33].reshape(3, 3)
    np.testing.assert_allclose(np.expm1(tallies[:, :2]), [[3, 2], [3, 1], [2, 1]], rtol=1e-5)
    assert tallies[:, 2].tolist() == [3, 2, 3]
    assert other_site[24:].tolist() == [0, 0, 2] * 3 + [24, 1, 0]


@pytest.mark.parametrize("name", ["end", "smo"])
def test_classifiers_learn_five_ratings_and_rank_by_rating_first(name):
    rng = np.random.default_rng(0)
    ratings = rng.integers(5, size=400).astype(np.int8)
    features = 100 + 5 * np.eye(5)[ratings] + rng.normal(size=(400, 5))
    model = train_classifier(name, Examples(features[:300], ratings[:300], np.arange(300) // 10))
    assert model.accuracy > 0.95
    assert np.mean(model.scores(features[300:]).astype(int) == ratings[300:]) > 0.95
    np.testing.assert_allclose(model.probabilities(features).sum(axis=1), 1)


@pytest.mark.parametrize("name", ["end", "smo"])
def test_classifiers_take_one_person_who_always_gives_one_rating(name):
    examples = Examples(np.ones((10, 3)), np.full(10, 3, np.int8), np.zeros(10, int))
    assert train_classifier(name, examples).scores(np.ones((2, 3))).astype(int).tolist() == [3, 3]


def test_many_good_ratings_beat_one_perfect_one_and_sights_beat_errands(tmp_path):
    places = [
        spot("many", None, "cafe", rating=4.7, rating_count=200),
        spot("one", None, "cafe", rating=5.0, rating_count=1),
        spot("zoo", None, "zoo"),
        spot("tyres", None, "car repair"),
    ]
    many, one, zoo, tyres = stored(tmp_path, places).appeal
    assert many > one
    assert zoo > tyres


def test_five_stars_from_a_harsh_reviewer_say_more(tmp_path):
    given = {"harsh": {"a": 5, "x": 1, "y": 1}, "kind": {"b": 5, "x": 5, "y": 5}}
    reviews = [
        Review(id=who + where, place_id=where, text="", stars=stars, reviewer=who)
        for who, theirs in given.items()
        for where, stars in theirs.items()
    ]
    appeal = stored(tmp_path, [spot(each) for each in "abxy"], reviews).appeal
    assert appeal[0] > appeal[1]


def test_profiles_teach_the_appeal_of_unrated_places_and_outlive_a_reindex(tmp_path):
    kinds = ["quoits", "skittles", "quoits", "skittles"]
    places = [spot(f"p{n}", f"Name{n}", kind) for n, kind in enumerate(kinds)]
    people = [request(n, {"p0": 0, "p1": 4}, person={"id": f"ann{n}"}) for n in range(4)]
    profiles = write_lines(tmp_path / "people.jsonl", people)
    first = stored(tmp_path / "first", places, profiles=profiles)
    assert first.appeal[3] > first.appeal[2] + 0.05
    assert b"ann0" not in b"".join(path.read_bytes() for path in first.folder.iterdir())
    again = stored(tmp_path / "again", places, previous=first.folder)
    np.testing.assert_array_equal(again.appeal, first.appeal)
    with pytest.raises(InputError, match="rate none of these places"):
        stored(tmp_path / "other", [spot("z")], profiles=profiles)


def test_the_dictionary_has_about_a_hundred_words_for_each_value():
    dictionary = read_dictionary()
    assert {piece: tuple(values) for piece, values in dictionary.items()} == PIECES
    sizes = [len(set(words.split())) for each in dictionary.values() for words in each.values()]
    assert 90 <= min(sizes) <= max(sizes) <= 110


def test_an_operators_dictionary_replaces_the_values_it_lists(tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('\ufeff[Season]\nFall = ["quoits", "mist"]\n', "utf-8")
    first = stored(tmp_path / "first", [spot("a", "Quoits Cider")], context_dictionary=path)
    again = stored(tmp_path / "again", [spot("a", "Quoits Cider")], previous=first.folder)
    assert again.trip_terms["season", "autumn"].tolist() == [again.terms["quoit"]]
    assert again.dictionary["group"] == read_dictionary()["group"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a,b", "not readable TOML"),
        ("", "empty"),
        ('[weather]\nwet = "a"', "has weather"),
        ('[season]\nmonsoon = "a"', "season monsoon"),
        ("[season]\nwinter = 3", "text or a list"),
    ],
)
def test_a_bad_dictionary_is_refused_before_the_build(tmp_path, text, complaint):
    (tmp_path / "words.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        SuggestionsPart(context_dictionary=tmp_path / "words.toml")
