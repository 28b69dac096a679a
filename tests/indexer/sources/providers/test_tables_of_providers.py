"""Invented rows, with the columns that scrapers and map exports write."""

import json

import pandas as pd
import pytest

from indexer.sources import read_catalog
from indexer.sources.providers.maps_listing import weekly_hours
from tests.support.catalogs import read, write

LAT, LON, PERSON = 52.52, 13.4, "Private Person"
HERE = {"lat": LAT, "lon": LON}
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEK = dict.fromkeys(DAYS, "11:30\u202fAM to 2\u202fPM, 5 to 10\u202fPM") | {"Sunday": "Closed"}
HOURS = "Mo-Sa 11:30-14:00,17:00-22:00"
ENTRANCE = "Wheelchair accessible entrance"

APIFY_REVIEW = {
    "name": PERSON, "text": "Good", "stars": 5, "rating": None, "reviewId": "r", "reviewerId": "9",
    "publishAt": "a year ago", "publishedAtDate": "2021-03-04T12:00:00.000Z",
}  # fmt: skip
APIFY = {
    "title": "Juniper", "placeId": "j", "location": {"lat": LAT, "lng": LON}, "price": "$$",
    "address": "Weg 1, 10115 Berlin", "street": "Weg 1", "city": "Berlin", "countryCode": "DE",
    "categoryName": "Cafe", "categories": ["Cafe", "Bakery", "Bar"], "totalScore": 4.5,
    "reviewsCount": 12, "url": "https://www.google.com/maps/place/j", "website": "example.org",
    "permanentlyClosed": False, "temporarilyClosed": True, "phone": "+49 30 1234",
    "openingHours": [{"day": day, "hours": hours} for day, hours in WEEK.items()],
    "additionalInfo": {"Accessibility": [{"Wheelchair rental": False}, {ENTRANCE: True}]},
    "peopleAlsoSearch": [{"title": "Other", "totalScore": 1}], "reviews": [APIFY_REVIEW],
}  # fmt: skip
OUTSCRAPER_REVIEW = {
    "author_title": PERSON, "author_id": "9", "review_text": "Good", "review_rating": 5,
    "review_id": "r", "review_timestamp": 1614859200, "review_datetime_utc": "03/04/2021 12:00:00",
}  # fmt: skip
OUTSCRAPER = {
    "query": "cafes", "name": "Juniper", "site": "example.org", "subtypes": "Cafe, Bakery, Bar",
    "type": "Cafe", "phone": "+49 30 1234", "full_address": "Weg 1, 10115 Berlin", "city": "Berlin",
    "latitude": LAT, "longitude": LON, "rating": 4.5, "reviews": 12, "range": "$$",
    "working_hours": {day: hours.replace(" to ", "-") for day, hours in WEEK.items()},
    "business_status": "CLOSED_TEMPORARILY", "about": {"Accessibility": {ENTRANCE: True}},
    "place_id": "j", "google_id": "0x1:0x2", "owner_title": PERSON,
}  # fmt: skip


def spread(value, path=""):
    if not isinstance(value, dict | list):
        return {path[1:]: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        name: cell for key, each in parts for name, cell in spread(each, f"{path}/{key}").items()
    }


def in_cells(row):
    return {key: json.dumps(each) if isinstance(each, dict) else each for key, each in row.items()}


