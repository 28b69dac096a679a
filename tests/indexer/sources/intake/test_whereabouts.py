import pytest

from indexer.errors import InputError
from indexer.sources.rows.country_names import country_named
from tests.support.catalogs import read

CHICAGO = [(41.8812, -87.6231), (41.8923, -87.6342), (41.8734, -87.6453)]
SYDNEY = [(-33.8712, 151.2031), (-33.8823, 151.2142), (-33.8934, 151.1953)]
MADRID = [(40.4112, -3.7031), (40.4223, -3.7142), (40.4334, -3.6953)]
MILAN = [(45.4612, 9.1831), (45.4723, 9.1942), (45.4834, 9.2053)]
AMERICA = [*CHICAGO, (34.05, -118.24), (40.71, -74.01), (37.77, -122.41)]
LONDON = [(51.5112, -0.1231), (51.5223, -0.1342), (51.5034, -0.0553)]


def rows(points, *countries):
    places = [{"id": n, "name": f"N{n}", "lat": y, "lon": x} for n, (y, x) in enumerate(points)]
    for place, country in zip(places, countries, strict=False):
        place["country"] = country
    return [places]


@pytest.mark.parametrize(
    ("points", "odd"),
    [
        (CHICAGO, (41.9, 87.65)),
        (CHICAGO, (-41.9, -87.65)),
        (SYDNEY, (33.86, 151.2)),
        (MADRID, (40.42, 3.7)),
        (AMERICA, (40.72, 74.0)),
    ],
)
def test_a_row_with_the_wrong_sign_is_rejected(points, odd):
    found = read(rows([*points, odd]))
    assert (len(found.places), found.report.rejected) == (
        len(points),
        {"minus sign lost or added": 1},
    )


@pytest.mark.parametrize(
    ("points", "branch"),
    [
        (AMERICA, (35.68, 139.69)),
        (AMERICA, (37.51, 122.12)),
        (AMERICA, (38.91, 121.61)),
        (CHICAGO, (43.82, 87.62)),
        (MADRID, (39.57, 2.65)),
        (LONDON, (51.51, 0.12)),
        ([(-16.8, 179.99), (-16.81, 179.98)], (-16.8, -179.99)),
    ],
)
def test_a_real_branch_far_away_or_across_the_line_is_kept(points, branch):
    assert not read(rows([*points, branch])).report.rejected


def test_a_country_settles_what_looks_like_a_lost_sign():
    assert not read(rows([*CHICAGO, (41.9, 87.65)], "US", "US", "US", "China")).report.rejected
    found = read(rows([*CHICAGO, (39.74, 104.99)], *["U.S.A."] * 4))
    assert found.report.rejected == {"minus sign lost or added": 1}


def test_the_summary_names_the_countries():
    assert "The places are in Italy." in read(rows(MILAN)).report.lines()[1]
    assert "are in Spain (3), Italy (1)." in read(rows([*MADRID, MILAN[0]])).report.lines()[1]


@pytest.mark.parametrize("country", ["IT", "ita", "Italy", "ITALIA", "Italien"])
def test_swapped_positions_on_land_are_stopped_by_their_country(country):
    assert not read(rows(MILAN, *[country] * 3)).report.rejected
    with pytest.raises(InputError, match=r"position is in (Ethiopia|Somalia).*look swapped"):
        read(rows([point[::-1] for point in MILAN], *[country] * 3))


def test_a_file_in_another_country_stops_unless_the_column_is_left_out():
    with pytest.raises(InputError, match=r"line 1: the country is “Japan” but .* in Spain"):
        read(rows(MADRID, *["Japan"] * 3))
    assert len(read(rows(MADRID, *["Japan"] * 3), columns={"country": ""}).places) == 3
    found = read(rows(MADRID, "ES", "España", "Japan"))
    assert found.report.rejected == {"position outside its country": 1}


@pytest.mark.parametrize(
    ("point", "country"),
    [
        ((18.46, -66.11), "US"),
        ((48.573, 7.82), "France"),
        (MILAN[0], "Lombardy"),
        (LONDON[0], "UK"),
    ],
)
def test_territories_borders_and_unknown_names_stop_nothing(point, country):
    assert not read(rows([point], country)).report.rejected


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Suomi", "FI"),
        ("日本", "JP"),
        ("the Netherlands", "NL"),
        ("Osterreich", "AT"),
        ("台灣", "TW"),
    ],
)
def test_countries_are_known_in_their_own_languages(name, code):
    assert country_named(name, [code]) == code
