"""A text's words and their kinds, once mistakes and a last word cut short are allowed for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from indexer.kinds.features import LANGUAGES
from indexer.kinds.lexicon import is_listed, kinds_starting
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength, is_ours
from indexer.text.folding import close_up
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import term
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary, Word
from search_app.understanding.candidates import is_doubling
from search_app.understanding.kinds import (
    SHORTEST_COMPOUND,
    Mention,
    errand_mention,
    guessed_mentions,
    in_any_language,
    mentions_in,
)
from search_app.understanding.likeness import by_likeness
from search_app.understanding.names import Names
from search_app.understanding.phrases import phrases
from search_app.understanding.real_words import is_common, is_real_word
from search_app.understanding.spelling import corrections, is_doubtful, respelt

SHORTEST_START = 3  # letters of a word that is cut short
MOST_KINDS_STARTING = 3


@dataclass(frozen=True)
class Wording:
    text: str
    words: Sequence[Word]
    kinds: Sequence[Mention] = ()
    fixes: Mapping[str, str] = field(default_factory=dict)  # mistyped words, put right in `text`
    absent_rows: frozenset[int] = frozenset()  # words for a kind that the data set lacks
    is_cued: bool = False  # Its one mention is an errand that was read from its cues.


def reworded(snapshot: Snapshot, text: str, languages: tuple[str, ...]) -> Wording:
    vocabulary, held = snapshot.cached(Vocabulary), snapshot.cached(HeldKinds).counts
    if not (words := vocabulary.words(text)):
        return Wording(text, words)
    mentions = mentions_in(text, words, languages, held)
    errand = errand_mention(words, mentions, languages, held) if held else None
    # Reviews may show who does it, where no place is of the kind.
    if errand and (errand.kinds or not snapshot.generation.review_count):
        return _with_kinds(Wording(text, words, [errand], is_cued=bool(errand.kinds)), held)
    if not mentions and (foreign := _foreign_languages(words, languages)):
        mentions = [
            m for m in mentions_in(text, words, foreign, held) if m.strength > Strength.TERM
        ]
        languages = (*languages, *foreign) if mentions else languages
    fixes = _fixes(snapshot, text, words, mentions, languages)
    if not (mentions or fixes):
        mentions = in_any_language(text, words, languages, held)
    last, ending = words[-1].typed, [each for each in mentions if len(words) - 1 in each.rows]
    is_read = any(m.is_as_listed or m.strength > Strength.TERM or len(m.rows) > 1 for m in ending)
    is_mended = fixes.get(last, "").startswith(last)
    if begun := None if is_read or is_mended else _begun(snapshot, words, languages):
        fixes.pop(last, None)
    if fixes:
        words = vocabulary.words(text := respelt(text, fixes))
        mentions = mentions_in(text, words, languages, held)
    if begun:
        first = len(words) - len(begun.rows)
        mentions = [each for each in mentions if each.rows.stop <= first]
        mentions.append(replace(begun, rows=range(max(first, 0), len(words))))
    mentions += guessed_mentions(words, mentions, languages, held, loosely=False)
    # In a sentence, a short word that only starts or ends like a kind's does so by chance.
    loose = guessed_mentions(words, mentions, languages, held, loosely=True)
    mentions += [
        m for m in loose if len(words) == 1 or len(words[m.rows[0]].folded) >= SHORTEST_COMPOUND
    ]
    known = [each for each in mentions if each.kinds]
    if not begun and (alike := by_likeness(text, words, known, languages, held)):
        mentions = [*alike, *(each for each in mentions if not each.kinds)]
    return _with_kinds(Wording(text, words, mentions, fixes), held)


def _with_kinds(wording: Wording, held: Mapping[Kind, int]) -> Wording:
    """Parts the kinds that the data set lacks from those whose words now find places."""
    words, kinds = list(wording.words), [each for each in wording.kinds if each.kinds]
    absent = (row for each in wording.kinds if held and not each.kinds for row in each.rows)
    # Such a word is neither rare nor cut short.
    for mention in kinds:
        if mention.strength >= (Strength.EVERYDAY if mention.is_as_listed else Strength.ALIAS):
            places = sum(held[kind] for kind in mention.foremost)
            for row in mention.rows:
                words[row] = replace(words[row], findable=words[row].findable or places)
    return replace(wording, words=words, kinds=kinds, absent_rows=frozenset(absent))


def _fixes(
    snapshot: Snapshot,
    text: str,
    words: Sequence[Word],
    mentions: Sequence[Mention],
    languages: tuple[str, ...],
) -> dict[str, str]:
    """A word that only seems to be a kind's is changed if that gives a listed word or a name."""
    listed = {row for row, word in enumerate(words) if is_listed(word.typed, languages)}
    sure = set(listed)
    if len(mentions) == 1 and len(mentions[0].rows) == len(words):
        is_kind = mentions[0].is_as_listed or mentions[0].strength >= Strength.ALIAS
        sure.update(mentions[0].rows if is_kind else ())
    if not (fixes := corrections(snapshot, words, languages, listed)):
        return {}
    # Stems hide a missing double letter, so "piza" seems to be a form of "pizza".
    inflected = {words[row].typed for row in sure - listed}
    # "Druckerpatronen" is the plural of a listed word, and no slip for it.
    goods = (words[row].typed for m in mentions if m.strength > Strength.TERM for row in m.rows)
    inflected.update(each for each in goods if each in fixes and each.startswith(fixes[each]))
    fixes = {
        typed: fix
        for typed, fix in fixes.items()
        if typed not in inflected or is_doubling(typed, fix)
    }
    held = snapshot.cached(HeldKinds).counts
    guesses = guessed_mentions(words, mentions, languages, held, loosely=False)
    likely = {words[row].typed for each in (*mentions, *guesses) for row in each.rows}
    kept = {
        typed: fix
        for typed, fix in fixes.items()
        if typed not in likely or is_listed(fix, languages) or fix in phrases().senses
    }
    if kept == fixes or snapshot.counts([term("whole_names", close_up(respelt(text, fixes)))])[0]:
        return fixes
    return kept


