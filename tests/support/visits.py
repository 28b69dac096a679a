"""One visitor's tab, watched for errors and for requests to other hosts."""

import io
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 60_000
UPRIGHT, SIDEWAYS, DESKTOP = 390, 844, 1440  # widths
METRIC = "en-IE"  # English, with metres and 24 hours
ROUTE_BLUE = (0x24, 0x68, 0xE5)
PARK_GREEN = (0xD3, 0xE8, 0xCB)

# For a test whose subject is the same at any width. Those of layout and accessibility run at both.
on_a_phone = pytest.mark.parametrize("new_visit", [UPRIGHT], indirect=True)
on_a_desktop = pytest.mark.parametrize("new_visit", [DESKTOP], indirect=True)

# Drawing in software is slow, so journeys that need no map go as a browser with no WebGL does.
_NO_WEBGL = "HTMLCanvasElement.prototype.getContext = ((get) => function (kind, ...rest) {" + (
    "return kind.startsWith('webgl') ? null : get.call(this, kind, ...rest) })"
    "(HTMLCanvasElement.prototype.getContext)"
)


@cache
def _axe():
    assert AXE.exists(), "axe-core is missing: run `npm ci`."
    return AXE.read_text()


class Visit:
    def __init__(self, browser, site, width, *, map=False, locale=METRIC, **options):
        self.site, self.is_phone = site, width < DESKTOP
        self.context = browser.new_context(
            base_url=site,
            viewport={"width": width, "height": UPRIGHT if width == SIDEWAYS else SIDEWAYS},
            has_touch=self.is_phone,
            is_mobile=self.is_phone and browser.browser_type.name == "chromium",
            locale=locale,
            reduced_motion="reduce",
            **options,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        if not map:
            self.context.add_init_script(_NO_WEBGL)
        self.errors, self.requests, self.allowed_hosts = [], [], {urlsplit(site).netloc}
        self.context.on(
            "console", lambda said: said.type == "error" and self.errors.append(said.text)
        )
        self.context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.names = self.page.locator(".card h3 a")

    def open(self, path):
        self.page.goto(path)
        return self.page

    def finish(self):
        self.context.close()
        hosts = {urlsplit(url).netloc for url in self.requests if url.startswith(("http", "ws"))}
        assert hosts <= self.allowed_hosts
        assert self.errors == []

    def forgive_failed_requests(self):
        """The browser logs each answer that is an error, which a test may have asked for."""
        self.errors[:] = [each for each in self.errors if "Failed to load resource" not in each]

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def asked(self, endpoint):
        """The address of the newest request to this endpoint."""
        return next(url for url in reversed(self.requests) if f"/api/{endpoint}?" in url)

    def button(self, name, **options):
        return self.page.get_by_role("button", name=name, **options)

    def card(self, name):
        return self.page.locator(".card", has=self.page.get_by_role("link", name=name))

    def search(self, text):
        self.page.get_by_label("Search places").fill(text)
        self.page.keyboard.press("Enter")

    def settle(self):
        expect(self.page.locator("[aria-busy=true], .skeleton:visible")).to_have_count(0)

    def wait_for_map(self):
        expect(self.page.locator("#map")).to_have_attribute("aria-busy", "false")

    def map_pixels(self, colour):
        """How many pixels of the map have this colour."""
        self.wait_for_map()
        picture = Image.open(io.BytesIO(self.page.locator("#map").screenshot())).convert("RGB")
        return int((np.abs(np.asarray(picture, int) - colour).max(axis=2) <= 2).sum())

    def wait_for_pixels(self, colour, at_least):
        """Each look waits for the map to come to rest, but its data may still be on the way."""
        assert any(self.map_pixels(colour) >= at_least for _ in range(30))

    def check_accessibility(self):
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_axe())
        # Without `preload`, axe does not fetch the style sheets again.
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = [
            (each["id"], [node["html"][:150] for node in each["nodes"][:3]])
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
