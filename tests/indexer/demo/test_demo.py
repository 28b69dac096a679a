from collections import Counter
from statistics import fmean

import pytest

from indexer.demo import demo_sources
from indexer.geometry import straight_line_m
from indexer.hours.open_times import weekly_minutes
from indexer.sources.rows.names import name_key
from tests.support.catalogs import read


@pytest.fixture(scope="module")
def demo():
    sources = demo_sources()
    return read(sources.places, sources.reviews)


def test_only_invented_venues_have_reviews(demo):
    assert not demo.report.rejected
    assert all(bool(demo.reviews[id]) == place.sample for id, place in demo.places.items())
    assert Counter(place.sample for place in demo.places.values())[False] > 1000


def test_invented_venues_are_near_the_start_and_share_no_name_with_a_real_place(demo):
    real = {name_key(place.name) for place in demo.places.values() if not place.sample}
    for place in (place for place in demo.places.values() if place.sample):
        assert name_key(place.name) not in real
        assert straight_line_m(place.lat, place.lon, *demo_sources().start) < 1500
        assert weekly_minutes(place.opening_hours)


def test_there_are_good_bad_and_mixed_venues_and_returning_reviewers(demo):
    means = [fmean(each.stars for each in some) for some in demo.reviews.values() if some]
    assert {2, 3, 4} <= {round(mean) for mean in means}
    assert min(Counter(review.reviewer for review in demo.all_reviews).values()) >= 3