def saved(folder, name, rows):
    if name.endswith(".json"):
        return write(folder, name, rows)
    frame = pd.DataFrame(rows)
    (frame.to_csv if name.endswith(".csv") else frame.to_excel)(folder / name, index=False)
    return folder / name


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.json", [APIFY]),
        ("a.csv", [spread(APIFY)]),
        ("a.csv", [{key.upper(): each for key, each in reversed(spread(APIFY).items())}]),
        ("a.xlsx", [spread(APIFY)]),
        ("a.json", [APIFY | {"reviews": []} | APIFY_REVIEW]),
        (
            "a.json",
            {"status": "Success", "data": [[OUTSCRAPER | {"reviews_data": [OUTSCRAPER_REVIEW]}]]},
        ),
        ("a.csv", [in_cells(OUTSCRAPER | OUTSCRAPER_REVIEW)]),
        ("a.csv", [OUTSCRAPER | OUTSCRAPER_REVIEW]),
        ("a.xlsx", [in_cells(OUTSCRAPER | OUTSCRAPER_REVIEW)]),
    ],
)
def test_a_scrapers_export_is_read_whole(tmp_path, name, rows):
    found = read([saved(tmp_path, name, rows)])
    place, (review,) = found.only, found.all_reviews
    assert (place.id, place.name, place.address) == ("j", "Juniper", "Weg 1, 10115 Berlin")
    assert (place.categories, place.description) == (("cafe", "bakery", "bar"), "")
    assert (place.rating, place.rating_count, place.price) == (4.5, 12, 2)
    assert (place.opening_hours, place.wheelchair) == (HOURS, "yes")
    assert (place.closed, place.temporary_closure) == (False, "temporarily closed")
    assert place.website == "https://example.org"
    assert (review.id, review.text, review.stars, review.date) == ("r", "Good", 5, "2021-03-04")
    assert review.reviewer
    assert (place.phone, place.city) == ("+49 30 1234", "Berlin")
    assert PERSON not in repr((place, review, found.report.as_dict()))


def test_files_of_reviews_join_their_places(tmp_path):
    apify = APIFY_REVIEW | {"placeId": "j", "title": "Juniper", "totalScore": 3, "reviewId": "a"}
    outscraper = OUTSCRAPER_REVIEW | {"place_id": "j", "name": "Juniper", "rating": 3, "reviews": 9}
    files = [saved(tmp_path, "a.csv", [apify]), saved(tmp_path, "o.csv", [outscraper])]
    found = read([[OUTSCRAPER]], files)
    assert sorted((each.id, each.stars) for each in found.reviews["j"]) == [("a", 5), ("r", 5)]


def test_a_place_found_twice_is_one_and_its_listing_is_no_website():
    found = read([[{key: each for key, each in APIFY.items() if key != "website"}] * 2])
    assert (found.only.website, found.report.files[0].places.merged) == (None, 1)


def test_a_user_may_choose_leave_out_and_add_columns_of_a_providers_table():
    row = spread(APIFY) | {"Mine": "Ours", "cuisine": "thai"}
    place = read([[row]], columns={"name": "Mine", "opening_hours": "", "website": "url"}).only
    assert (place.name, place.opening_hours, place.website) == ("Ours", None, APIFY["url"])
    assert "thai" in place.categories


@pytest.mark.parametrize(
    ("column", "text"),
    [
        ("working_hours_old_format", "Monday:9:30AM-2PM,5-10PM|Tuesday:Closed"),
        ("working_hours_csv_compatible", "Monday,9:30AM,2PM|Monday,5PM,10PM|Tuesday,Closed"),
        ("working_hours", '{"Monday": ["9:30AM-2PM", "5-10PM"], "Tuesday": ["Closed"]}'),
    ],
)
def test_outscrapers_other_ways_to_write_hours(column, text):
    found = read([[OUTSCRAPER | {"working_hours": None, column: text}]])
    assert found.only.opening_hours == "Mo 09:30-14:00,17:00-22:00; We-Su unknown"
    assert any("some days are unknown in 1" in line for line in found.report.lines())


@pytest.mark.parametrize(
    ("day", "text", "expected"),
    [
        ("Montag", "09:00 to 17:00", "Mo 09:00-17:00; "),
        ("Montag", "Geschlossen", ""),
        ("lunes", "9 a.\u00a0m. to 5 p.\u00a0m.", "Mo 09:00-17:00; "),
        ("Senin", "18.00 to 02.00", "Mo 18:00-02:00; "),
        ("月曜日", "9時00分～17時30分", "Mo 09:00-17:30; "),
        ("Thứ Hai", "Mở cửa cả ngày", "Mo 00:00-24:00; "),
        ("Monday", "12 to 9:30 PM", "Mo 12:00-21:30; "),
        ("Monday", "6 PM to 12 AM", "Mo 18:00-24:00; "),
        ("Monday", "9 to 5", "Mo unknown; "),
        ("Monday", "6 to 2 AM", "Mo unknown; "),
        ("Monday", "By appointment", "Mo unknown; "),
        ("Monday (Labor Day)", "Closed", "Mo unknown; "),
    ],
)
def test_a_day_is_read_in_its_language_or_is_unknown(day, text, expected):
    week = [(each, "1 to 3 PM") for each in DAYS[1:]] + [(day, text)]
    assert weekly_hours(week) == f"{expected}Tu-Su 13:00-15:00"


