"""Corrects typing mistakes. A real word is none, nor is one that names or describes a place."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from indexer.kinds.everyday_words import listed_words
from indexer.kinds.lexicon import is_listed, lexicon
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.scripts import is_paired_by_cluster
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import NOTHING, Json, all_of, any_of, term
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.passages import spelling_in_reviews
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import OTHER_SPELLINGS, Word, compounds
from search_app.understanding.phrases import phrases
from search_app.understanding.real_words import is_real_word

SHORTEST_WORD = 3
LONG_WORD = 7  # letters; it may have two mistakes
SHORTEST_KIND = 5  # letters. Shorter words are one edit from some kind by chance.
CANDIDATES = 10
TELLING_SOUND = 3  # consonants. With fewer, a typo may sound like some name by chance.
# Reviewers misspell too. A word in this few reviews gives way to a far commoner label.
RARE_IN_REVIEWS, FAR_COMMONER = 3, 10
# How unlikely a correction is: each edit counts against it, and the rest speak for it.
PER_EDIT, FIRST_LETTER = 3.0, 1.0
BESIDE_THE_OTHERS, A_KIND, A_NAME, PER_TENFOLD_PLACES, ONLY_IN_REVIEWS = 1.5, 1.5, 1.5, 0.7, 2.0
OURS = ""  # in place of a field, for a word of our own lists
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_WRITTEN_FIELDS = ("name", "other_names", "address", "description")


class Candidate(NamedTuple):
    field: str  # where it is indexed so
    text: str
    places: int


def corrections(
    snapshot: Snapshot,
    words: Sequence[Word],
    languages: tuple[str, ...],
    sound_rows: Collection[int] = (),
) -> dict[str, str]:
    """Each mistyped word, with the word that was meant."""
    fixes = {
        word.typed: better
        for row, word in enumerate(words)
        if row not in sound_rows
        and is_doubtful(word)
        and not is_real_word(word.typed, languages)
        and (candidates := _candidates(snapshot, word, languages))
        and (better := _likeliest(snapshot, words, row, candidates, languages))
    }
    main = [fixes.get(word.typed, word.typed) for word in words if word.typed not in SMALL_WORDS]
    # Most short words are one edit from some name, so that name must fit the other words too.
    unsure = {
        typed
        for typed, better in fixes.items()
        if len(typed) < LONG_WORD
        and close_up(better) not in phrases().senses
        and not (len(better) >= SHORTEST_KIND and is_listed(better, languages))
    }
    if unsure and len(main) > 1 and snapshot.counts([all_of(map(_holding, main))]) == [0]:
        fixes = {typed: better for typed, better in fixes.items() if typed not in unsure}
    return fixes


def respelt(text: str, fixes: Mapping[str, str]) -> str:
    lower = " ".join(unicodedata.normalize("NFC", text).lower().split())
    return _WORD.sub(lambda each: fixes.get(each[0], each[0]), lower)


def is_doubtful(word: Word) -> bool:
    """Whether next to no place has it."""
    letters = word.folded
    if word.labelled or word.typed in SMALL_WORDS or len(letters) < SHORTEST_WORD:
        return False
    if any(len(sound) >= TELLING_SOUND for sound in word.sounds) or is_paired_by_cluster(letters):
        return False
    is_rare = not word.findable or 0 < word.places <= RARE_IN_REVIEWS
    return is_rare and letters.isalpha() and letters not in listed_words()


def _holding(typed: str) -> Json:
    return any_of({"match": {field: typed}} for field in ("text", *OTHER_SPELLINGS))


def _candidates(snapshot: Snapshot, word: Word, languages: tuple[str, ...]) -> list[Candidate]:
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
        if _edits(entry["text"], option["text"]) <= most_edits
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


def _likeliest(
    snapshot: Snapshot,
    words: Sequence[Word],
    row: int,
    candidates: list[Candidate],
    languages: tuple[str, ...],
) -> str | None:
    others = [
        _holding(word.typed)
        for word in (*words[:row], *words[row + 1 :])
        if word.findable and word.typed not in SMALL_WORDS
    ]
    closed_up = [
        {"match": {field: compound}}
        for compound in compounds(words, row)
        for field in ("name_variants", "address_variants", "kinds")
    ]
    beside = [all_of([_indexed(each), *others]) for each in candidates]
    named = [term("whole_names", _name_with(words, row, each.text)) for each in candidates]
    is_compound, *counts = snapshot.counts([any_of([*closed_up, NOTHING]), *beside, *named])
    if is_compound:
        return None  # half of one, such as the "brew" of Brewhouse

    def doubt(candidate: Candidate, beside_others: int, so_named: int) -> float:
        typed, meant = words[row].folded, close_up(candidate.text)
        return (
            PER_EDIT * _edits(typed, meant)
            + FIRST_LETTER * (typed[0] != meant[0])
            - BESIDE_THE_OTHERS * bool(others and beside_others)
            - A_KIND * (candidate.field == OURS or is_listed(meant, languages))
            - A_NAME * len(words) * bool(so_named)
            - PER_TENFOLD_PLACES * math.log10(candidate.places)
            + ONLY_IN_REVIEWS * (candidate.field == "text")
        )

    rated = zip(candidates, counts, counts[len(candidates) :], strict=False)
    written = (_as_written(snapshot, each) for each, *_ in sorted(rated, key=lambda r: doubt(*r)))
    return next(filter(None, written), None)


def _indexed(candidate: Candidate) -> Json:
    if candidate.field == OURS:
        return _holding(candidate.text)
    return term(candidate.field, candidate.text)


def _as_written(snapshot: Snapshot, candidate: Candidate) -> str | None:
    """The index holds words without their accents, and stems. Neither is fit to be shown."""
    if candidate.field == OURS:
        return candidate.text
    if candidate.field == "text" and (word := spelling_in_reviews(snapshot, candidate.text)):
        return word
    request = {"query": _indexed(candidate), "size": 1, "_source": _WRITTEN_FIELDS}
    for hit in snapshot.search(request)["hits"]["hits"]:
        for value in hit["_source"].values():
            for word in _WORD.findall(value if isinstance(value, str) else " ".join(value)):
                folded = close_up(word)
                is_stem = candidate.field == "text" and folded.startswith(candidate.text[:-1])
                if is_stem or folded == candidate.text:
                    return str(word).lower()
    return None if candidate.field == "text" else candidate.text


def _edits(typed: str, meant: str) -> float:
    """The commonest mistakes count for less: a doubled letter, and two in the wrong order."""
    weight = 0.4 if is_doubling(typed, meant) else 0.8 if sorted(typed) == sorted(meant) else 1
    return OSA.distance(typed, meant) * weight


def is_doubling(typed: str, meant: str) -> bool:
    return [letter for letter, _ in groupby(typed)] == [letter for letter, _ in groupby(meant)]


def _name_with(words: Sequence[Word], row: int, replacement: str) -> str:
    spelt = (
        close_up(replacement) if each == row else word.folded for each, word in enumerate(words)
    )
    return "".join(spelt)
