import numpy as np
import pytest

from indexer.arrays import (
    CHECKSUMS_FILE,
    load_array,
    load_facts,
    owners_of,
    ranges,
    save_arrays,
    save_facts,
    starts_of,
    was_saved,
)
from indexer.errors import DamagedError, EngineError, InputError, TooNewError, check_version
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.store import Attractions
from tests.support.suggestions import spot, stored

DAMAGE = {
    "zeroed": lambda path: path.write_bytes(path.read_bytes()[:-64] + bytes(64)),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-8]),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
}


def test_runs_may_be_empty():
    counts = np.array([2, 0, 3], np.uint8)
    assert starts_of(counts).tolist() == starts_of(iter([2, 0, 3])).tolist() == [0, 2, 2, 5]
    assert owners_of(starts_of(counts)).tolist() == [0, 0, 2, 2, 2]
    assert ranges(np.array([7, 4, 1]), counts).tolist() == [7, 8, 1, 2, 3]


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_noticed_in_the_array_that_is_opened(tmp_path, damage):
    save_arrays(tmp_path, hurt=np.arange(100), whole=np.arange(3))
    DAMAGE[damage](tmp_path / "hurt.npy")
    with pytest.raises(DamagedError, match=r"hurt\.npy") as raised:
        load_array(tmp_path, "hurt")
    assert raised.value.folder == tmp_path
    assert was_saved(tmp_path / "hurt.npy")
    assert not was_saved(tmp_path / "other.npy")
    assert load_array(tmp_path, "whole").tolist() == [0, 1, 2]


def test_facts_that_still_parse_are_checked_too(tmp_path):
    save_facts(path := tmp_path / "facts.json", {"pace": 15})
    assert load_facts(path) == {"pace": 15}
    path.write_text(path.read_text().replace("15", "16"))
    with pytest.raises(DamagedError):
        load_facts(path)


@pytest.mark.parametrize("had_checksums", [True, False])
def test_an_update_records_a_checksum_for_every_file_of_suggestions(tmp_path, had_checksums):
    before = stored(tmp_path / "before", [spot("a", "Alder", "pub")])
    if not had_checksums:
        (before.folder / CHECKSUMS_FILE).unlink()
    part = SuggestionsPart()
    part.resume(before.folder, [])
    after = stored(tmp_path / "after", [spot("b", "Birch", "pub")], part=part, first_slot=1)
    assert after.slots_of(["a", "b"]).tolist() == [0, 1]
    for name in "kind.terms.bin", "title.npz", "facts.npy", "row_of_slot.npy":
        whole = (path := after.folder / name).read_bytes()
        path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        with pytest.raises(DamagedError, match=name):
            Attractions.load(after.folder)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("users_file", "kind", "statuses"),
    [(True, InputError, (2, 400)), (False, EngineError, (3, 503))],
)
def test_too_new_is_one_error_whose_status_says_whose_file_it_is(users_file, kind, statuses):
    check_version("It", 1, 1, users_file=users_file)
    with pytest.raises(TooNewError, match="newer Worthwalk") as raised:
        check_version("It", 2, 1, users_file=users_file)
    assert isinstance(raised.value, kind)
    assert (raised.value.exit_status, raised.value.http_status) == statuses