def test_all_the_places(tmp_path):
    tags = {
        "@spider": "lark", "brand": "Lark", "branch": "Mitte", "shop": "shoes", "end_date": "yes",
        "addr:street_address": "Weg 1", "addr:city": "Berlin", "addr:postcode": "10115",
        "opening_hours": "Mo-Fr 09:00-18:00", "website": "https://example.org",
    }  # fmt: skip
    point = {"type": "Point", "coordinates": [LON, LAT]}
    feature = {"type": "Feature", "id": "a", "properties": tags, "geometry": point}
    place = read([write(tmp_path, "a.geojson", {"features": [feature]})]).only
    assert (place.name, place.other_names) == ("Lark", ("Lark Mitte",))
    assert (place.categories, place.address) == (("shoe shop",), "Weg 1, 10115 Berlin")
    assert (place.opening_hours, place.closed) == ("Mo-Fr 09:00-18:00", True)


@pytest.mark.parametrize(
    ("columns", "field", "expected"),
    [
        ({"amenity": "fast_food", "cuisine": "pizza"}, "categories", ("fast food", "pizza")),
        ({"Amenity": "Reading Room"}, "categories", ("reading room",)),
        ({"tourism": "museum", "category": "Art"}, "categories", ("art", "museum")),
        ({"office": "north", "shop": "Joe's"}, "categories", ()),
        ({"addr_street": "Weg", "addr_housenumber": 1}, "address", "Weg 1"),
        ({"addr:full": "Weg 1", "addr:city": "Berlin"}, "address", "Weg 1, Berlin"),
        ({"contact:website": "example.org"}, "website", "https://example.org"),
        ({"osm_id": 1, "disused:shop": "bakery"}, "closed", True),
        ({"Total Score": 87}, "rating", None),
        ({"business_id": "b", "attributes.RestaurantsPriceRange2": 2}, "price", 2),
        (
            {"business_id": "b", "attributes": "{'WheelchairAccessible': 'True'}"},
            "wheelchair",
            "yes",
        ),
        ({"business_id": "b", "hours.Monday": "9:0-17:0"}, "opening_hours", "Mo 09:00-17:00"),
        ({"gmap_id": "g"}, "id", "g"),
        ({"user_ratings_total": 8}, "rating_count", 8),
    ],
)
def test_columns_that_tell_whose_table_it_is(columns, field, expected):
    assert getattr(read([[{"name": "Juniper", **HERE, **columns}]]).only, field) == expected


def test_a_kind_of_shop_says_nothing_of_whether_it_has_closed():
    with read_catalog([[{"id": "a", "name": "Juniper", "shop": "bakery", **HERE}]]) as catalog:
        assert catalog.given_fields("a") == {"id", "name", "lat", "lon", "categories"}


def test_the_summary_names_unused_columns_briefly_and_no_value():
    row = {"name": "Juniper", **HERE, "Owner": PERSON, "Date": "2020-01-02", "pair": [1, 2]}
    row |= {f"photos/{number}": "" for number in range(3)} | {"staff": {"a@example.org": 1}}
    report = read([[row, row | {f"extra {n}x": n for n in range(40)}]]).report
    unused = report.as_dict()["files"][0]["unused_columns"]
    assert (unused[:5], len(unused)) == (["Owner", "Date", "pair", "photos", "staff…"], 45)
    (line,) = (line for line in report.lines() if "columns not used: Owner, Date" in line)
    assert line.endswith("and 15 more")