def _begun(snapshot: Snapshot, words: Sequence[Word], languages: tuple[str, ...]) -> Mention | None:
    """The commonest kinds whose names start as the last word does, if that is no whole word."""
    last, held = words[-1], snapshot.cached(HeldKinds).counts
    if len(last.folded) < SHORTEST_START or last.typed in SMALL_WORDS or last.is_kind:
        return None
    if last.findable and len(words) > 1:
        return None
    # The "cre" of "ice cre" starts no credit union.
    starting = kinds_starting(" ".join(word.typed for word in words[-2:]), languages)
    rows = range(len(words[-2:]) if starting else 1)
    starting = starting or kinds_starting(last.typed, languages)
    starting = {kind: strength for kind, strength in starting.items() if kind in held}
    is_whole = len(rows) == 1 and is_real_word(last.typed, languages)
    # A farm is no "farmacia" cut short, even in a town that has none.
    is_meant = last.findable or len(words) > 1 or is_listed(last.typed, languages)
    if not starting or (is_whole and is_meant):
        return None
    if last.labelled and any(each.is_exact for each in snapshot.cached(Names).bearers(last.typed)):
        return None
    best = sorted(starting, key=lambda kind: (starting[kind] < Strength.ALIAS, -held[kind], kind))
    likely = [kind for kind in best[:MOST_KINDS_STARTING] if 2 * held[kind] >= held[best[0]]]
    is_sure = starting[best[0]] >= Strength.ALIAS
    kinds = {
        kind: Strength.EVERYDAY
        for kind in likely
        if not is_sure or starting[kind] >= Strength.ALIAS
    }
    return Mention(rows, kinds, is_as_listed=False)


def _foreign_languages(words: Sequence[Word], languages: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a word that no place has and no expected language knows, such as "boulangerie"."""
    strange = [w.typed for w in words if is_doubtful(w) and not is_common(w.typed, languages)]

    def has(language: str, word: str) -> bool:
        if is_ours(word, language) or is_common(word, [language]):
            return True  # though "gare" is also a rare word in German
        return is_real_word(word, [language]) and not is_real_word(word, languages)

    others = (each for each in LANGUAGES if each not in languages)
    return tuple(each for each in others if any(has(each, word) for word in strange))
