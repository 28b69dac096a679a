import csv
import json
import random

import geopandas
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.records import Place, Position, Review
from indexer.sources import read_catalog
from indexer.sources.usual_names import IN_REVIEWS
from tests.support.catalogs import read, write

PLACES = (
    "id,name,lat,lon,categories\na,Juniper,60.17,24.94,cafe\nb,Anvil,60.18,24.95,hardware store\n"
)


def test_peoples_own_column_names_are_recognised_and_the_rest_ignored(tmp_path):
    text = (
        "Business Name;Latitude (°N);Long;Street Address;City;Type;Rating /10;Hours;Owner;E-mail\n"
        "Juniper;60,17;24,94;1 Main St;Helsinki;Cafe;4;Mon-Fri 9am-5pm;Private Person;p@example.org"
    )
    place = read([write(tmp_path, "a.csv", text)]).only
    assert place == Place(
        id=place.id, name="Juniper", lat=60.17, lon=24.94, address="1 Main St, Helsinki",
        categories=("cafe",), rating=2, opening_hours="Mo-Fr 09:00-17:00", city="Helsinki",
    )  # fmt: skip


@pytest.mark.parametrize("postcode", ["60601.0", "60,601", "60.601"])
def test_an_address_loses_the_marks_that_a_spreadsheet_gives_numbers(postcode):
    row = {"name": "A", "lat": 41.9, "lon": -87.6, "address": "Lake St", "house_number": "12.0"}
    assert read([[row | {"zip": postcode}]]).only.address == "12 Lake St, 60601"


def test_unusual_columns_are_mapped(tmp_path):
    text = (
        "Ref,Who,name,N,E,Said,Mark,When,url\n7,Juniper,Owner,60.17,24.94,Nice,4,03/04/2021,a.org"
    )
    path = write(tmp_path, "a.csv", text)
    columns = {"id": "ref", "name": "Who", "lat": "N", "lon": "E", "text": "Said"}
    found = read([path], columns=columns | {"stars": "Mark/10", "date": "When/dmy", "website": ""})
    assert found.only == Place(id="7", name="Juniper", lat=60.17, lon=24.94)
    assert [(each.text, each.stars, each.date) for each in found.all_reviews] == [
        ("Nice", 2, "2021-04-03")
    ]
    with pytest.raises(InputError, match=r"no column for lat and lon .* --column lat="):
        read([path])
    with pytest.raises(InputError, match="No file has the column “Adress”"):
        read([path], columns=columns | {"address": "Adress"})
    with pytest.raises(InputError, match="“Who” is not one of our fields"):
        read([path], columns={"Who": "name"})


def test_reviews_may_be_nested_apart_or_repeat_their_place(tmp_path):
    reviews = [{"text": "Good", "rating": 5, "user_id": "u1"}, {"text": "Bad", "rating": 1}]
    place = {"place_id": "a", "name": "Juniper", "lat": 60.17, "lon": 24.94}
    nested = read([[place | {"reviews": reviews}]])
    assert sorted((each.text, each.stars) for each in nested.reviews["a"]) == [
        ("Bad", 1),
        ("Good", 5),
    ]
    assert "u1" not in repr(nested.reviews)
    repeated = [place | review for review in reviews]
    for found in (
        read([[place]], [[{"place_id": "a"} | review for review in reviews]]),
        read([repeated]),
        read([], [repeated]),
        read([pd.DataFrame(repeated)]),
        read([write(tmp_path, "a.csv", pd.DataFrame(repeated).to_csv())]),
    ):
        assert (found.places, found.reviews) == (nested.places, nested.reviews)


def test_a_file_given_as_places_and_as_reviews_is_read_once(tmp_path):
    path = write(tmp_path, "a.csv", "id,name,lat,lon,review\n1,A,60.1,24.9,Good\n1,A,60.1,24.9,Bad")
    assert read([path], [path]).texts("1") == ["Bad", "Good"]


def test_a_list_under_any_name_and_a_pair_in_either_order(tmp_path):
    path = write(tmp_path, "a.json", {"city": "X", "cafes": [{"name": "A", "at": [60.1, 24.9]}]})
    assert read([path], columns={"lat": "at.0", "lon": "at.1"}).only.lat == 60.1
    assert read([write(tmp_path, "a.csv", 'name,coordinates\nA,"[24.9, 60.1]"')]).only.lat == 60.1


