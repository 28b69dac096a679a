"""Photon's protocol, with two of its real clients against `worthwalk serve`."""

from pathlib import Path

import pytest
from geopy.adapters import URLLibAdapter
from geopy.geocoders import Photon
from playwright.sync_api import expect

from benchmarks.browser import chromium
from benchmarks.harness import serving
from search_app.web.app import create_app
from tests.support.streets import at
from tests.support.town import MARKUP

MODULES = Path(__file__).parents[3] / "node_modules"
HERE = "lat={}&lon={}".format(*at(210, 15))
ADD_THE_CONTROL = """([lat, lon]) => {
  window.map = L.map("map", { zoomSnap: 0 }).setView([lat, lon], 14.5);
  const urls = { serviceUrl: `${origin}/photon/api/`, reverseUrl: `${origin}/photon/reverse/` };
  window.geocoder = L.Control.Geocoder.photon(urls);
  L.Control.geocoder({ geocoder, collapsed: false, defaultMarkGeocode: false })
    .on("markgeocode", (event) => { window.chosen = event.geocode.center; })
    .addTo(map);
}"""


@pytest.fixture(scope="module")
def host(two_towns):
    with serving(two_towns.settings) as port:
        yield f"127.0.0.1:{port}"


@pytest.fixture(scope="module")
def get(two_towns):
    return lambda path, **options: (
        create_app(two_towns).test_client().get(f"/photon/{path}", **options)
    )


def test_geopy(host):
    photon = Photon(
        domain=f"{host}/photon",
        scheme="http",
        proxies={},
        timeout=60,
        adapter_factory=URLLibAdapter,
    )
    found = photon.geocode("Müllerstr. 8", location_bias=at(2500, 0), language="en")
    assert (found.latitude, found.longitude) == at(2100, 20)
    assert found.address.endswith("Müllerstraße, Oberried, Germany")
    assert (
        photon.geocode("kettle", bbox=[at(0, 0), at(300, 50)]).raw["properties"]["name"]
        == "Copper Kettle"
    )
    assert photon.geocode("Copper Kettle", osm_tag="tourism") is None
    assert photon.reverse(at(340, 21)).raw["properties"]["housenumber"] == "12 b"


def test_leaflets_control_in_a_browser(host):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://{host}/photon/status")  # for its origin
        page.set_content('<div id="map" style="height: 500px"></div>')
        for file in (
            "leaflet/dist/leaflet.js",
            "leaflet-control-geocoder/dist/Control.Geocoder.js",
        ):
            page.add_script_tag(path=MODULES / file)
        page.evaluate(ADD_THE_CONTROL, list(at(2500, 0)))
        box, offered = page.locator("input"), page.locator("li")
        box.fill("Müllerstraße 8")
        expect(offered).to_have_count(2, timeout=60_000)
        box.press("Enter")  # only now does it send the map's position
        expect(offered.first).to_contain_text("Oberried", timeout=60_000)
        offered.first.dispatch_event("mousedown")
        assert page.evaluate("[chosen.lat, chosen.lng]") == list(at(2100, 20))
        box.fill("")
        box.press_sequentially("img src")
        expect(offered.first).to_contain_text(MARKUP, timeout=60_000)
        assert page.evaluate("window.ran") is None
        reverse = "async ([lat, lng]) => (await geocoder.reverse({ lat, lng }))[0].name"
        assert page.evaluate(reverse, list(at(990, 500))).startswith("Old Observatory, Lindau")


