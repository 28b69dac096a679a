"""What is sought: the words that the grammar leaves, with the kinds and names that they mean."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from indexer.kinds.features import LANGUAGES
from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import is_listed, kinds_starting
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.ordinals import with_tens_joined
from indexer.text.word_lists import SMALL_WORDS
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
from search_app.understanding.names import Bearer, Names
from search_app.understanding.needs import Need, need_in
from search_app.understanding.qualities import qualities_in
from search_app.understanding.reading import Wish
from search_app.understanding.real_words import is_common_word, is_real_word
from search_app.understanding.spelling import corrections, is_doubling, is_doubtful, respelt

SHORTEST_START = 3  # letters of a word that is cut short
SURE_NEED = 0.5
COMPOUND = 9  # letters, from which a word is likely to be made of others
MOST_KINDS_STARTING = 3
# Words that all label more places than this describe a place sooner than they name one.
RARE_PLACES, RARE_SHARE = 100, 0.005


@dataclass(frozen=True)
class Subject:
    text: str
    words: Sequence[Word]  # those of `text`, and then those of the wishes
    kinds: Sequence[Mention] = ()
    fixes: Mapping[str, str] = field(default_factory=dict)  # mistyped words, put right in `text`
    wishes: Mapping[int, Wish] = field(default_factory=dict)  # by row of `words`
    qualities: Mapping[int, str] = field(default_factory=dict)  # the same
    need: Need | None = None
    bearers: Sequence[Bearer] = ()  # the places that `text` may be the name of
    ordinary_rows: frozenset[int] = frozenset()  # words that a name may hold by chance
    is_unknown_name: bool = False

    @property
    def own_words(self) -> Sequence[Word]:
        return self.words[: len(self.words) - len(self.wishes)]

    @property
    def is_only_kinds(self) -> bool:
        return covers(
            [each for each in self.kinds if each.strength > Strength.TERM], self.own_words
        )


def literal_subject(snapshot: Snapshot, text: str) -> Subject:
    return Subject(text, snapshot.cached(Vocabulary).words(text))


def subject_of(
    snapshot: Snapshot, text: str, wishes: Sequence[Wish], languages: tuple[str, ...]
) -> Subject:
    """The words of `wishes` count too, since reviews and names say what tags do not."""
    subject = _with_kinds(snapshot, with_tens_joined(text), languages)
    words = list(subject.words)
    main = [row for row, word in enumerate(words) if word.typed not in SMALL_WORDS]
    ordinary = [row for row in main if len(main) > 1 and _is_ordinary(words[row], languages)]
    subject = replace(
        subject, bearers=_bearers(snapshot, subject), ordinary_rows=frozenset(ordinary)
    )

    if _is_an_unknown_name(subject, text, languages):
        return replace(subject, kinds=(), ordinary_rows=frozenset(main), is_unknown_name=True)

    vocabulary, held, wished = snapshot.cached(Vocabulary), snapshot.cached(HeldKinds).counts, {}
    for wish in wishes:
        for word in vocabulary.words(wish.text):
            if word.typed not in SMALL_WORDS and all(word.term != each.term for each in words):
                wished[len(words)] = wish
                words.append(word)
    qualities = qualities_in(words, snapshot.generation.language)
    # With no reviews to search, meaning could only find the kind that is already named.
    is_settled = subject.is_only_kinds and not snapshot.generation.review_count
    whole = " ".join([subject.text, *(wish.text for wish in wishes)]).strip()
    is_named = any(each.is_exact for each in subject.bearers)
    is_need = not (is_settled or is_named) and _is_english(subject, words, held)
    need = need_in(snapshot, whole, words, languages) if is_need else None
    if need and not main:
        need = replace(need, kinds={})  # "Outdoor seating" is wished of any place, and is no park.
    if need and max(need.kinds.values(), default=0) >= SURE_NEED:
        # Once "my dog is sick" is a vet, what "dog" is loosely tied to is beside the point.
        subject = replace(subject, kinds=[m for m in subject.kinds if m.strength > Strength.TERM])
    return replace(subject, words=words, wishes=wished, qualities=qualities, need=need)


def _with_kinds(snapshot: Snapshot, text: str, languages: tuple[str, ...]) -> Subject:
    vocabulary, held = snapshot.cached(Vocabulary), snapshot.cached(HeldKinds).counts
    if not (words := vocabulary.words(text)):
        return Subject(text, words)
    mentions = mentions_in(text, words, languages, held)
    fixes = _fixes(snapshot, text, words, mentions, languages)
    last, is_read = words[-1].typed, any(len(words) - 1 in each.rows for each in mentions)
    is_mended = fixes.get(last, "").startswith(last)
    if begun := None if is_read or is_mended else _begun(snapshot, words, languages):
        fixes.pop(last, None)
    if fixes:
        words = vocabulary.words(text := respelt(text, fixes))
        mentions = mentions_in(text, words, languages, held)
    if begun:
        mentions.append(replace(begun, rows=range(len(words) - 1, len(words))))
    if not mentions and (foreign := _foreign_languages(words, languages)):
        mentions = mentions_in(text, words, foreign, held)
    mentions += guessed_mentions(words, mentions, languages, held, loosely=False)
    # In a sentence, a short word that only starts or ends like a kind's does so by chance.
    loose = guessed_mentions(words, mentions, languages, held, loosely=True)
    mentions += [m for m in loose if len(words) == 1 or len(words[m.rows[0]].folded) >= COMPOUND]
    mentions = [each for each in mentions if each.kinds]
    # Such a word finds places, so it is neither rare nor cut short.
    for mention in (each for each in mentions if each.strength >= Strength.ALIAS):
        places = sum(held[kind] for kind in mention.foremost)
        for row in mention.rows:
            words[row] = replace(words[row], findable=words[row].findable or places)
    return Subject(text, words, mentions, fixes)


def _fixes(
    snapshot: Snapshot,
    text: str,
    words: Sequence[Word],
    mentions: Sequence[Mention],
    languages: tuple[str, ...],
) -> dict[str, str]:
    """A word that only seems to be a kind's is changed if that gives a kind or a whole name."""
    listed = {row for row, word in enumerate(words) if is_listed(word.typed, languages)}
    sure = set(listed)
    if len(mentions) == 1 and len(mentions[0].rows) == len(words):
        is_kind = mentions[0].is_as_listed or mentions[0].strength >= Strength.ALIAS
        sure.update(mentions[0].rows if is_kind else ())
    if not (fixes := corrections(snapshot, words, languages, listed)):
        return {}
    # Stems hide a missing double letter, so "piza" seems to be a form of "pizza".
    inflected = {words[row].typed for row in sure - listed}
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
        if typed not in likely or is_listed(fix, languages)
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
    starting = {k: s for k, s in kinds_starting(last.typed, languages).items() if k in held}
    if not starting or (is_real_word(last.typed, languages) and (last.findable or len(words) > 1)):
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
    return Mention(range(0), kinds, is_as_listed=False)


