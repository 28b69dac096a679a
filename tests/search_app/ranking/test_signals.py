import numpy as np
import orjson
from hypothesis import given
from hypothesis import strategies as st

from search_app.dataset.clauses import everything, scored_by, times_all
from search_app.ranking.signals import MAX_RANGES, pack
from tests.support.searching import opened
from tests.support.worlds import place


@given(st.dictionaries(st.integers(0, 20_000), st.floats(0, 50_000), min_size=1))
def test_each_slot_in_the_ranges_reads_as_its_distance_or_as_out_of_reach(metres):
    slots = np.array(sorted(metres), np.int32)
    packed = pack(slots, metres=np.array([metres[slot] for slot in slots]))
    ranges = [each["range"]["slot"] for each in packed.filter["bool"]["should"]]
    assert len(ranges) <= MAX_RANGES
    assert packed.params["range_lasts"] == [each["lte"] for each in ranges]

    text = packed.params["metres"]
    read = {
        slot: ord(text[slot - shift]) - 93
        for each, shift in zip(ranges, packed.params["range_shifts"], strict=True)
        for slot in range(each["gte"], each["lte"] + 1)
    }
    assert {slot: each for slot, each in read.items() if each >= 0} == {
        slot: round(each) for slot, each in metres.items()
    }
    assert b"\\" not in orjson.dumps(text)


def test_any_signal_reaches_the_engine_beside_the_distances(settings):
    places = [place(f"p{number}", north_m=100 * number) for number in range(5)]
    with opened(settings, places) as worthwalk:
        slots = np.array([0, 1, 3, 4], np.int32)
        signals = pack(
            slots,
            metres=np.array([40, 30, 20, 10]),
            meaning=np.array([0.5, 1, 0, 0.25]),
            taste=np.array([0, 0.1, 1, 0.9]),
        )

        def order(script, **params):
            function = scored_by(script, signals.params | params)
            query = times_all(everything(), [signals.filter], [function])
            hits = worthwalk.snapshot().search({"query": query})["hits"]["hits"]
            return [hit["_source"]["slot"] for hit in hits]

        assert order("by_signal", by="meaning") == [1, 0, 4, 3]
        assert order("by_signal", by="taste") == [3, 4, 1, 0]
        assert order("nearness") == [4, 3, 1, 0]
