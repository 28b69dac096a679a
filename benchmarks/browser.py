"""Headless browsers, for the browser tests and the page's benchmark."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Playwright, sync_playwright

# Chromium's own toolbar and address bar are web pages, which cost each new window a CPU second.
_OWN_PAGES = (
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton"
)
# The flag replaces Playwright's, so these must be named again.
_IN_THE_WAY = (
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,Translate"
)
FLAGS = [
    f"--disable-features={_OWN_PAGES},{_IN_THE_WAY}",
    # WebGL with no graphics card.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


def launch_chromium(playwright: Playwright) -> Browser:
    """The one on PATH, or else Playwright's own."""
    path = _on_path("WORTHWALK_TEST_BROWSER", "chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=path, args=FLAGS)


def launch_firefox(playwright: Playwright) -> Browser:
    """The one on PATH, driven over WebDriver BiDi, or else Playwright's own."""
    path = _on_path("WORTHWALK_TEST_FIREFOX", "firefox-esr", "firefox")
    return playwright.firefox.launch(
        channel="moz-firefox" if path else None,
        executable_path=path,
        firefox_user_prefs={"ui.prefersReducedMotion": 1},
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


def _on_path(variable: str, *names: str) -> str | None:
    return next(filter(None, map(shutil.which, (os.environ.get(variable, ""), *names))), None)
