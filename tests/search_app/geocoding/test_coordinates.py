import pytest

from indexer.errors import InputError
from search_app.geocoding.coordinates import coordinates_in


@pytest.mark.parametrize(
    "text",
    [
        "37.75, -122.425",
        "37.750,-122.425",
        " 37.75   -122.425 ",
        "37.75\t−122.425",
        "(37.75, -122.425)",
        "37,75; -122,425",
        "37,750 -122,425",
        "37,75, -122,425",
        "37.75° N, 122.425° W",
        "N 37.75 W 122.425",
        "37.75n122.425w",
        "122.425 W 37.75 N",
        "37°45'00.0\"N 122°25'30.0\"W",
        "37° 45′ 0″ N, 122° 25′ 30″ W",
        "N 37° 45.000' W 122° 25.500'",
        "lat: 37.75, lng: -122.425",
        '{"lon": -122.425, "lat": 37.75}',
        "geo:37.75,-122.425?z=12",
        "https://maps.example.org/@37.75,-122.425,15z",
        "https://maps.example.org/#map=15/37.75/-122.425",
    ],
)
def test_the_usual_spellings_of_a_position(text):
    assert coordinates_in(text) == pytest.approx((37.75, -122.425))


@pytest.mark.parametrize("text", ["37.75", "37,75", "37.75,", "37.75 N", "12 W 5th Street", "NEWS"])
def test_other_text_is_no_position(text):
    assert coordinates_in(text) is None


def test_a_position_off_the_earth_is_refused_with_its_cause():
    with pytest.raises(InputError, match="swapped"):
        coordinates_in("-122.425, 37.75")
