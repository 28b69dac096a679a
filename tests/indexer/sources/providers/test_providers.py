"""Invented records, in the shapes that each provider documents."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import shapely

from tests.support.catalogs import read, write

LAT, LON, WKB = 37.78, -122.41, shapely.Point(-122.41, 37.78).wkb
POINT = {"latitude": LAT, "longitude": LON}
PERSON = "Private Person"

GOOGLE = {
    "place_id": "j", "name": "Juniper", "geometry": {"location": {"lat": LAT, "lng": LON}},
    "formatted_address": "1 Main St, Town", "rating": 4.5, "price_level": 2,
    "types": ["food", "cafe", "point_of_interest"], "business_status": "OPERATIONAL",
    "opening_hours": {
        "periods": [{"open": {"day": 0, "time": "2000"}, "close": {"day": 1, "time": "0200"}}]},
    "reviews": [{"author_name": PERSON, "rating": 5, "text": "Good", "time": 1614859200}],
}  # fmt: skip
GOOGLE_NEW = {
    "name": "places/j", "id": "j", "displayName": {"text": "Juniper"}, "location": POINT,
    "formattedAddress": "1 Main St, Town", "rating": 4.5, "priceLevel": "PRICE_LEVEL_MODERATE",
    "primaryType": "cafe", "types": ["food", "cafe"],
    "regularOpeningHours": {
        "periods": [{"open": {"hour": 20}, "close": {"day": 1, "hour": 2, "minute": 0}}]},
    "reviews": [{"name": "places/j/reviews/r", "rating": 5, "text": {"text": "Good"},
                 "authorAttribution": {"displayName": PERSON},
                 "publishTime": "2021-03-04T12:00:00Z"}],
}  # fmt: skip
YELP = {
    "id": "j", "alias": "juniper-town", "name": "Juniper", "coordinates": POINT, "is_closed": False,
    "location": {"display_address": ["1 Main St", "Town"]}, "rating": 4.5, "price": "$$",
    "categories": [{"alias": "cafes", "title": "Cafe"}],
    "hours": [{"hours_type": "REGULAR",
               "open": [{"day": 6, "start": "2000", "end": "0200", "is_overnight": True}]}],
}  # fmt: skip
YELP_DATASET = {
    "business_id": "j", "name": "Juniper", "address": "1 Main St", "city": "Town", **POINT,
    "stars": 4.5, "is_open": 1, "attributes": {"RestaurantsPriceRange2": "2"},
    "categories": "Food, Cafe", "hours": {"Sunday": "20:0-2:0"},
}  # fmt: skip
FOURSQUARE = {
    "fsq_id": "j", "name": "Juniper", "geocodes": {"main": POINT}, "rating": 9.0, "price": 2,
    "location": {"formatted_address": "1 Main St, Town"}, "categories": [{"id": 1, "name": "Cafe"}],
    "hours": {"regular": [{"day": 7, "open": "2000", "close": "+0200"}]},
    "tips": [{"id": "t", "text": "Good", "created_at": "2021-03-04T12:00:00.000Z"}],
}  # fmt: skip


def check_basics(place):
    assert (place.id, place.name, place.lat, place.lon) == ("j", "Juniper", LAT, LON)
    assert (place.address, place.categories[0]) == ("1 Main St, Town", "cafe")


@pytest.mark.parametrize(
    ("answer", "review_count"),
    [
        ({"result": GOOGLE, "status": "OK"}, 1),
        ([{"result": GOOGLE}, {"results": [GOOGLE]}, {"results": [], "status": "ZERO_RESULTS"}], 1),
        ({"places": [GOOGLE_NEW]}, 1),
        (GOOGLE_NEW, 1),
        ({"businesses": [YELP], "total": 1}, 0),
        (YELP_DATASET, 0),
        ({"results": [FOURSQUARE]}, 1),
        (FOURSQUARE | {"fsq_place_id": "j", "geocodes": None, **POINT}, 1),
    ],
)
def test_saved_answers(tmp_path, answer, review_count):
    found = read([write(tmp_path, "answer.json", answer)])
    place = found.only
    check_basics(place)
    assert (place.rating, place.price, place.closed) == (4.5, 2, False)
    assert place.opening_hours == "Su 20:00-02:00"
    assert [(each.text, each.date) for each in found.all_reviews] == [
        ("Good", "2021-03-04")
    ] * review_count
    assert PERSON not in repr(found)


def test_googles_always_open_and_closed_for_good():
    always = {"periods": [{"open": {"day": 0, "time": "0000"}}]}
    place = read(
        [[GOOGLE | {"opening_hours": always, "business_status": "CLOSED_PERMANENTLY"}]]
    ).only
    assert (place.opening_hours, place.closed) == ("24/7", True)


@pytest.mark.parametrize(
    ("opens", "closes", "expected"),
    [
        ("0000", "+0000", "Su 00:00-24:00"),
        ("1300", "+0000", "Su 13:00-24:00"),
        ("0000", "+0200", "Mo 00:00-02:00; Su 00:00-24:00"),
        ("+0100", "+0500", "Mo 01:00-05:00"),
    ],
)
def test_foursquares_plus_is_the_next_day(opens, closes, expected):
    hours = {"regular": [{"day": 7, "open": opens, "close": closes}]}
    assert read([[FOURSQUARE | {"hours": hours}]]).only.opening_hours == expected


def test_yelps_reviews_find_their_business(tmp_path):
    review = {
        "id": "r", "url": "https://www.yelp.com/biz/juniper-town?hrid=r", "text": "Good",
        "rating": 4, "time_created": "2021-03-04 10:00:00", "user": {"id": "u", "name": PERSON},
    }  # fmt: skip
    tip = {"business_id": "j", "user_id": "u", "text": "Tip", "date": "2020-01-01 10:00:00"}
    found = read([[YELP]], [write(tmp_path, "r.json", {"reviews": [review], "total": 1}), [tip]])
    assert [(each.text, each.stars) for each in found.reviews["j"]] == [("Good", 4), ("Tip", None)]
    assert len({each.reviewer for each in found.all_reviews}) == 1


def test_foursquares_older_venues():
    venue = {
        "id": "j", "name": "Juniper", "categories": [{"name": "Cafe"}], "rating": 4.0,
        "location": {"lat": LAT, "lng": LON, "cc": "US", "formattedAddress": ["1 Main St", "Town"]},
    }  # fmt: skip
    for response in ({"venues": [venue]}, {"groups": [{"items": [{"venue": venue}]}]}):
        place = read([[{"meta": {"code": 200}, "response": response}]]).only
        check_basics(place)
        assert place.rating == 2


def test_takeout_reviews_join_known_places_and_bring_new_ones(tmp_path):
    def feature(name, **properties):
        return {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [LON, LAT]},
            "properties": {
                "location": {"name": name},
                "date": "2021-03-04T12:00:00Z",
                **properties,
            },
        }

    features = [
        feature("Juniper", five_star_rating_published=4, review_text_published="Good"),
        feature("Anvil", five_star_rating_published=2),
    ]
    path = write(tmp_path, "Reviews.json", {"type": "FeatureCollection", "features": features})
    for found in (read([[YELP]], [path]), read([[YELP], path]), read([path])):
        rated = {
            found.places[each.place_id].name: (each.text, each.stars) for each in found.all_reviews
        }
        assert (len(found.places), rated) == (2, {"Juniper": ("Good", 4), "Anvil": ("", 2)})


def test_a_takeout_review_of_a_place_that_google_has_lost_spoils_no_other():
    older = {
        "Location": {"Business Name": "Juniper",
                     "Geo Coordinates": {"Latitude": str(LAT), "Longitude": str(LON)}},
        "Published": "2021-03-04T12:00:00Z", "Star Rating": 4, "Review Comment": "Good",
    }  # fmt: skip
    lost = {"five_star_rating_published": 1, "date": "2021-03-04T12:00:00Z"}
    nowhere = {"type": "Point", "coordinates": [0, 0]}
    found = read([[YELP]], [[{"geometry": nowhere, "properties": each} for each in (lost, older)]])
    assert [(each.place_id, each.text, each.stars) for each in found.all_reviews] == [
        ("j", "Good", 4)
    ]


def test_a_business_profiles_takeout():
    review = {
        "name": "accounts/1/locations/j/reviews/r", "starRating": "FOUR", "comment": "Good",
        "reviewer": {"displayName": PERSON},
    }  # fmt: skip
    assert [
        (each.id, each.stars) for each in read([[YELP]], [[{"reviews": [review]}]]).all_reviews
    ] == [("r", 4)]


@pytest.mark.parametrize(
    "record",
    [
        {
            "id": "j", "geometry": WKB, "names": {"primary": "Juniper"}, "confidence": 0.9,
            "taxonomy": {"primary": "cafe", "hierarchy": ["food_and_drink", "cafe"]},
            "addresses": [{"freeform": "1 Main St", "locality": "Town"}],
            "operating_status": "permanently_closed", "emails": ["owner@example.org"],
        },
        {
            "fsq_place_id": "j", "name": "Juniper", **POINT, "geom": WKB, "address": "1 Main St",
            "locality": "Town", "fsq_category_labels": ["Dining and Drinking > Cafe"],
            "date_closed": "2020-01-01", "email": "owner@example.org",
        },
    ],
    ids=["overture", "foursquare-os"],
)  # fmt: skip
def test_open_parquet_data_sets(tmp_path, record):
    pyarrow.parquet.write_table(pa.Table.from_pylist([record]), path := tmp_path / "places.parquet")
    for source in (path, pd.read_parquet(path)):
        place = read([source], categories=["food and drink"]).only
        check_basics(place)
        assert place.closed
        assert "owner" not in repr(place)


def test_overpass_answers():
    tags = {"@id": "node/7", "name": "Crumb", "shop": "bakery"}
    feature = {
        "type": "Feature",
        "properties": tags,
        "geometry": {"type": "Point", "coordinates": [LON, LAT]},
    }
    place = read([[feature]]).only
    assert (
        read(
            [[{"elements": [{"type": "node", "id": 7, "lat": LAT, "lon": LON, "tags": tags}]}]]
        ).only
        == place
    )
    assert (place.id, place.name, place.categories) == ("osm-n7", "Crumb", ("bakery",))
