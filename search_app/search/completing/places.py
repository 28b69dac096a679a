"""Places by their names, and the addresses that places carry. The engine scores every match."""

from indexer.generations.name_fields import LONGEST_PREFIX
from indexer.kinds.words import label
from indexer.records import Position
from indexer.text.folding import close_up, words_of
from indexer.text.sounds import sounds_to_seek
from indexer.text.spellings import typed_spellings
from search_app.answers import Completion
from search_app.dataset.clauses import NOTHING, STILL_TRADING, Json, all_of, any_of, none_of, term
from search_app.dataset.kinds import IS_MAP_FEATURE, MINOR, NAME_BORROWERS, is_of_kind
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import MAX_WORDS
from search_app.geocoding.matches import apart_m
from search_app.geocoding.written import taken_apart
from search_app.search.completing import offers
from search_app.search.completing.offers import Offer, Typing

LONGEST_HOUSE_NUMBER = 6
SHORTEST_WHOLE_WORD = 3  # Anything shorter is far likelier the start of a word.
SHORTEST_WITH_A_TYPO = 4
MOST_WORDS_WITH_A_TYPO = 8
SPARE_HITS = 4  # for those that turn out to be repeats
_ONE_TYPO = {"fuzziness": f"AUTO:{SHORTEST_WITH_A_TYPO},99", "fuzzy_rewrite": "constant_score"}
_HAS_ITS_OWN_NAME = {"bool": {"must_not": [MINOR, is_of_kind(NAME_BORROWERS)]}}


def place_offers(snapshot: Snapshot, typing: Typing) -> list[Offer]:
    spellings = [" ".join(each.split()[:MAX_WORDS]) for each in typed_spellings(typing.text)]
    fits = _by_name(spellings) if "place" in typing.kinds else []
    if "address" in typing.kinds and (housed := _by_address(spellings[0].split())):
        # Names tell which of the two matched, but cost the engine time, so only these have them.
        fits = [{"dis_max": {"queries": fits, "_name": "name"}}] if fits else []
        fits.append(_fit(offers.INSIDE, housed))
        hits = _best(snapshot, typing, fits)
        return [(_place if hit.get("matched_queries") else _house)(hit, typing) for hit in hits]
    return [_place(hit, typing) for hit in _best(snapshot, typing, fits)]


def mistyped_place_offers(snapshot: Snapshot, typing: Typing) -> list[Offer]:
    """With one slip in each word, or with the sound of a word in another script."""
    words = words_of(typing.text)
    whole = "".join(words)
    if "place" not in typing.kinds or len(words) > MOST_WORDS_WITH_A_TYPO:
        return []
    each_word = (
        any_of(
            [
                _starting("completion", word, **_ONE_TYPO),
                {"terms": {"name_sounds": sounds_to_seek(word)}},
            ]
        )
        for word in words
    )
    fits = [
        _fit(offers.WHOLE, _starting("exact_name", whole, **_ONE_TYPO)),
        _fit(offers.BEGUN, _name_starting(whole, **_ONE_TYPO)),
        _fit(offers.INSIDE, all_of(each_word)),
    ]
    return [_place(hit, typing, is_mistyped=True) for hit in _best(snapshot, typing, fits)]


def _by_name(spellings: list[str]) -> list[Json]:
    closed_up = [each.replace(" ", "") for each in spellings]
    fits = [
        _fit(offers.WHOLE, {"terms": {"exact_name": closed_up}}),
        _fit(offers.WHOLE_OTHER_NAME, {"terms": {"exact_other_names": closed_up}}),
        *(_fit(offers.BEGUN, _name_starting(each)) for each in closed_up),
        *(_fit(offers.INSIDE, _starting("completion", each)) for each in spellings),
    ]
    words = spellings[0].split()
    if len(words[-1]) >= SHORTEST_WHOLE_WORD:
        fits.append(_fit(offers.BEGUN, _starting("name_variants", spellings[0])))
    if len(words) > 1:
        fields = {"fields": ["completion", "address.prefixes"], "type": "cross_fields"}
        rest = {"multi_match": {"query": " ".join(words[1:]), "operator": "and", **fields}}
        fits.append(_fit(offers.ROUGH, all_of([_starting("completion", words[0]), rest])))
    return fits


