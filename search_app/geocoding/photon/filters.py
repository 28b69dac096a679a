"""Photon's filters, which ask by layer and by an object's main tag."""

from collections.abc import Sequence

from indexer.kinds.presets import kinds_matching
from search_app.answers import LocationKind
from search_app.dataset.clauses import Json, any_of
from search_app.dataset.kinds import is_of_kind
from search_app.geocoding.matches import Match
from search_app.geocoding.photon.requests import Backward, Biased, Layer, PhotonRequest

LAYER_OF: dict[LocationKind, Layer] = {
    "house": "house", "place": "house", "street": "street", "district": "district",
    "town": "city", "county": "county", "state": "state", "country": "country", "postcode": "other",
}  # fmt: skip


class Filters:
    def __init__(self, request: PhotonRequest) -> None:
        self._request, tags = request, list(request.osm_tag)
        if isinstance(request, Backward) and request.query_string_filter:
            field, _, value = request.query_string_filter.partition(":")
            tags.append(value if field == "osm_key" else f":{value}")
        self._wanted, self._unwanted = [], []
        for tag in tags:
            key, _, value = tag.replace("!", "").partition(":")
            if "!" in tag:
                self._unwanted.append((key, value))
            # "tourism:!hotel" asks for any other value of that key.
            if "!" not in tag or (key and ":!" in tag):
                self._wanted.append((key, "" if "!" in tag else value))
        codes = request.countrycode if isinstance(request, Biased) else ()
        self._countries = {code.upper() for code in codes}
        self.asks_for_a_tag = bool(self._wanted or request.include)
        self.asks_by_tag = bool(tags or request.include or request.exclude)

    @property
    def kinds(self) -> list[LocationKind]:
        layers = {"district" if each == "locality" else each for each in self._request.layer}
        return [kind for kind, layer in LAYER_OF.items() if not layers or layer in layers]

    @property
    def preferred_places(self) -> list[Json]:
        """A place's categories are mostly its tags' values, so the engine can put those first."""
        included = (each.split(".") for some in self._request.include for each in some.split(","))
        tags = [*self._wanted, *((each[1], value) for each in included for value in each[2:])]
        if not (categories := [value.replace("_", " ") for _, value in tags if value]):
            return []
        kinds = [kind for kind in kinds_matching(filter(all, tags)) if "/" in kind]
        return [any_of([{"terms": {"categories": categories}}, is_of_kind(kinds)])]

    def keeps(self, match: Match) -> bool:
        category = "osm.{}.{}.".format(*match.tag)

        def are_met(listed: str) -> list[bool]:
            return [category.startswith(f"{each}.") for each in listed.split(",")]

        return (
            (not self._wanted or _has_any(match, self._wanted))
            and not _has_any(match, self._unwanted)
            and all(any(are_met(each)) for each in self._request.include)
            and not any(all(are_met(each)) for each in self._request.exclude)
            and (not self._countries or match.locality.country_code in self._countries)
        )


def _has_any(match: Match, tags: Sequence[tuple[str, str]]) -> bool:
    return any(key in ("", match.tag[0]) and value in ("", match.tag[1]) for key, value in tags)
