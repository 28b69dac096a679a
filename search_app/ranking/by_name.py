"""When words in a place's name mean that place, and when they are there by chance."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, combinations
from statistics import fmean

from indexer.text.folding import close_up, fold
from indexer.text.spellings import respellings
from search_app.dataset.clauses import (
    NOTHING,
    Json,
    all_of,
    any_of,
    scored_by,
    term,
)
from search_app.dataset.kinds import MINOR, is_of_kind
from search_app.dataset.names import names_hold
from search_app.dataset.vocabulary import Word
from search_app.ranking.kinds import KindEvidence
from search_app.ranking.weights import Weights
from search_app.understanding.names import RENOWNED
from search_app.understanding.subject import Subject

LONGEST_NAME = 40  # letters
NEARLY_THE_MEAN = 0.9  # of the words' shares. A word this rare will do alone in a review.


def for_name(
    subject: Subject, words: Sequence[Word], kinds: KindEvidence, weights: Weights
) -> list[Json]:
    """The parts of w_pop: for being asked for by name, and known. `words` are the main ones."""
    if kinds.rules_out_a_name or not (named := _asked_for_by_name(subject)):
        return []
    # A place that is called "Sushi Bar" keeps its lead over the sushi bars.
    lead = weights.named_kind if kinds.are_named else 1
    # Among the places whose names hold the words, the well-known one is likelier meant.
    typed = " ".join(word.typed for word in words)
    in_name = names_hold(typed)
    if any(each.is_called(subject.text) for each in subject.bearers):
        in_name = {"terms": {"id": [each.source["id"] for each in subject.bearers]}}
    holding = {"bool": {"filter": in_name, "must_not": {"match": {"kinds": close_up(typed)}}}}
    if branches := _branches(subject):
        named = any_of([named, branches])
    functions = [{"filter": named, "weight": weights.whole_name * lead}]
    if not branches and (ids := _alone_in_its_name(subject)):
        functions.append({"filter": {"terms": {"id": ids}}, "weight": weights.whole_name})
    if len(words) > 1 or not words[0].is_kind:
        functions.append({"filter": holding, **scored_by("fame", {"weight": weights.prominence})})
    if kinds.held.hides_minor:  # A stop comes after the place that it is named for.
        functions.append({"filter": all_of([MINOR, named]), "weight": weights.borrowed_name})
    return functions


def _branches(subject: Subject) -> Json | None:
    """Who asks for Rewe will take a Rewe City, though its brand is another or is not known."""
    typed = close_up(subject.text)
    sources = (each.source for each in subject.bearers)
    kinds = {s["kind"] for s in sources if "kind" in s and close_up(s.get("brand", "")) == typed}
    return all_of([names_hold(subject.text), is_of_kind(kinds)]) if kinds else None


def _alone_in_its_name(subject: Subject) -> list[str]:
    """The cafe Almada leads the Almada Guesthouse. Starbucks does not lead Starbucks Coffee."""
    called = [each.source for each in subject.bearers if each.is_called(subject.text)]
    others = [each for each in subject.bearers if not each.is_called(subject.text)]
    kinds = {each.get("kind") for each in called}
    if not others or any(e.source.get("kind") in kinds or e.prominence >= RENOWNED for e in others):
        return []
    return [each["id"] for each in called]


def _asked_for_by_name(subject: Subject) -> Json | None:
    """Not when the query is a kind of place: "bar" does not mean a shop called Bär."""
    *starts, whole = accumulate(fold(subject.text).split() or [""])
    if not subject.own_words:
        return None
    if not starts and subject.words[0].is_kind:
        if subject.is_only_kinds and subject.kinds[0].is_as_listed:
            return None
        # "Picnic" and "Bär" only resemble a kind's word.
        called = term("exact_name", whole)
        resembles = any(not each.is_as_listed for each in subject.kinds)
        return called if resembles else _unless_a_kind(called, whole)
    # "Tram" is the whole name of the Tram Café only if it is no word for a kind.
    is_kind = not starts and subject.is_only_kinds and subject.kinds[0].is_as_listed
    field = "exact_name" if is_kind else "whole_names"
    named: Json = {"terms": {field: [whole, *respellings(subject.text)]}}
    if not starts:
        return named
    street = {"match": {"address_variants": subject.own_words[-1].typed}}
    named = any_of([named, all_of([{"terms": {"whole_names": starts}}, street])])
    return _unless_a_kind(named, whole)


def _unless_a_kind(named: Json, closed_up: str) -> Json:
    """A cafe that is called "Coffee Shop" is no more meant than the others."""
    return {"bool": {"filter": named, "must_not": {"match": {"kinds": closed_up}}}}


def enough_alone(
    subject: Subject, shares: Mapping[int, float], empty_fields: Collection[str]
) -> Json | None:
    """The places for which one of the words in `shares`, by row, will do. None if it will for all.

    It will not where it is an ordinary word that a name or an address happens to hold.
    """
    if len(shares) < 2 or subject.ordinary_rows.isdisjoint(shares):
        return None
    if subject.needs_several_words:
        return NOTHING
    words, folded = subject.words, [word.folded for word in subject.words]
    runs = ("".join(folded[start:end]) for start, end in combinations(range(len(words) + 1), 2))
    kinds = {kind for each in subject.telling_kinds for kind in each.foremost}
    rows = [row for row in shares if row not in subject.lesser_rows]
    proper = [words[row] for row in rows if row not in subject.ordinary_rows]
    least, every = NEARLY_THE_MEAN * fmean(shares.values()), [words[row].term for row in rows]
    # The shop called Subway is no answer to "subway station".
    in_phrases = (row for each in subject.kinds if len(each.rows) > 1 for row in each.rows)
    lesser = {folded[row] for row in (*subject.lesser_rows, *in_phrases)}
    terms = {
        "whole_names": [run for run in runs if len(run) <= LONGEST_NAME and run not in lesser],
        "is_a": sorted(kinds),
        "has_a": sorted(kinds),
        "text": [word.term for word in proper],
        "name_sounds": [sound for word in proper for sound in word.sounds],
        "review_text": [words[row].term for row in rows if shares[row] >= least],
        "guessed_kinds": every,
        "discussed_kinds": every,
    }
    clauses: list[Json] = [
        {"terms": {f: some}} for f, some in terms.items() if some and f not in empty_fields
    ]
    if spelt := " ".join(each for word in proper for each in (word.typed, *word.respellings)):
        clauses += [{"match": {field: spelt}} for field in ("name_variants", "completion")]
    return any_of(clauses)
