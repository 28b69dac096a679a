import numpy as np
import orjson
from hypothesis import given
from hypothesis import strategies as st

from search_app.ranking.packing import MAX_RANGES, pack


@given(st.dictionaries(st.integers(0, 20_000), st.floats(0, 50_000), min_size=1))
def test_each_slot_in_the_ranges_reads_as_its_distance_or_as_out_of_reach(metres):
    slots = np.array(sorted(metres), np.int32)
    packed = pack(slots, np.array([metres[slot] for slot in slots]))
    ranges = [each["range"]["slot"] for each in packed.filter["bool"]["should"]]
    assert len(ranges) <= MAX_RANGES
    assert packed.params["range_lasts"] == [each["lte"] for each in ranges]

    text = packed.params["packed"]
    read = {
        slot: ord(text[slot - shift]) - 93
        for each, shift in zip(ranges, packed.params["range_shifts"], strict=True)
        for slot in range(each["gte"], each["lte"] + 1)
    }
    assert {slot: each for slot, each in read.items() if each >= 0} == {
        slot: round(each) for slot, each in metres.items()
    }
    assert b"\\" not in orjson.dumps(text)
