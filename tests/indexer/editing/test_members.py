"""An update of one feature or extra column leaves the others to the files."""

import pytest

from indexer import build_index, undo_update, update_index
from indexer.errors import InputError
from tests.support.catalogs import write
from tests.support.worlds import stored_world

HEAD = "id,name,lat,lon,wifi,dogs,Floor,Desk\na,Linnet,50.77,6.08,"
COLUMNS = {"extra.floor": "Floor", "extra.desk": "Desk"}


def test_members_are_changed_pinned_and_undone_one_by_one(settings, client, tmp_path):
    def stored():
        place = stored_world(client, settings)[0]["a"]
        return place.features, place.lacks, dict(place.extra)

    build_index(settings, places=write(tmp_path, "a.csv", f"{HEAD}yes,yes,1,A"), columns=COLUMNS)
    update_index(settings, places=write(tmp_path, "u.csv", "id,dogs,Floor\na,no,2"))
    assert stored() == (("wifi",), ("dogs",), {"floor": "2", "desk": "A"})
    build_index(settings, places=write(tmp_path, "a.csv", f"{HEAD},yes,1,B"))
    assert stored() == ((), ("dogs",), {"floor": "2", "desk": "B"})
    undo_update(settings)
    assert stored() == (("dogs",), (), {"floor": "1", "desk": "B"})

    update_index(settings, places=write(tmp_path, "u.jsonl", '{"id": "a", "features": ["halal"]}'))
    assert stored()[0] == ("halal",)
    many = {f"c{number}": "x" for number in range(49)}
    with pytest.raises(InputError, match="at most 50"):
        update_index(
            settings, places=[{"id": "a", **many}], columns={f"extra.{c}": c for c in many}
        )


def test_repeating_one_file_of_a_build_keeps_what_the_others_gave(settings, client, tmp_path):
    head = "id,name,lat,lon,hours,price\n"
    own = write(tmp_path, "own.csv", f"{head}a,Linnet,50.77,6.08,,1\nb,Wren,50.78,6.08,,1\n")
    other = f"{head}x,Linnet,50.77,6.08,24/7,\ny,Wren,50.78,6.08,24/7,\n"
    build_index(settings, places=[own, write(tmp_path, "other.csv", other)])
    for path in (own, tmp_path / "other.csv"):
        assert update_index(settings, places=path).places == {"unchanged": 2}

    update_index(settings, places=write(tmp_path, "clear.csv", "id,hours\na,\n"))
    places = stored_world(client, settings)[0]
    assert [places[id].opening_hours for id in "ab"] == [None, "24/7"]