def test_the_shape_of_a_feature(get):
    (feature,) = get("api?q=Copper+Ket&limit=0", headers={"Accept-Language": "fr"}).json["features"]
    assert feature["properties"].pop("osm_id") > 0
    assert feature["properties"] == {
        "osm_type": "N",
        "osm_key": "amenity",
        "osm_value": "cafe",
        "type": "house",
        "name": "La Bouilloire",
        "housenumber": "10",
        "street": "Müllerstraße",
        "district": "Stadtbezirk 01 Westend",
        "city": "Lindaville",
        "country": "Allemagne",
        "postcode": "86911",
        "countrycode": "DE",
    }
    district = get("api/?q=Westend&geometry=YES").json["features"][0]
    assert district["properties"]["extent"] == [*at(-90, 800)[::-1], *at(400, -90)[::-1]]
    assert district["geometry"]["type"] == "MultiPolygon"
    assert get("status/").json["status"] == "Ok"


@pytest.mark.parametrize(
    ("path", "names"),
    [
        (
            "api?q=müllers&layer=street&osm_tag=highway:residential&limit=1&" + HERE,
            ["Müllerstraße"],
        ),
        ("api?q=observatory&osm_tag=tourism:!hotel", ["Old Observatory"]),
        ("api?q=observatory&osm_tag=tourism:!museum", []),
        ("api?q=observatory&osm_tag=shop:!museum", []),
        ("api?q=observatory&osm_tag=!tourism", []),
        ("api?q=observatory&osm_tag=:museum&osm_tag=shop", ["Old Observatory"]),
        ("api?q=observatory&countrycode=fr", []),
        ("api?q=observatory&exclude=osm.tourism,osm.shop", ["Old Observatory"]),
        ("api?q=observatory&exclude=osm.tourism&exclude=osm.shop", []),
        ("api?include=osm.amenity.cafe,osm.shop&" + HERE, ["Copper Kettle", "Far Kettle"]),
        ("api?include=osm.amenity.cafe&include=osm.shop", []),
        ("structured?street=Müllerplatz&housenumber=99&city=Lindau&countrycode=DE", ["99"]),
        ("structured?postcode=86911", ["86911"]),
        ("reverse?limit=2&" + HERE, ["Copper Kettle", "10"]),
        ("reverse?query_string_filter=osm_key:highway&" + HERE, ["Müllerstraße"]),
        ("reverse?layer=city&" + HERE, ["Lindau an der Ach"]),
        ("reverse?layer=street&radius=0.01&" + HERE, []),
        ("reverse?osm_tag=tourism&radius=5000&" + HERE, ["Old Observatory"]),
    ],
)
def test_filters(get, path, names):
    found = [each["properties"] for each in get(path).json["features"]]
    assert [each.get("name") or each["housenumber"] for each in found] == names


@pytest.mark.parametrize(
    "path",
    [
        "api",
        "api?q=a&colour=red",
        "api?q=a&lat=48",
        "api?q=a&osm_tag=a:b:c",
        "api?q=a&layer=planet",
        "api?q=a&lang=%3Cb%3E",
        "api?include=osm",
        "structured",
        "structured?q=a&city=b",
        "reverse?lat=48",
        "reverse?radius=0&" + HERE,
        "reverse?query_string_filter=name:*&" + HERE,
    ],
)
def test_a_wrong_request_gets_photons_error(get, path):
    response = get(path)
    assert (response.status_code, list(response.json)) == (400, ["message"])


def test_a_thing_with_no_name_is_found_only_by_its_tag(get):
    def tags(path):
        found = (each["properties"] for each in get(path).json["features"])
        return [(each.get("osm_key"), each["osm_value"]) for each in found]

    there = "reverse?lat={}&lon={}".format(*at(900, 10))
    assert tags(there) == [("highway", "residential")]
    for path in (f"{there}&osm_tag=amenity:toilets", "api?include=osm.amenity.toilets"):
        assert tags(path) == [("amenity", "toilets")]


@pytest.mark.parametrize(
    ("area", "cafe"), [("Westend", "Copper Kettle"), ("Oberried", "Far Kettle")]
)
def test_an_area_and_a_tag_give_its_places(get, area, cafe):
    found = get(f"api?q={area}&osm_tag=amenity:cafe").json["features"]
    assert [each["properties"]["name"] for each in found] == [cafe]
