"""A Question as the answer's `understood` lists it."""

from collections.abc import Iterator

from indexer.kinds.prominence import FAMOUS
from indexer.kinds.words import Strength, label
from indexer.text.folding import close_up
from search_app.answers import Understood, UnderstoodAs
from search_app.dataset.kinds import HeldKinds
from search_app.locales.saying import say
from search_app.queries import SearchQuery
from search_app.understanding.labels import (
    label_of_quality,
    label_of_setting,
    label_of_time,
    label_of_wish,
)
from search_app.understanding.names import likeliest
from search_app.understanding.question import Question
from search_app.understanding.reading import Wish
from search_app.understanding.spans import spans_to_remove
from search_app.understanding.subject import SURE_NEED, Subject

RELATIONS = {"near": "near {place}", "in": "in {place}", "towards": "on the way to {place}"}


def understood_in(question: Question, held: HeldKinds, query: SearchQuery) -> list[Understood]:
    parts = _parts(question, held, query.lang)
    said = tuple((each["text"], each["as"]) for each in parts)
    spans = spans_to_remove(question.correction or query.q, said, question.languages)
    for part, its_spans in zip(parts, spans, strict=True):
        part["spans"] += map(list, its_spans)
    return parts


def _parts(question: Question, held: HeldKinds, lang: str | None) -> list[Understood]:
    found = [each for subject in question.subjects for each in _of_subject(subject, held, lang)]
    if question.here and not question.start:
        found.append(_entry(question.here.text, "near", "here", say("nearby")))
    for landmark in filter(None, (question.start, question.destination)):
        is_near = landmark.outline is None and landmark is question.start
        relation = "near" if is_near else landmark.where.relation
        name = landmark.match.name
        found.append(
            _entry(landmark.where.text, relation, name, say(RELATIONS[relation], place=name))
        )
    if when := question.when:
        found.append(_entry(when.text, "open", when.label, label_of_time(when)))
    found += map(_of_wish, question.wishes)
    return found + [
        _entry(each.text, each.parameter, each.value, label_of_setting(each))
        for each in question.settings
    ]


def _of_subject(subject: Subject, held: HeldKinds, lang: str | None) -> Iterator[Understood]:
    if subject.chain and subject.bearers:
        yield _entry(subject.text, "brand", subject.chain.name)
        return
    # An ordinary place's old or other name counts for less than its neighbour's own.
    meant = [b for b in subject.bearers if b.is_called(subject.text) or b.prominence >= FAMOUS]
    best = likeliest(meant) or likeliest(subject.bearers)
    if best and not (subject.is_only_kinds and len(subject.kinds) == 1):
        exact = best.source
        is_brand = close_up(exact.get("brand", "")) == close_up(subject.text)
        yield _entry(
            subject.text, "brand" if is_brand else "name", exact["brand" if is_brand else "name"]
        )
        return
    named = set()
    for mention in (each for each in subject.telling_kinds if each.strength > Strength.TERM):
        kind = max(mention.foremost, key=lambda k: (mention.kinds[k], held.counts[k], k))
        named.update(mention.foremost)
        yield _entry(
            " ".join(subject.words[row].typed for row in mention.rows), "kind", label(kind, lang)
        )
    serving = subject.need.kinds if subject.need else {}
    needed = max(
        (kind for kind in serving if held.counts[kind]), key=serving.__getitem__, default=None
    )
    if needed and serving[needed] >= SURE_NEED and needed not in named:
        yield _entry(subject.text, "need", label(needed, lang))
    for row, quality in subject.qualities.items():
        if row not in subject.wishes:
            yield _entry(subject.words[row].typed, "quality", quality, label_of_quality(quality))


def _of_wish(wish: Wish) -> Understood:
    if wish.is_refused or wish.about in ("chain", "words"):
        role: UnderstoodAs = "not" if wish.is_refused else "with"
        return _entry(wish.text, role, wish.value or wish.about, label_of_wish(wish))
    value = float(wish.value) if wish.about == "min_rating" else wish.value
    return _entry(wish.text, wish.about, value, label_of_wish(wish))


def _entry(text: str, role: UnderstoodAs, value: str | float, label: str = "") -> Understood:
    return {"text": text, "as": role, "value": value, "spans": [], "label": label or str(value)}
