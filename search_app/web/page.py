"""The visitors' page and the analysts' page, with the policy that they run under."""

import gzip
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, url_for
from markupsafe import Markup

from indexer.errors import InputError
from indexer.settings import Settings
from search_app.locales.conventions import Locale, locale_of
from search_app.locales.saying import say
from search_app.web import access, assets, tiles
from search_app.web.context import publishing, worthwalk
from search_app.web.languages import other_languages, render_in, visitors_locale

blueprint = Blueprint("page", __name__, template_folder="templates")
blueprint.add_url_rule("/assets/<version>/<path:name>", view_func=assets.asset)
blueprint.add_url_rule("/tiles/<generation>/<int:zoom>/<int:x>/<int:y>.mvt", view_func=tiles.tile)
blueprint.add_url_rule("/tiles/places/<int:zoom>/<int:x>/<int:y>.mvt", view_func=tiles.place_tile)
blueprint.add_app_template_global(say, "t")

_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9.-]+(:\d+)?")
# An SVG logo may style itself, but runs no script even when it is opened as a page.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


@blueprint.get("/")
def search() -> Response:
    response = _render("search.html", visitors_locale(), ("js/shared/", "js/search/", "js/place/"))
    response.vary.add("Accept-Language")
    return response


@blueprint.get("/analysts")
def analysts() -> Response:
    return _render("analysts.html", locale_of(None), ("js/shared/", "js/analysts/"))


@blueprint.get("/brand/<version>/<name>")
def brand_file(version: str, name: str) -> Response:
    file = publishing().brand.files.get(name) or abort(404)
    headers = {
        "Cache-Control": assets.FOR_GOOD if version == file.digest else "no-store",
        "Content-Security-Policy": _PICTURE_POLICY,
    }
    return Response(file.content, mimetype=file.media_type, headers=headers)


@blueprint.after_request
def protect(response: Response) -> Response:
    # On scripts too: the map's worker runs under the policy of its own file.
    policy = content_security_policy(worthwalk().settings, publishing().allowed_origins)
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The page's address holds a position and a search, which other hosts have no need of.
    response.headers["Referrer-Policy"] = "strict-origin"
    return response


def content_security_policy(settings: Settings, framed_by: Sequence[str] = ()) -> str:
    ancestors = " ".join(framed_by) or "'none'"
    hosts = " ".join(["'self'", *map_origins(settings)])
    return (
        "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; "
        f"font-src 'self'; img-src {hosts} data: blob:; connect-src {hosts}; "
        f"base-uri 'none'; form-action 'self'; frame-ancestors {ancestors}"
    )


def map_origins(settings: Settings) -> list[str]:
    """The other hosts that a hosted map style may be loaded from."""
    if not settings.map_style:
        return []
    origins = []
    for url in (settings.map_style, *(settings.map_hosts or "").replace(",", " ").split()):
        parts = urlsplit(url)
        if not _ORIGIN.fullmatch(origin := f"{parts.scheme}://{parts.netloc}".lower()):
            raise InputError(
                "WORTHWALK_MAP_STYLE and WORTHWALK_MAP_HOSTS take addresses "
                "such as https://tiles.example.org/style.json."
            )
        origins.append(origin)
    return list(dict.fromkeys(origins))


@blueprint.context_processor
def _for_every_page() -> dict[str, object]:
    brand = publishing().brand
    return {
        "site_title": brand.title,
        "brand_urls": {
            name: url_for("page.brand_file", version=file.digest, name=name)
            for name, file in brand.files.items()
        },
        "asset": lambda name: url_for("page.asset", version=assets.digest(), name=name),
    }


def _render(template: str, locale: Locale, modules: tuple[str, ...]) -> Response:
    html = render_in(
        locale,
        template,
        other_languages=other_languages(locale),
        shows_analysts=access.may_see("analysts"),
        # Named up front, the modules load at once instead of one import after another.
        modules=[name for name in assets.files() if name.startswith(modules)],
        icons=Markup(assets.files()["vendor/icons.svg"].decode()),
        map_style=worthwalk().settings.map_style,
    )
    return assets.gzip_response(gzip.compress(html.encode(), 4), "text/html", "no-cache")
