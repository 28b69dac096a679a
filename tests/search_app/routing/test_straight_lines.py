import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.geometry import straight_line_m
from indexer.records import Position
from indexer.streets.boxes import hilbert_order
from search_app.routing.straight_lines import StraightLines
from tests.support.searching import HERE, facts, opened
from tests.support.worlds import place


@given(st.integers(0, 99), st.integers(1, 2_000), st.floats(1, 20_000), st.sampled_from([11, 180]))
def test_skipping_blocks_misses_no_place(seed, count, max_m, lon):
    positions = np.random.default_rng(seed).normal((48, lon), 0.05, (count, 2))
    positions[:, 1] = (positions[:, 1] + 180) % 360 - 180
    positions = positions[hilbert_order(*positions.T)]
    reach = StraightLines(positions).reach(Position(48, lon), max_m=max_m)
    near = straight_line_m(48, lon, *positions.T) <= max_m
    assert reach.slots.tolist() == np.flatnonzero(near).tolist()


def test_with_no_streets_every_answer_says_so(settings):
    with opened(settings, [place("cafe", north_m=300)]) as worthwalk:
        answer = worthwalk.search("cafe", **HERE)
        start = {"from_lat": HERE["lat"], "from_lon": HERE["lon"]}
        others = (worthwalk.route(to_place="cafe", **start), worthwalk.reach(**HERE))
        assert "straight lines" in answer["notes"][0]
        assert (facts(answer)[0]["distance_m"], facts(answer)[0]["route"]) == (300, None)
        for each in (answer, worthwalk.status(), *(facts(one)[0] for one in (answer, *others))):
            assert each["distance_kind"] == "straight_line"
        with pytest.raises(InputError, match=r"outside the data.*swapped"):
            worthwalk.search("cafe", lat=HERE["lon"], lon=HERE["lat"])


def test_a_line_across_the_antimeridian_goes_the_short_way():
    router, here = StraightLines(np.array([[-17.0, -179.98]])), Position(-17.0, 179.99)
    assert router.route(here, 0)[0].coordinates[:, 0].tolist() == [179.99, 180.02]
    assert router.onward(here, 0, here).coordinates[:, 0].tolist() == [-179.98, -180.01]
    assert np.ptp(router.outline(here, max_s=3600)["coordinates"][0], axis=0).max() < 0.1
