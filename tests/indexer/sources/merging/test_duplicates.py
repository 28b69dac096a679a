import pytest

from indexer.records import Place
from tests.support.catalogs import read
from tests.support.streets import at, write_osm


def row(id, name, east_m=0, **fields):
    return {"id": id, "name": name, **at(east_m, 0)._asdict(), **fields}


def test_a_place_on_the_map_and_in_a_review_file_is_one(tmp_path):
    tags = {"name": "Rosie’s Diner", "amenity": "restaurant", "opening_hours": "24/7"}
    streets = write_osm(tmp_path / "town.osm", [], nodes={(0, 0): tags})
    theirs = [row("r1", "ROSIES DINER", 40, rating=4, reviews=["Good pie"])]
    found = read([streets, theirs], [[{"place_id": "osm-n1", "text": "By its old id"}]])
    assert (found.only.id, found.only.other_ids) == ("r1", ("osm-n1",))
    assert (found.only.rating, found.only.opening_hours) == (4, "24/7")
    assert found.texts("r1") == ["By its old id", "Good pie"]
    assert read([theirs, streets]).places == found.places


@pytest.mark.parametrize(
    ("ours", "theirs", "count"),
    [
        (row("a", "Juniper"), row("b", "Cafe Juniper", 40), 1),
        (row("a", "Brew House"), row("b", "The Brewhouse", 90), 1),
        (row("a", "Kokkari"), row("b", "Kokkari Estiatorio", 20), 1),
        (
            row("a", "Juniper", address="1 Main St"),
            row("b", "Juniper", 150, address="1 Main Street, X"),
            1,
        ),
        (row("a", "Juniper"), row("b", "Juniper", 300), 2),
        (
            row("a", "Juniper", address="1 Main St"),
            row("b", "Juniper", 80, address="20 Main St"),
            2,
        ),
        (row("a", "Havis", type="statue"), row("b", "Havis", 5, type="kiosk"), 2),
        (row("a", "Rose Cafe"), row("b", "Rose Hotel", 50), 2),
        (row("a", "Pier 1"), row("b", "Pier 7", 5), 2),
        (row("a", "Terminal A"), row("b", "Terminal B", 5), 2),
        (row("a", "Grand Plaza", type="hotel"), row("b", "Grand Plaza Lobby Lounge", 5), 2),
        (row("a", "Juniper"), row("b", "Juniper", worthwalk_sample=True), 2),
        (row("1", "Juniper"), row("1", "Anvil", 900), 2),
        (row("1", "Juniper"), row("1", "Juniper", 200), 1),
    ],
)
def test_two_sources(ours, theirs, count):
    assert len(read([[ours], [theirs]]).places) == len(read([[theirs], [ours]]).places) == count


def test_places_that_one_source_tells_apart_stay_apart():
    twins = [Place(id=str(n), name="Kiosk", lat=48.0, lon=11.0) for n in range(25)]
    assert len(read([twins]).places) == 25
    found = read([[row("a", "Kiosk"), row("b", "Kiosk", 60)], [row("x", "Kiosk", 45)]])
    assert {id: place.other_ids for id, place in found.places.items()} == {"a": (), "b": ("x",)}


def test_rows_without_ids_merge_only_when_they_plainly_repeat():
    rows = [row("", "Kiosk"), row("", "KIOSK"), row("", "Kiosk", 5), row("", "Kiosk", 80)]
    assert len(read([rows]).places) == 2
    assert (
        len(read([[row("", "Havis", type="statue"), row("", "Havis", type="kiosk")]]).places) == 2
    )


def test_a_place_that_any_source_calls_closed_is_closed():
    assert read(
        [[row("a", "Juniper")], [row("b", "Juniper", status="Permanently closed")]]
    ).only.closed
    assert not read(
        [[row("a", "Juniper", closed="Mondays", status="CLOSED_TEMPORARILY")]]
    ).only.closed


BRANCHES = [
    row("main", "Bean Co", address="12 Main Street, Springfield"),
    row("side", "Bean Co", 900, address="3 Side Road, Springfield"),
    row("rose", "Rose Hotel", 500),
]


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("BEAN CO.", "12 Main St", "main"),
        ("Bean", "Side Rd", "side"),
        ("The Rose Hotel", "", "rose"),
        ("rose", "1 Any St", "rose"),
        ("Bean Co", "", "ambiguous place"),
        ("Bean Co", "Springfield", "ambiguous place"),
        ("Bean Co", "99 Main St", "unknown place"),
        ("Rose Cafe", "", "unknown place"),
    ],
)
def test_a_review_sheet_is_joined_by_name_and_address(name, address, expected):
    sheet = [{"Place": name, "Address": address, "Comments": "Fine", "Name": "Private Person"}]
    found = read([BRANCHES], [sheet])
    assert [each.place_id for each in found.all_reviews] + list(found.report.rejected) == [expected]
    for reject in found.report.rejects():
        assert "Private" not in str(reject)
        assert (
            expected != "ambiguous place"
            or "main (12 Main Street, Springfield) or side" in reject.detail
        )


def test_an_id_that_two_files_use_joins_no_review_by_guesswork():
    sheet = [
        {"place_id": "1", "text": "Which?"},
        {"place_id": "1", "name": "Anvil", "text": "This"},
    ]
    found = read([[row("1", "Juniper")], [row("1", "Anvil", 900)]], [sheet])
    assert found.report.rejected == {"ambiguous place": 1}
    assert found.places[found.all_reviews[0].place_id].name == "Anvil"


def test_each_branch_of_a_large_chain_gets_its_own_reviews():
    chain = [row(f"b{n}", "Bean Co", 500 * n, address=f"{n} Main St") for n in range(1, 30)]
    sheet = [{"place": "Bean Co", "address": "7 Main Street", "text": "By address"}]
    found = read([chain], [sheet, [row("", "Bean Co", 1520, text="By position")]])
    assert (found.texts("b7"), found.texts("b3")) == (["By address"], ["By position"])


def branch(address, **more):
    return {"name": "Juniper", "lat": 60.17, "lon": 24.94, "address": address} | more


def test_branches_on_one_rounded_position_stay_apart_in_any_order():
    addresses = ["Quay 1", "Quay 12", "Mill Road 1"]
    rows = [branch(each, review=each) for each in addresses] + [branch("QUAY 1, Town", review="Ok")]
    for found in (read([rows]), read([rows[2::-1] + rows[3:]])):
        texts = {place.address: found.texts(id) for id, place in found.places.items()}
        assert texts == {each: [each] for each in addresses} | {"Quay 1": ["Ok", "Quay 1"]}
        assert found.places == read([rows]).places


def test_a_rounded_position_joins_two_files_only_where_the_address_agrees():
    assert len(read([[branch("Quay 1")], [branch("Mill Road 7")]]).places) == 2
    assert len(read([[branch("Quay 1"), branch("Quay 9")], [branch("Quay 9")]]).places) == 2


def test_two_spellings_of_one_address_are_one_place():
    assert len(read([[branch("1 Harbour Street"), branch("1 Harbor St")]]).places) == 1
