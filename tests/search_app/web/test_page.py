import gzip
import re
from dataclasses import replace

import pytest

from indexer.errors import InputError
from indexer.settings import Settings
from search_app import Worthwalk
from search_app.web import assets
from search_app.web.app import create_app
from search_app.web.page import content_security_policy
from tests.support.tiles import read_tile, tile_at
from tests.support.town import HOME, index_town


@pytest.fixture(scope="module")
def web(module_settings, tmp_path_factory):
    index_town(module_settings, tmp_path_factory.mktemp("streets"))
    with Worthwalk(module_settings) as worthwalk:
        yield create_app(worthwalk).test_client()


@pytest.mark.parametrize("path", ["/", "/analysts"])
def test_a_page_s_files_are_served_compressed_and_for_good(web, path):
    page = web.get(path)
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    addresses = re.findall(r'"(/assets/[^"]+)"', page.text)
    assert addresses
    for address in addresses:
        packed = web.get(address, headers={"Accept-Encoding": "gzip"})
        assert (packed.status_code, packed.cache_control.immutable) == (200, True)
        assert gzip.decompress(packed.data) == web.get(address).data


def test_another_release_s_address_is_served_but_not_kept(web):
    assert web.get("/assets/earlier/logo.svg").cache_control.no_store
    assert web.get(f"/assets/{assets.digest()}/../page.py").status_code == 404
    assert "MapLibre" in web.get("/assets/any/vendor/maplibre-gl.LICENSE.txt").text


def test_the_page_works_under_a_path_prefix(web):
    html = web.get("/", base_url="http://localhost/maps").text
    assert all(
        each.startswith("/maps/") for each in re.findall(r'(?:href|src|root)="(/[^"]*)"', html)
    )


def test_tiles_are_kept_for_good_only_under_the_live_generation(web, tmp_path):
    tile = tile_at(HOME, 15)
    generation = web.get("/api/status").json["generation"]
    live, earlier = (
        web.get("/tiles/{}/{}/{}/{}.mvt".format(each, *tile)) for each in (generation, "earlier")
    )
    assert ("street", "Street 1") in read_tile(live.data, tile, tmp_path)
    assert (live.cache_control.immutable, earlier.cache_control.immutable) == (True, False)
    assert earlier.data == live.data
    for nowhere in ("16/0/0", "2/4/0", "999999999999/0/0"):
        assert web.get(f"/tiles/{generation}/{nowhere}.mvt").status_code == 404


def test_the_policy_admits_a_hosted_style_s_origins_and_nothing_else():
    hosted = Settings(
        map_style="https://maps.example/a.json?key=k", map_hosts="https://*.cdn.example"
    )
    policy = content_security_policy(hosted)
    assert "connect-src 'self' https://maps.example https://*.cdn.example;" in policy
    assert "script-src 'self';" in policy
    assert "http" not in content_security_policy(Settings())
    for mistake in ("maps.example/a.json", "https://maps.example;script-src *"):
        with pytest.raises(InputError, match="WORTHWALK_MAP_STYLE"):
            content_security_policy(replace(hosted, map_style=mistake))
