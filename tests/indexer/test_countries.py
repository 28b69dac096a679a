import pytest

from indexer.countries import countries_in, country_of, time_zone_of


@pytest.mark.parametrize(
    ("lat", "lon", "country"),
    [
        pytest.param(50.776, 6.083, "DE", id="Aachen"),
        pytest.param(50.771, 6.018, "NL", id="Vaals"),
        pytest.param(59.91, 10.75, "NO", id="Oslo"),
        pytest.param(59.33, 18.07, "SE", id="Stockholm"),
        pytest.param(47.37, 8.54, "CH", id="Zurich"),
        pytest.param(52.37, 4.9, "NL", id="Amsterdam"),
        pytest.param(21.03, 105.85, "VN", id="Hanoi"),
        pytest.param(17.47, 106.6, "VN", id="Dong Hoi"),
        pytest.param(17.4, 104.77, "TH", id="Nakhon Phanom"),
        pytest.param(44.81, 20.46, "RS", id="Belgrade"),
        pytest.param(42.66, 21.16, None, id="Pristina"),
        pytest.param(30, -40, None, id="the Atlantic"),
    ],
)
def test_the_country_at_a_position(lat, lon, country):
    assert country_of(lat, lon) == country
    assert country is None or country in countries_in(time_zone_of(lat, lon))
