"""What was typed, read once. Later steps look only at the Question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from indexer.kinds.lexicon import is_listed
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.ordinals import with_tens_joined
from search_app.dataset.clauses import term
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary, Word
from search_app.understanding.kinds import (
    Mention,
    covers,
    guessed_mentions,
    has_english_kinds,
    mentions_in,
)
from search_app.understanding.needs import Need, need_in
from search_app.understanding.qualities import qualities_in
from search_app.understanding.spelling import corrected

NEAR_ME = re.compile(r"\b(near ?by|(near|around|close to) (me|here|us)|nearest|closest)\b", re.I)


@dataclass(frozen=True)
class Question:
    text: str
    words: Sequence[Word]
    correction: str | None  # the text again, if a mistake in it was put right
    is_only_signs: bool  # such as "?!", which finds nothing, where an empty box browses
    kinds: Sequence[Mention] = ()
    qualities: Mapping[int, str] = field(default_factory=dict)  # by row of `words`
    need: Need | None = None


def understand(
    snapshot: Snapshot, typed: str, *, literal: bool, lang: str | None = None
) -> Question:
    """Unless `literal`, "near me" is dropped, mistakes are corrected and kinds are recognised."""
    vocabulary, asked = snapshot.cached(Vocabulary), with_tens_joined(NEAR_ME.sub(" ", typed))
    words = vocabulary.words(typed if literal else asked)
    if literal or not words:
        return Question(typed if literal else asked, words, None, not words and bool(asked.strip()))
    held = snapshot.cached(HeldKinds)
    languages = held.languages(lang)
    mentions = mentions_in(asked, words, languages, held.counts)
    if correction := _correction(snapshot, asked, words, mentions, languages):
        words = vocabulary.words(correction)
        mentions = mentions_in(correction, words, languages, held.counts)
    mentions += guessed_mentions(words, mentions, languages, held.counts, loosely=True)
    mentions = [each for each in mentions if each.kinds]
    # Such a word finds places, so it is neither rare nor cut short.
    for mention in (each for each in mentions if each.strength >= Strength.ALIAS):
        places = sum(held.counts[kind] for kind in mention.foremost)
        for row in mention.rows:
            words[row] = replace(words[row], findable=words[row].findable or places)
    text, qualities = correction or asked, qualities_in(words, snapshot.generation.language)
    # The meaning model knows only English. To it, any Italian word suggests an Italian restaurant.
    is_foreign = (
        len(languages) > 1
        and covers(mentions, words)
        and not has_english_kinds(text, words, held.counts)
    )
    need = None if is_foreign else need_in(snapshot, text, words, languages)
    return Question(text, words, correction, False, mentions, qualities, need)


def _correction(
    snapshot: Snapshot,
    text: str,
    words: Sequence[Word],
    mentions: Sequence[Mention],
    languages: tuple[str, ...],
) -> str | None:
    """A word that only seems to be a kind's is changed if that gives a place's whole name."""
    sure = {row for row, word in enumerate(words) if is_listed(word.typed, languages)}
    if len(mentions) == 1 and len(mentions[0].rows) == len(words):
        is_kind = mentions[0].is_as_listed or mentions[0].strength >= Strength.ALIAS
        sure.update(mentions[0].rows if is_kind else ())
    if (correction := corrected(snapshot, text, words, sure)) is None:
        return None
    held = snapshot.cached(HeldKinds).counts
    guesses = guessed_mentions(words, mentions, languages, held, loosely=False)
    likely = sure.union(*(each.rows for each in (*mentions, *guesses)))
    if likely == sure or snapshot.counts([term("whole_names", close_up(correction))]) != [0]:
        return correction
    return corrected(snapshot, text, words, likely)
