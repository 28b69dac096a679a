"""The kinds that a data set holds, the languages that it understands, and their clauses."""

from collections import Counter
from collections.abc import Iterable

from indexer.kinds.languages import ENGLISH, language_named, languages_in, understood, with_sisters
from indexer.kinds.osm_tags import MAP_FEATURE
from indexer.kinds.presets import Kind, taggings, with_broader
from search_app.dataset.clauses import STILL_TRADING, Json, term
from search_app.dataset.snapshot import Snapshot

# Each further language takes time to load, and reads more names as kinds.
MOST_LOCAL_LANGUAGES = 4
LEAST_SHARE = 0.02  # of the places, for a time zone to bring its languages
MINOR: Json = term("minor", True)  # unnamed things, stops and the like
NOT_MINOR: Json = {"bool": {"must_not": MINOR}}
IS_MAP_FEATURE: Json = term("categories", MAP_FEATURE)
# Like stops, these are mostly called after what they stand beside.
NAME_BORROWERS = frozenset({
    "amenity/parking", "amenity/bicycle_rental", "amenity/car_sharing", "amenity/charging_station",
})  # fmt: skip


def is_of_kind(kinds: Iterable[Kind]) -> Json:
    """Places of any of these kinds, or of a finer one."""
    return {"terms": {"is_a": sorted(kinds)}}


def borrows_its_name(source: Json) -> bool:
    kind = source.get("kind")
    return bool(source.get("minor") or (kind and NAME_BORROWERS & with_broader([kind])))


def houses_kind(kinds: Iterable[Kind]) -> Json:
    """Places of another kind that have one of these inside."""
    return {"terms": {"has_a": sorted(kinds)}}


class HeldKinds:
    """Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        counted = {
            field: {"terms": {"field": field, "size": len(taggings())}}
            for field in ("is_a", "has_a", "time_zone", "minor")
        }
        uncategorised = {"missing": {"field": "categories"}}
        aggs = counted | {"uncategorised": uncategorised}
        # A kind whose last place has closed is one that the town lacks.
        found = snapshot.search({"size": 0, "query": STILL_TRADING, "aggs": aggs})
        is_a, has_a, zones, minor = (
            Counter({each["key"]: each["doc_count"] for each in buckets})
            for buckets in (found["aggregations"][field]["buckets"] for field in counted)
        )
        self.counts: Counter[Kind] = is_a + has_a
        self.housed = frozenset(has_a)
        self.has_uncategorised = bool(found["aggregations"]["uncategorised"]["doc_count"])
        # A data set of nothing but toilets or stops is there to be browsed.
        self.hides_minor = len(minor) == 2
        # An extract that only touches a border is not of the country beyond it.
        main = [zone for zone, count in zones.most_common() if count >= LEAST_SHARE * zones.total()]
        spoken = understood(each for zone in main for each in languages_in(zone))
        chosen = language_named(snapshot.generation.language)
        self._languages = (*spoken[:MOST_LOCAL_LANGUAGES], chosen, ENGLISH)

    def languages(self, visitors: str | None) -> tuple[str, ...]:
        """The visitor's language, those of the data's countries, and English."""
        return with_sisters([each for each in (visitors, *self._languages) if each])
