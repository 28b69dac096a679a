"""Corrects typing mistakes. A word that names or describes any place is never changed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from indexer.kinds.everyday_words import listed_words
from indexer.text.scripts import is_paired_by_cluster
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import NOTHING, Json, all_of, any_of, term
from search_app.dataset.passages import spelling_in_reviews
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import OTHER_SPELLINGS, Word, compounds

SHORTEST_WORD = 3
LONG_WORD = 7  # letters; it may have two mistakes
CANDIDATES = 8
TELLING_SOUND = 3  # consonants. With fewer, a typo may sound like some name by chance.
# Reviewers misspell too. A word in this few reviews gives way to a far commoner label.
RARE_IN_REVIEWS, FAR_COMMONER = 3, 10


class Correction(NamedTuple):
    field: str
    text: str
    edits: int
    places: int


def corrected(
    snapshot: Snapshot, text: str, words: Sequence[Word], sound_rows: Collection[int] = ()
) -> str | None:
    """`text` with its mistakes put right, or None if it seems to have none."""
    fixes = {
        word.typed: better
        for row, word in enumerate(words)
        if row not in sound_rows
        and _is_doubtful(word)
        and (candidates := _candidates(snapshot, word))
        and (better := _likeliest(snapshot, words, row, candidates))
    }
    main = [fixes.get(word.typed, word.typed) for word in words if word.typed not in SMALL_WORDS]
    if fixes and len(main) > 1 and snapshot.counts([all_of(map(_holding, main))]) == [0]:
        # Most short words are one edit from some other: "gluten free" is not "guten fred".
        fixes = {typed: each for typed, each in fixes.items() if len(typed) >= LONG_WORD}
    fixed = text.lower()
    for typed, better in fixes.items():
        fixed = _replace_word(fixed, typed, better)
    return fixed if fixes else None


def _holding(typed: str) -> Json:
    return any_of({"match": {field: typed}} for field in ("text", *OTHER_SPELLINGS))


def _is_doubtful(word: Word) -> bool:
    letters = word.folded
    if word.labelled or word.typed in SMALL_WORDS or len(letters) < SHORTEST_WORD:
        return False
    if any(len(sound) >= TELLING_SOUND for sound in word.sounds) or is_paired_by_cluster(letters):
        return False
    is_rare = not word.findable or 0 < word.places <= RARE_IN_REVIEWS
    return is_rare and letters.isalpha() and letters not in listed_words()


def _candidates(snapshot: Snapshot, word: Word) -> list[Correction]:
    two_mistakes = len(word.typed) >= LONG_WORD and not word.findable
    options = {
        "size": CANDIDATES,
        "suggest_mode": "always",
        "max_edits": 2 if two_mistakes else 1,
        "prefix_length": 0,
        "min_word_length": SHORTEST_WORD,
        "max_term_freq": RARE_IN_REVIEWS + 1,
    }
    fields = ["spelling"] if word.findable else ["spelling", "text"]
    suggesters = {f"in_{each}": {"term": {"field": each, **options}} for each in fields}
    found = snapshot.search({"size": 0, "suggest": {"text": word.typed, **suggesters}})["suggest"]
    return [
        Correction(field, option["text"], _edits(entry["text"], option), option["freq"])
        for field in fields
        for entry in found[f"in_{field}"][:1]
        for option in entry["options"]
        if option["freq"] >= FAR_COMMONER * word.places
    ]


def _edits(typed: str, option: Json) -> int:
    """The suggester scores 1 - edits / the shorter length."""
    return round((1 - float(option["score"])) * min(len(typed), len(option["text"])))


def _likeliest(
    snapshot: Snapshot,
    words: Sequence[Word],
    row: int,
    candidates: list[Correction],
) -> str | None:
    """Prefers a word that some place has beside the other words, then the fewest edits."""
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
    beside = [all_of([term(each.field, each.text), *others]) for each in candidates]
    named = [term("whole_names", _name_with(words, row, each.text)) for each in candidates]
    is_compound, *counts = snapshot.counts([any_of([*closed_up, NOTHING]), *beside, *named])
    if is_compound:
        return None  # half of one, such as the "brew" of Brewhouse
    best, *_ = min(
        zip(candidates, counts, counts[len(candidates) :], strict=False),
        key=lambda each: _doubt(*each),
    )
    return best.text if best.field == "spelling" else spelling_in_reviews(snapshot, best.text)


def _doubt(candidate: Correction, beside_others: int, so_named: int) -> tuple[int, ...]:
    only_in_reviews = candidate.field == "text"
    return not beside_others, only_in_reviews, candidate.edits, not so_named, -beside_others


def _name_with(words: Sequence[Word], row: int, replacement: str) -> str:
    return "".join(replacement if each == row else word.folded for each, word in enumerate(words))


def _replace_word(text: str, typed: str, better: str) -> str:
    return " ".join(
        chunk.replace(typed, better) if typed in _pieces(chunk) else chunk for chunk in text.split()
    )


def _pieces(chunk: str) -> list[str]:
    return "".join(each if each.isalnum() or each in "'’" else " " for each in chunk).split()