def _by_address(words: list[str]) -> Json | None:
    numbers = [word for word in words if word[0].isdigit() and len(word) <= LONGEST_HOUSE_NUMBER]
    street = [word for word in words if word not in numbers]
    if not numbers or not street:
        return None
    # Words may be closed up, as "Kaufinger Str" is in Kaufingerstraße.
    spellings = dict.fromkeys((" ".join(street), "".join(street)))
    on_the_street = any_of(_starting("address.prefixes", each) for each in spellings)
    return all_of([on_the_street, _starting("address", " ".join(numbers))])


def _best(snapshot: Snapshot, typing: Typing, fits: list[Json]) -> list[Json]:
    if not fits:
        return []
    near = {
        "field": "location",
        "origin": [typing.origin.lon, typing.origin.lat],
        "pivot": f"{offers.HALF_NEAR_M}m",
        "boost": offers.NEARNESS,
    }
    matching: Json = {
        "must": [{"dis_max": {"queries": fits}}, {"distance_feature": near}],
        "should": _fit(-offers.BORROWED_NAME, _HAS_ITS_OWN_NAME),
        "filter": STILL_TRADING,
        "must_not": term("unnamed", True),
    }
    if len(typing.text.split()) == 1:  # A first name is not yet a memorial stone's.
        is_whole = term("exact_name", close_up(typing.text))
        matching["filter"] = [STILL_TRADING, any_of([none_of([IS_MAP_FEATURE]), is_whole])]
    known = {"field": "prominence", "factor": offers.PROMINENCE, "missing": 0}
    functions = [{"field_value_factor": known}]
    query = {"query": {"bool": matching}, "functions": functions, "boost_mode": "sum"}
    request = {
        "query": {"function_score": query},
        "size": typing.limit + SPARE_HITS,
        "track_total_hits": False,
    }
    hits: list[Json] = snapshot.search(request)["hits"]["hits"]
    return hits


def _starting(field: str, text: str, **options: str) -> Json:
    return {"match": {field: {"query": text, "operator": "and", **options}}}


def _name_starting(closed_up: str, **options: str) -> Json:
    """The index holds no longer starts, and the engine would cut this one to fit."""
    is_held = len(closed_up) <= LONGEST_PREFIX
    return _starting("name_start", closed_up, **options) if is_held else NOTHING


def _fit(fit: float, condition: Json) -> Json:
    return {"constant_score": {"filter": condition, "boost": fit}}


def _place(hit: Json, typing: Typing, *, is_mistyped: bool = False) -> Offer:
    # The engine takes no negative score, so it rewards the places with their own names instead.
    source, score = hit["_source"], hit["_score"] + offers.BORROWED_NAME
    position, is_whole = Position(**source["location"]), score >= offers.LEAST_FOR_A_WHOLE_NAME
    facts: Completion = {
        "kind": "place",
        "name": name_in(source, typing.lang),
        "match": "typo" if is_mistyped else "whole" if is_whole else "part",
        "id": source["id"],
        "address": source.get("address", ""),
        "sample": source["sample"],
        "straight_line_m": round(apart_m(typing.origin, position)),
    }
    if "kind" in source:
        facts["kind_label"] = label(source["kind"], typing.lang)
    return Offer(score, facts, position, offers.SAME_STOP_M if source.get("minor") else 0)


def _house(hit: Json, typing: Typing) -> Offer:
    """Named by its address, and no better known for what it holds."""
    source = hit["_source"]
    position, name = Position(**source["location"]), taken_apart(source["address"]).house
    distance_m = apart_m(typing.origin, position)
    is_whole = close_up(typing.text) in (close_up(name), close_up(source["address"]))
    facts: Completion = {
        "kind": "address",
        "name": name or source["address"],
        "match": "whole" if is_whole else "part",
        "id": source["id"],
        "address": source["address"],
        "sample": source["sample"],
        "straight_line_m": round(distance_m),
    }
    score = offers.score(offers.WHOLE if is_whole else offers.INSIDE, 0, distance_m)
    return Offer(score, facts, position, offers.SAME_HOUSE_M)
