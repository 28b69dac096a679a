"""Corrects typing mistakes. A real word is none, nor is one that names or describes a place."""

import math
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from indexer.kinds.chains import chain_opening
from indexer.kinds.lexicon import is_listed, meanings_of
from indexer.kinds.word_lines import listed_words
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.scripts import is_paired_by_cluster
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import NOTHING, all_of, any_of, term
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Word, compounds
from search_app.understanding.candidates import (
    LONG_WORD,
    OURS,
    RARE_IN_REVIEWS,
    SHORTEST_KIND,
    SHORTEST_WORD,
    WORD,
    Candidate,
    as_written,
    candidates_for,
    edits,
    holding,
    indexed,
)
from search_app.understanding.phrases import phrases
from search_app.understanding.real_words import is_real_word

TELLING_SOUND = 3  # consonants. With fewer, a typo may sound like some name by chance.
# How unlikely a correction is: each edit counts against it, and the rest speak for it.
PER_EDIT, FIRST_LETTER, TOO_SHORT = 3.0, 1.0, 3.0
BESIDE_THE_OTHERS, A_KIND, A_NAME, PER_TENFOLD_PLACES, ONLY_IN_REVIEWS = 1.5, 1.5, 1.5, 0.7, 2.0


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
        and (candidates := candidates_for(snapshot, word, languages))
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
    if unsure and len(main) > 1 and snapshot.counts([all_of(map(holding, main))]) == [0]:
        fixes = {typed: better for typed, better in fixes.items() if typed not in unsure}
    return fixes


def respelt(text: str, fixes: Mapping[str, str]) -> str:
    lower = " ".join(unicodedata.normalize("NFC", text).lower().split())
    return WORD.sub(lambda each: fixes.get(each[0], each[0]), lower)


def is_doubtful(word: Word) -> bool:
    """Whether next to no place has it."""
    letters = word.folded
    if word.labelled or word.typed in SMALL_WORDS or len(letters) < SHORTEST_WORD:
        return False
    if chain_opening([letters]):  # Primark is spelt right, even in a town that has none.
        return False
    if any(len(sound) >= TELLING_SOUND for sound in word.sounds) or is_paired_by_cluster(letters):
        return False
    is_rare = not word.findable or 0 < word.places <= RARE_IN_REVIEWS
    return is_rare and letters.isalpha() and letters not in listed_words()


def _likeliest(
    snapshot: Snapshot,
    words: Sequence[Word],
    row: int,
    candidates: list[Candidate],
    languages: tuple[str, ...],
) -> str | None:
    others = [
        holding(word.typed)
        for word in (*words[:row], *words[row + 1 :])
        if word.findable and word.typed not in SMALL_WORDS
    ]
    closed_up = [
        {"match": {field: compound}}
        for compound in compounds(words, row)
        for field in ("name_variants", "address_variants", "kinds")
    ]
    if row == len(words) - 1 and any(words[row].folded[:-1] == each.text for each in candidates):
        closed_up.append({"match": {"completion": words[row].typed}})
    beside = [all_of([indexed(each), *others]) for each in candidates]
    named = [term("whole_names", _name_with(words, row, each.text)) for each in candidates]
    is_compound, *counts = snapshot.counts([any_of([*closed_up, NOTHING]), *beside, *named])
    if is_compound:
        return None  # half of one, such as the "brew" of Brewhouse, or one cut short

    def doubt(candidate: Candidate, beside_others: int, so_named: int) -> float:
        typed, meant = words[row].folded, close_up(candidate.text)
        return (
            PER_EDIT * edits(typed, meant)
            + FIRST_LETTER * (typed[0] != meant[0])
            - BESIDE_THE_OTHERS * bool(others and beside_others)
            - A_KIND * _is_everyday(candidate, languages)
            + TOO_SHORT * (len(meant) < SHORTEST_WORD)
            - A_NAME * len(words) * bool(so_named)
            - PER_TENFOLD_PLACES * math.log10(candidate.places) * (candidate.field != OURS)
            + ONLY_IN_REVIEWS * (candidate.field == "text")
        )

    rated = zip(candidates, counts, counts[len(candidates) :], strict=False)
    written = (as_written(snapshot, each) for each, *_ in sorted(rated, key=lambda r: doubt(*r)))
    return next(filter(None, written), None)


def _is_everyday(candidate: Candidate, languages: tuple[str, ...]) -> bool:
    """A connecting word or a word for a kind, but no loose term such as "coin"."""
    if not is_listed(candidate.text, languages):
        return candidate.field == OURS
    return max(meanings_of(candidate.text, languages).values(), default=0) > Strength.TERM


def _name_with(words: Sequence[Word], row: int, replacement: str) -> str:
    spelt = (
        close_up(replacement) if each == row else word.folded for each, word in enumerate(words)
    )
    return "".join(spelt)
