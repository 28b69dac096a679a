"""Updates from files as operators have them, and builds from files that have caught up."""

import pytest

from indexer import build_index, clear_journal, delete_from_index, reindex, update_index
from indexer.errors import InputError
from indexer.generations import live_generation
from tests.support.catalogs import write
from tests.support.worlds import stored_world

PLACES = "id,name,lat,lon\n007,Juniper,60.17,24.94\n12,Anvil,60.18,24.95\n"
BY_NAME = "Restaurant,Review,Stars,Date\nAnvil,Soggy buns,2,2024-02-02\n"


@pytest.fixture
def places(client, settings):
    return lambda: stored_world(client, settings)[0]


@pytest.fixture
def review_ids(client, settings):
    return lambda: [
        hit["_id"] for hit in client.search(index=f"{settings.name}.reviews")["hits"]["hits"]
    ]


@pytest.mark.parametrize(
    "caught_up",
    [
        "place_id,text,stars,date\n12,Soggy buns,2,2024-02-02\n",
        "review_id,place_id,text,stars,date\nr1,12,Soggy buns,2,2024-02-02\n",
    ],
)
def test_a_review_is_one_however_its_rows_name_it(settings, file, review_ids, caught_up):
    build_index(settings, places=file(PLACES))
    update_index(settings, reviews=file(BY_NAME))
    assert update_index(settings, reviews=file(caught_up)).reviews == {"unchanged": 1}
    build_index(settings, places=file(PLACES), reviews=file(caught_up))
    assert update_index(settings, reviews=file(BY_NAME)).reviews == {"unchanged": 1}
    (only,) = review_ids()

    delete_from_index(settings, reviews=[only])
    build_index(settings, places=file(PLACES), reviews=file(caught_up))
    assert review_ids() == []


def test_a_review_stays_deleted_when_its_place_gains_another_id(settings, file, review_ids):
    unnumbered = file("name,lat,lon\nAnvil,60.18,24.95\n")
    build_index(settings, places=unnumbered, reviews=file(BY_NAME))
    delete_from_index(settings, reviews=review_ids())
    build_index(settings, places=[unnumbered, file(PLACES)], reviews=file(BY_NAME))
    assert review_ids() == []


def test_a_row_with_an_id_needs_no_name_or_position(settings, file, places):
    build_index(settings, places=file(PLACES))
    summary = update_index(settings, places=file("id,hours\n7,24/7\n12.0,24/7\n99,24/7\n"))
    assert (summary.places, summary.input.rejected) == ({"changed": 2}, {"unknown place": 1})
    assert {id: (each.name, each.opening_hours) for id, each in places().items()} == {
        "007": ("Juniper", "24/7"),
        "12": ("Anvil", "24/7"),
    }
    with pytest.raises(InputError, match="no column for"):
        build_index(settings, places=file("id,hours\n12,24/7\n"))


def test_an_update_knows_a_place_without_its_id_and_keeps_branches_apart(settings, file, places):
    build_index(settings, places=file(PLACES))
    sheet = file("id,name,lat,lon,price\n,Anvil,60.18,24.95,2\n7,Juniper,60.17,24.94,3\n")
    assert update_index(settings, places=sheet).places == {"changed": 2}
    assert update_index(settings, places=sheet).places == {"unchanged": 2}
    assert {id: each.price for id, each in places().items()} == {"007": 3, "12": 2}
    branches = file("id,name,lat,lon\n,Anvil,60.1807,24.95\n8,Juniper,60.17,24.94\n")
    assert update_index(settings, places=branches).places == {"added": 2}


def test_an_added_place_is_not_doubled_when_the_files_give_it_an_id(
    settings, file, places, review_ids
):
    build_index(settings, places=file(PLACES))
    update_index(settings, places=file("name,lat,lon,review\nQuay,60.19,24.96,Fine soup\n"))
    build_index(settings, places=file(PLACES + "13,Quay,60.19,24.96\n"))
    assert (sorted(places()), len(review_ids())) == (["007", "12", "13"], 1)
    delete_from_index(settings, places=["13"])
    reindex(settings)
    assert (sorted(places()), review_ids()) == (["007", "12"], [])


def test_an_update_from_a_second_file_leaves_the_first_files_place_alone(settings, file, places):
    second = "id,name,lat,lon,price\n12,Quay,60.19,24.96,{}\n"
    build_index(settings, places=[file(PLACES), file(second.format(1))])
    update_index(settings, places=file(second.format(4)))
    prices = {each.name: each.price for each in places().values()}
    assert prices == {"Juniper": None, "Anvil": None, "Quay": 4}


def test_the_journal_is_cleared_by_the_id_that_a_delete_was_given(settings, file):
    build_index(settings, places=[file(PLACES), file("id,name,lat,lon\nx,Anvil,60.18,24.95\n")])
    delete_from_index(settings, places=["x"])
    assert clear_journal(settings, ids=["x"]) == 1


def test_deleted_and_moved_places_leave_their_slots(client, settings, file):
    build_index(settings, places=file(PLACES))
    delete_from_index(settings, places=["007"])
    update_index(settings, places=file("id,lat,lon\n12,60.2,24.9\n"))
    generation = live_generation(client, settings)
    assert (len(generation.positions()), generation.vacated_slots().tolist()) == (3, [0, 1])


def test_a_providers_answer_does_not_rename_the_operators_place(settings, file, places, tmp_path):
    def answer(rating):
        location = {"location": {"lat": 60.1801, "lng": 24.95}}
        found = {"place_id": "ChIJ1", "name": "The Anvil", "geometry": location, "rating": rating}
        return write(tmp_path, "google.json", {"results": [found], "status": "OK"})

    build_index(settings, places=[file(PLACES), answer(4.0)])
    assert update_index(settings, places=answer(4.0)).places == {"unchanged": 1}
    update_index(settings, places=answer(3.0))
    anvil = places()["12"]
    assert (anvil.name, anvil.lat, anvil.rating) == ("Anvil", 60.18, 3.0)