def test_a_reviewers_name_is_not_taken_for_the_places():
    row = {
        "Name": "Private Person",
        "Restaurant": "Juniper",
        "lat": 60.17,
        "lon": 24.94,
        "Review": "Ok",
    }
    assert read([[row]]).only.name == "Juniper"
    assert (
        read([[{"shop": "bakery", "name": "Crumb", "lat": 60.17, "lon": 24.94}]]).only.name
        == "Crumb"
    )
    row = {
        "owner": {"name": "Private Person"},
        "title": "Anvil",
        "location": {"lat": 60.1, "lng": 24.9},
    }
    assert read([[row]]).only.name == "Anvil"


def test_a_projected_frame_is_read_in_degrees():
    points = geopandas.points_from_xy([24.94], [60.17])
    frame = geopandas.GeoDataFrame(
        {"name": ["Juniper"], "rating": [None]}, geometry=points, crs=4326
    )
    place = read(frame.to_crs(3067)).only
    assert (place.lat, place.lon) == pytest.approx((60.17, 24.94))


def test_bad_rows_are_counted_and_written_with_their_lines(tmp_path):
    places = write(
        tmp_path,
        "places.csv",
        "id,name,lat,lon,owner\na,Juniper,60.17,24.94,Secret\nb,=1+1,,,Secret\nc,Zero,0,0,Secret\n"
        "a,Juniper,60.17,24.94,Secret\nd,,60.1,24.9,Secret\ne,Far,95,200,Secret\nf,Odd,north,east,Secret\n"
        "g,Turned,24.94,60.17,Secret\nh,Fine,60.1,24.9,Secret\ni,Fine too,60.2,24.9,Secret\n"
        "j,Comma, Unquoted,60.2,24.9,Secret\n",
    )
    lines = [
        '{"id": 1, "place_id": "a", "text": "Good"}',
        '{"id": 1, "place_id": "h", "text": "Hm"}',
        '{"place_id": "z", "text": "Secret"}',
        "{Secret",
        '{"place_id": "a", "text": ""}',
    ]
    found = read([places], [write(tmp_path, "reviews.jsonl", "\n".join(lines))])
    assert list(found.places) == ["a", "h", "i"]
    assert found.report.write_rejects(tmp_path / "rejects.csv") == 12
    text = (tmp_path / "rejects.csv").read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert sorted((row["kind"], int(row["line"]), row["cause"]) for row in rows) == [
        ("place", 3, "no position"),
        ("place", 4, "position at 0/0"),
        ("place", 5, "repeated id"),
        ("place", 6, "no name"),
        ("place", 7, "position out of range"),
        ("place", 8, "unreadable position"),
        ("place", 9, "latitude and longitude swapped"),
        ("place", 12, "more cells than the header has"),
        ("review", 2, "repeated id"),
        ("review", 3, "unknown place"),
        ("review", 4, "not valid JSON"),
        ("review", 5, "no text or stars"),
    ]
    assert rows[0]["name"] == "'=1+1"
    assert "Secret" not in text


def test_stars_alone_are_a_review_unless_they_are_off_the_scale(tmp_path):
    sheet = write(tmp_path, "r.csv", "place_id,text,stars\na,,4\na,,5\nb,,45\n")
    found = read([write(tmp_path, "p.csv", PLACES)], [sheet])
    assert sorted(review.stars for review in found.all_reviews) == [4, 5]
    assert found.report.rejected == {"no text or stars": 1}


def test_a_cell_that_is_not_understood_is_reported(tmp_path):
    found = read([write(tmp_path, "a.csv", "name,lat,lon,price\nA,60.1,24.9,2\nB,60.2,24.9,lots")])
    assert "price was not understood" in found.report.lines()[-1]
    assert "line 3" in found.report.lines()[-1]


@pytest.mark.parametrize(
    ("lat", "lon", "near"),
    [
        (37.78, -122.41, []),
        (40.7, -74.0, []),
        (52.5, 13.4, []),
        (41.9, 12.5, [Position(41.8, 12.4)]),
    ],
)
def test_swapped_columns_are_caught(lat, lon, near):
    assert read([[{"name": "A", "lat": lat, "lon": lon}]], near=near).only.lat == lat
    swapped = [{"name": "A", "lat": lon, "lon": lat}]
    with pytest.raises(InputError, match="look swapped"):
        read([swapped], near=near)
    assert read([swapped], near=near, columns={"lat": "lon", "lon": "lat"}).only.lat == lat


