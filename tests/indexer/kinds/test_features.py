"""The vocabulary of features, and what tags and attributes say of them."""

from collections import defaultdict

import pytest

from indexer.kinds.feature_rules import features_of_attributes, features_of_tags
from indexer.kinds.features import LANGUAGES, all_features, feature_called
from indexer.text.folding import close_up


def written(known):
    return " ".join(name if has else f"-{name}" for name, has in sorted(known.items()))


def test_no_phrase_names_two_features_and_every_link_leads_to_one():
    meanings = defaultdict(set)
    for name, feature in all_features().items():
        assert {*feature.implies, *feature.excludes} <= all_features().keys()
        for phrase in (name, *(word for each in LANGUAGES for word in feature.words[each])):
            meanings[close_up(phrase)].add(name)
    assert {phrase: names for phrase, names in meanings.items() if len(names) > 1} == {}


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("Wi Fi", "wifi"),
        ("dog-friendly", "dogs"),
        ("SANS GLUTEN", "gluten_free"),
        ("a emporter", "takeaway"),
        ("aussenbereich", "outdoor_seating"),
        ("hot dogs", None),
    ],
)
def test_a_phrase_names_its_feature(phrase, name):
    assert feature_called(phrase) == name


def test_a_language_narrows_the_words_and_picks_the_label():
    assert feature_called("terras", ("en", "de")) is None
    labels = [all_features()["wifi"].label(lang) for lang in ("de-AT", "fi", None)]
    assert labels == ["WLAN", "Wi-Fi", "Wi-Fi"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("internet_access=wired;wlan internet_access:fee=no", "free_wifi wifi"),
        ("internet_access=wlan internet_access:fee=yes", "-free_wifi wifi"),
        ("internet_access=no", "-free_wifi -wifi"),
        ("internet_access=terminal internet_access:fee=no", ""),
        ("outdoor_seating=veranda takeaway=Yes", "outdoor_seating takeaway"),
        ("outdoor_seating=unknown", ""),
        ("diet:vegan=only", "vegan vegetarian"),
        ("diet:vegan=no", "-vegan"),
        ("diet:vegetarian=no", "-vegan -vegetarian"),
        ("payment:cash=only", "-cards cash_only -contactless -credit_cards"),
        ("payment:visa=no", ""),
        ("payment:girocard=yes payment:credit_cards=no", "cards -cash_only -credit_cards"),
        ("smoking=outside", "smoke_free smoking"),
        ("smoking=no", "smoke_free -smoking"),
        ("fee=no dog=leashed", "dogs free_of_charge"),
        ("amenity=parking parking=underground", ""),
    ],
)
def test_tags(tags, expected):
    assert written(features_of_tags(dict(tag.split("=") for tag in tags.split()))) == expected


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("attributes.WiFi", "u'paid'", "-free_wifi wifi"),
        ("attributes.WiFi", "None", ""),
        ("attributes.Alcohol", "u'none'", "-alcohol"),
        ("attributes.Alcohol", "None", ""),
        ("attributes.Music.live", False, ""),
        ("attributes.BusinessParking.street", True, ""),
        ("attributes.NoiseLevel", "'very_loud'", "-quiet"),
        ("transactions.0", "pickup", "takeaway"),
        ("additionalInfo/Serviceoptionen/1/Sitzplätze im Freien", "FALSCH", "-outdoor_seating"),
    ],
)
def test_attributes(path, value, expected):
    assert written(features_of_attributes([(path, value)])) == expected