def _foreign_languages(words: Sequence[Word], languages: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a word that no place has and no expected language knows, such as "boulangerie"."""
    strange = [w.typed for w in words if is_doubtful(w) and not is_real_word(w.typed, languages)]
    return tuple(each for each in LANGUAGES if any(is_real_word(w, [each]) for w in strange))


def _is_english(subject: Subject, words: Sequence[Word], held: Collection[Kind]) -> bool:
    """The sentence model knows no other language. To it, any Italian word suggests a trattoria."""
    if subject.is_only_kinds and not has_english_kinds(subject.text, subject.own_words, held):
        return False
    known = (word.places > word.labelled or is_real_word(word.typed, [ENGLISH]) for word in words)
    return 2 * sum(known) > len(words)


def _is_an_unknown_name(subject: Subject, typed: str, languages: tuple[str, ...]) -> bool:
    """Such as "Eiffel Tower" far from Paris, to which no other tower is an answer."""
    if subject.bearers or subject.fixes or len(typed.split()) < 2 or not typed.istitle():
        return False
    read = {row for each in subject.kinds for row in each.rows}
    return any(
        not word.findable and row not in read and not is_common_word(word.typed, languages)
        for row, word in enumerate(subject.words)
    )


def _is_ordinary(word: Word, languages: tuple[str, ...]) -> bool:
    return word.is_kind or word.folded.isdecimal() or is_real_word(word.typed, languages)


def _bearers(snapshot: Snapshot, subject: Subject) -> Sequence[Bearer]:
    """Asked for only where the words may well be a name, since it takes a call to the engine."""
    main = [word for word in subject.words if word.typed not in SMALL_WORDS] or subject.words
    is_one_kind = len(subject.kinds) == 1 and subject.is_only_kinds
    if not main or (is_one_kind and subject.kinds[0].is_as_listed and len(main) == 1):
        return ()
    if all(word.is_kind for word in main) and (len(main) == 1 or subject.is_only_kinds):
        return ()
    rare = max(RARE_PLACES, RARE_SHARE * snapshot.generation.place_count)
    if min(word.labelled for word in main) > rare:
        return ()
    if any(word.places and not word.labelled for word in main):  # Only reviews have it.
        return ()
    return snapshot.cached(Names).bearers(subject.text)
