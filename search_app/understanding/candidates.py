"""The words that a mistyped one may stand for: those of the index, and of our own lists."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from indexer.kinds.lexicon import lexicon
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.passages import spelling_in_reviews
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import OTHER_SPELLINGS, Word
from search_app.understanding.phrases import phrases

SHORTEST_WORD = 3
LONG_WORD = 7  # letters; it may have two mistakes
SHORTEST_KIND = 5  # letters. Shorter words are one edit from some kind by chance.
CANDIDATES = 10
# Reviewers misspell too. A word in this few reviews gives way to a far commoner label.
RARE_IN_REVIEWS, FAR_COMMONER = 3, 10
OURS = ""  # in place of a field, for a word of our own lists
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_WRITTEN_FIELDS = ("name", "other_names", "address", "description")


class Candidate(NamedTuple):
    field: str  # where it is indexed so
    text: str
    places: int


def holding(typed: str) -> Json:
    return any_of({"match": {field: typed}} for field in ("text", *OTHER_SPELLINGS))


def candidates_for(snapshot: Snapshot, word: Word, languages: tuple[str, ...]) -> list[Candidate]:
    most_edits = 2 if len(word.typed) >= LONG_WORD and not word.findable else 1
    options = {
        "size": CANDIDATES,
        "suggest_mode": "always",
        "max_edits": 1 if word.findable or len(word.folded) < SHORTEST_KIND else 2,
        "prefix_length": 0,
        "min_word_length": SHORTEST_WORD,
        "max_term_freq": RARE_IN_REVIEWS + 1,
    }
    fields = ["spelling"] if word.findable else ["spelling", "text"]
    suggesters = {f"in_{each}": {"term": {"field": each, **options}} for each in fields}
    found = snapshot.search({"size": 0, "suggest": {"text": word.typed, **suggesters}})["suggest"]
    candidates = [
        Candidate(field, option["text"], option["freq"])
        for field in fields
        for entry in found[f"in_{field}"][:1]
        for option in entry["options"]
        if edits(entry["text"], option["text"]) <= most_edits
    ]
    candidates += _kinds_like(snapshot, word, languages, most_edits)
    candidates += _connecting_words_like(word, languages)
    return [each for each in candidates if each.places >= FAR_COMMONER * word.places]


def _kinds_like(
    snapshot: Snapshot, word: Word, languages: tuple[str, ...], most_edits: int
) -> list[Candidate]:
    """Words for the kinds that the data set holds, which its places need not have."""
    held, found = snapshot.cached(HeldKinds).counts, []
    for words in map(lexicon, languages if len(word.folded) >= SHORTEST_KIND else ()):
        for key, *_ in process.extract(
            word.folded, words.written.keys(), scorer=OSA.distance, score_cutoff=most_edits
        ):
            places = sum(
                held[kind] for kind, sure in words.of_keys([key]).items() if sure > Strength.TERM
            )
            if places and key[0] == word.folded[0]:
                found.append(Candidate(OURS, words.written[key], places))
    return found


def _connecting_words_like(word: Word, languages: tuple[str, ...]) -> list[Candidate]:
    return [
        Candidate(OURS, written[key], 1)
        for written in (phrases().written.get(each, {}) for each in languages)
        for key, *_ in process.extract(
            word.folded, written.keys(), scorer=OSA.distance, score_cutoff=1
        )
        if key[0] == word.folded[0] and len(key) > SHORTEST_WORD
    ]


def indexed(candidate: Candidate) -> Json:
    if candidate.field == OURS:
        return holding(candidate.text)
    return term(candidate.field, candidate.text)


def as_written(snapshot: Snapshot, candidate: Candidate) -> str | None:
    """The index holds words without their accents, and stems. Neither is fit to be shown."""
    if candidate.field == OURS:
        return candidate.text
    if candidate.field == "text" and (word := spelling_in_reviews(snapshot, candidate.text)):
        return word
    request = {"query": indexed(candidate), "size": 1, "_source": _WRITTEN_FIELDS}
    for hit in snapshot.search(request)["hits"]["hits"]:
        for value in hit["_source"].values():
            for word in WORD.findall(value if isinstance(value, str) else " ".join(value)):
                folded = close_up(word)
                is_stem = candidate.field == "text" and folded.startswith(candidate.text[:-1])
                if is_stem or folded == candidate.text:
                    return str(word).lower()
    return None if candidate.field == "text" else candidate.text


def edits(typed: str, meant: str) -> float:
    """The commonest mistakes count for less: a letter doubled, out of order or left out."""
    has_no_wrong_letter = Counter(typed) <= Counter(meant)
    weight = 0.4 if is_doubling(typed, meant) else 0.8 if has_no_wrong_letter else 1
    return OSA.distance(typed, meant) * weight


def is_doubling(typed: str, meant: str) -> bool:
    return [letter for letter, _ in groupby(typed)] == [letter for letter, _ in groupby(meant)]