def test_categories_and_groups_filter_places_and_their_reviews(tmp_path):
    kinds = ["Pizza Restaurants", "wine bar", "bakeries", "barber", "pet food store", "park", ""]
    places = [
        {"id": each or "x", "name": "N", "lat": 60.1, "lon": 24.9, "type": each} for each in kinds
    ]
    reviews = [{"place_id": "barber", "text": "Short"}, {"place_id": "wine bar", "text": "Dry"}]
    found = read([places], [reviews], categories=["Food & Drink"])
    assert set(found.places) == set(kinds[:3])
    assert [review.text for review in found.all_reviews] == ["Dry"]
    assert not found.report.rejected
    assert set(read([places], categories=["bar,park"]).places) == {"wine bar", "park"}
    assert set(read([places], categories=["bakery"]).places) == {"bakeries"}
    with pytest.raises(InputError, match="No place is in the category zoo"):
        read([places], categories=["zoo"])


def test_repeated_reviews_are_dropped_but_coincidences_kept(tmp_path):
    places = write(tmp_path, "p.csv", PLACES)
    first = write(
        tmp_path, "1.csv", "place_id,text,user_id\na,Great,\na,Great,\na,Mine,u\na,Mine,u\n"
    )
    assert read([places], [first]).texts("a") == ["Great", "Great", "Mine"]
    assert read([places], [first, first]).texts("a") == ["Great", "Great", "Mine"]
    sheets = [[{"id": 1, "place_id": "a", "text": text}] for text in ("One", "Two", "One")]
    assert read([places], sheets).texts("a") == ["One", "Two"]


def test_the_order_of_rows_changes_nothing():
    rows = [
        {
            "name": f"Cafe {n % 9}",
            "lat": 60 + n % 9 / 100,
            "lon": 25,
            "review": f"Text {n}",
            "stars": 4,
        }
        for n in range(60)
    ]
    results = []
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        with read_catalog([rows]) as catalog:
            ids = [place.id for place in catalog.places]
            results.append(
                (catalog.places, list(catalog.reviews_of(ids)), catalog.starred_sample(25))
            )
    assert results[0] == results[1] == results[2]
    assert (len(results[0][0]), len(results[0][2])) == (9, 25)


def test_an_update_learns_which_fields_each_place_was_given(tmp_path):
    whole = Place(id="z", name="Z", lat=60.3, lon=24.9)
    with read_catalog([write(tmp_path, "p.csv", PLACES), [whole]]) as catalog:
        assert catalog.given_fields("a") == {"id", "name", "lat", "lon", "categories"}
        assert "address" in catalog.given_fields("z")


def test_reviews_may_name_places_that_only_the_caller_knows():
    reviews = [Review(id="1", place_id="old", text="Still good", stars=5, reviewer="someone")]
    found = read([], [reviews], known_place_ids={"old"}, known_places=pytest.fail)
    assert found.texts("old") == ["Still good"]
    assert found.all_reviews[0].reviewer != "someone"


FIELD = st.sampled_from(
    [names[0] for names in IN_REVIEWS.values()]
    + """type properties result response results location coordinates alias displayName names
    periods open close day time fsq_id geocodes attributes business_id hours starRating user cc tags
    time_created five_star_rating_published worthwalk_format @id opening_hours center
    regularOpeningHours""".split()  # noqa: SIM905
)
TEXT = st.text(max_size=12) | st.text("0123456789-/.:, °'[]{}\"eNSamp★%", max_size=12)
VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELD, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=200)
@given(st.dictionaries(FIELD, VALUE, max_size=8), st.booleans())
def test_any_record_is_read_rejected_or_refused_clearly(tmp_path_factory, odd, is_places):
    good = {"id": "a", "name": "A", "lat": 60.1, "lon": 24.9, "text": "Good"}
    lines = "\n".join(map(json.dumps, [good, good | {"id": "b"} | odd, odd]))
    path = write(tmp_path_factory.getbasetemp(), "fuzz.jsonl", lines)
    try:
        found = read([path]) if is_places else read([], [path])
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(abs(each.lat) <= 90 and each.name for each in found.places.values())
        assert all(each.stars is None or 1 <= each.stars <= 5 for each in found.all_reviews)
