"""Features, contact details and the operator's own columns, from tables and providers."""

import pytest

from indexer.errors import InputError
from indexer.links import phone_of, photo_of, wikipedia_of
from indexer.records import Position
from indexer.sources.osm.tags import place_from_tags
from tests.support.catalogs import read, write

HERE = {"lat": 50.77, "lon": 6.08}
ROW = {"id": "a", "name": "Linnet", **HERE}
POINT = {"latitude": 50.77, "longitude": 6.08}
PHONE = "+49 241 5550"
YELP = {"business_id": "a", "name": "Linnet", **POINT}
RECORDS = {
    "list": ROW | {"Amenities": "Terrasse; no delivery"},
    "columns": ROW | {"Has outdoor seating?": "ja", "Delivery": 0, "Dogs": ""},
    "yelp": YELP | {"attributes": {"OutdoorSeating": "True", "RestaurantsDelivery": "False"}},
    "yelp table": YELP | {"attributes": "{'OutdoorSeating': 'True', 'RestaurantsDelivery': False}"},
    "yelp api": {
        "id": "a", "name": "Linnet", "alias": "l", "coordinates": POINT,
        "attributes": {"outdoor_seating": True, "restaurants_delivery": False, "wi_fi": None},
    },
    "google": {
        "id": "a", "displayName": {"text": "Linnet"}, "location": POINT,
        "outdoorSeating": True, "delivery": False, "parkingOptions": {"freeStreetParking": True},
    },
    "foursquare": {
        "fsq_id": "a", "name": "Linnet", "geocodes": {"main": POINT},
        "features": {"amenities": {"outdoor_seating": True}, "services": {"delivery": False}},
    },
    "apify": {
        "title": "Linnet", "placeId": "a", "totalScore": 4, **HERE,
        "additionalInfo": {"Service options": [{"Outdoor seating": True}, {"Delivery": False}]},
    },
    "outscraper": ROW | {
        "reviews_per_score": "", "about": '{"Offers": {"Outdoor seating": true, "Delivery": false}}'
    },
    "map table": ROW | {"addr:city": "Aachen", "outdoor_seating": "garden", "delivery": "no"},
}  # fmt: skip


@pytest.mark.parametrize("source", RECORDS)
def test_every_source_says_what_a_place_has_and_lacks_unless_hidden(source):
    place = read([[RECORDS[source]]]).only
    assert (place.features, place.lacks) == (("outdoor_seating",), ("delivery",))
    hidden = read([[RECORDS[source]]], columns={"features": ""}).only
    assert hidden.features == hidden.lacks == ()


@pytest.mark.parametrize("features", [[], ["wifi"]])
def test_a_list_of_features_is_not_taken_for_geojsons(tmp_path, features):
    record = {"id": "a", "features": features, "name": "Linnet", "Latitude": 50.7, "Lng": 6.1}
    assert read([write(tmp_path, "a.json", record)]).only.features == tuple(features)


def test_sources_are_merged_feature_by_feature():
    first, second = ROW | {"wifi": "yes", "dogs": "no"}, ROW | {"dogs": "yes", "halal": "yes"}
    place = read([[first], [second]]).only
    assert (place.features, place.lacks) == (("halal", "wifi"), ("dogs",))


def test_a_word_that_is_no_feature_is_counted():
    found = read([[ROW | {"features": "wifi, moat"}]])
    assert found.only.features == ("wifi",)
    assert any("features was not understood" in note for note in found.report.files[0].notes)


@pytest.mark.parametrize("record", [ROW, RECORDS["yelp"]])
def test_only_the_columns_that_are_named_are_extra(record):
    row = record | {"Etage": 2.0, "Notes": "private", "extra": "private", "Net": "x"}
    place = read([[row]], columns={"extra.floor": "Etage", "features.wlan": "Net"}).only
    assert (place.extra, "wifi" in place.features) == ((("floor", "2"),), True)
    assert "private" not in repr(place)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"extra.a.b": "id"}, "a-z, 0-9"),
        ({"features.wify": "id"}, "try wifi"),
        ({"extra.floor": "Nowhere"}, "No file has the column"),
        ({f"extra.c{number}": "id" for number in range(51)}, "at most 50"),
    ],
)
def test_a_bad_choice_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        read([[ROW]], columns=columns)


def test_a_row_with_too_long_an_extra_is_rejected():
    rows = [ROW | {"Mine": "short"}, ROW | {"id": "b", "name": "B", "Mine": "x" * 1001}]
    assert read([rows], columns={"extra.mine": "Mine"}).report.rejected == {"extra too long": 1}


@pytest.mark.parametrize(
    ("columns", "phone"),
    [
        ({"Phone": PHONE}, PHONE),
        ({"Phone": PHONE, "Owner name": "B"}, None),
        ({"Phone": PHONE, "Contact": "B"}, None),
        ({"Phone": PHONE, "Review": "Good"}, None),
        ({"Owner phone": PHONE, "Mobile": PHONE}, None),
        ({"Business phone": PHONE, "Review": "Good"}, PHONE),
    ],
)
def test_a_phone_that_may_be_a_persons_is_not_read(columns, phone):
    assert read([[ROW | columns]]).only.phone == phone


def test_a_reviewers_diet_is_not_the_places(tmp_path):
    rows = "name,lat,lon,review,vegetarian\nLinnet,50.77,6.08,Good,yes\n"
    assert read([write(tmp_path, "a.csv", rows)]).only.features == ()


def test_links_are_checked():
    commons = "https://commons.wikimedia.org/wiki/Special:FilePath/Old_mill%3F.jpg"
    assert photo_of("File:Old mill?.jpg") == commons
    unsafe = ("http://example.org/a.jpg", "javascript:alert(1)", "Category:Mills")
    assert set(map(photo_of, unsafe)) == {None}
    assert wikipedia_of("https://de.wikipedia.org/wiki/Alte_M%C3%BChle") == "de:Alte Mühle"
    assert (phone_of(f"{PHONE};+49 1 5551"), phone_of("ask Ann")) == (PHONE, None)


def test_a_chains_article_is_not_its_branchs():
    tags = {"name": "A", "shop": "bakery", "wikidata": "Q7", "brand:wikidata": "Q7"}
    assert place_from_tags("osm-n1", tags, Position(**HERE), ()).wikidata is None
