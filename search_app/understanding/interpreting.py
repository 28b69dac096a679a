"""Works out a Subject from the words that the grammar leaves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import Meanings, best_of, is_listed, meanings_of
from indexer.kinds.presets import Kind
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.ordinals import with_tens_joined
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary, Word
from search_app.understanding.as_a_name import bearers_of, is_an_unknown_name
from search_app.understanding.chains import chain_asked_for
from search_app.understanding.errands import (
    NEARLY_SURE,
    RESTAURANT,
    agreeing,
    as_a_dish,
    as_goods,
    is_errand,
    is_incidental,
    narrowed,
)
from search_app.understanding.heads import Headed, headed, vague_ending
from search_app.understanding.kinds import has_english_kinds
from search_app.understanding.needs import Need, need_in
from search_app.understanding.qualities import qualities_in
from search_app.understanding.reading import Wish
from search_app.understanding.real_words import is_real_word
from search_app.understanding.subject import SURE_NEED, Subject
from search_app.understanding.wording import reworded


def literal_subject(snapshot: Snapshot, text: str) -> Subject:
    return Subject(text, snapshot.cached(Vocabulary).words(text))


def subject_of(
    snapshot: Snapshot, text: str, wishes: Sequence[Wish], languages: tuple[str, ...], purpose: str
) -> Subject:
    """The words of `wishes` count too, since reviews and names say what tags do not."""
    if asked := chain_asked_for(snapshot, text):
        return replace(
            literal_subject(snapshot, asked.text), chain=asked.chain, bearers=asked.branches
        )
    subject = Subject(**vars(reworded(snapshot, with_tens_joined(text), languages)))
    words = list(subject.words)
    main = [row for row, word in enumerate(words) if word.typed not in SMALL_WORDS]
    ordinary = [row for row in main if len(main) > 1 and _is_ordinary(words[row], languages)]
    subject = replace(
        subject, bearers=bearers_of(snapshot, subject), ordinary_rows=frozenset(ordinary)
    )

    if subject.is_cued and any(each.is_called(text) for each in subject.bearers):
        subject = replace(subject, kinds=(), is_cued=False)  # "Two Wheels Bike Rental"
    if is_an_unknown_name(subject, text):
        return replace(subject, kinds=(), ordinary_rows=frozenset(main), needs_several_words=True)
    vocabulary, held, wished = snapshot.cached(Vocabulary), snapshot.cached(HeldKinds).counts, {}
    absent = meanings_of(" ".join(words[r].typed for r in sorted(subject.absent_rows)), languages)
    subject = replace(subject, absent_kinds=best_of(absent))
    is_lacked = subject.absent_rows.issuperset(main) or _lacks_the_cuisine(subject, absent, held)
    if is_lacked and not subject.bearers:
        subject = replace(subject, needs_several_words=True)

    if purpose:
        for_it = as_goods if purpose == "buy" else as_a_dish
        subject = replace(subject, kinds=[for_it(each, held) for each in subject.kinds])
    for wish in wishes:
        for word in vocabulary.words(wish.text):
            if word.typed not in SMALL_WORDS and all(word.term != each.term for each in words):
                wished[len(words)] = wish
                words.append(word)
    qualities = qualities_in(words, wished, snapshot.generation.language)
    phrase = None if subject.bearers else headed(subject, ordinary, qualities)
    subject = replace(subject, lesser_rows=_lesser_rows(subject, phrase))
    if phrase and not phrase.is_another_thing:  # A board game cafe is no toy shop.
        subject = replace(subject, kinds=subject.telling_kinds)
    need = _need(snapshot, subject, phrase, words, qualities, wishes, languages)
    if need and max(need.kinds.values(), default=0) >= SURE_NEED:
        need = replace(need, kinds=narrowed(need.kinds, subject.kinds, subject.words))
        subject = _beside_a_need(subject, need, held)
        need = replace(need, words={}) if subject.needs_several_words else need
    return replace(subject, words=words, wishes=wished, qualities=qualities, need=need)


def _need(
    snapshot: Snapshot,
    subject: Subject,
    phrase: Headed | None,
    words: Sequence[Word],
    qualities: Mapping[int, str],
    wishes: Sequence[Wish],
    languages: tuple[str, ...],
) -> Need | None:
    """`words` are the subject's own, and then those of the wishes."""
    errand = is_errand(subject.words, subject.kinds)
    is_kinds = subject.is_only_kinds and not errand
    # With no reviews to search, meaning could only find the kind that is already named.
    is_settled = is_kinds and not snapshot.generation.review_count
    is_named = bool(subject.bearers) and not wishes
    held = snapshot.cached(HeldKinds).counts
    if is_settled or is_named or subject.is_cued or not _is_english(subject, words, held):
        return None
    sought = subject.text
    if phrase and phrase.is_another_thing:  # To the model, any shop is like a "gun shop".
        sought = " ".join(words[row].typed for row in phrase.sorting)
    whole = " ".join([sought, *(wish.text for wish in wishes)]).strip()
    if (need := need_in(snapshot, whole, words, qualities, languages, is_errand=errand)) is None:
        return None
    if is_kinds or all(word.typed in SMALL_WORDS for word in subject.words):
        return replace(need, kinds={})  # "Outdoor seating" is a wish, and no park.
    if held.keys().isdisjoint(need.kinds) and vague_ending(subject.words, subject.kinds):
        need = replace(need, words={})  # They would all be for "dealer", and none for "submarine".
    return replace(need, kinds=phrase.narrowed(need.kinds)) if phrase else need


def _lesser_rows(subject: Subject, phrase: Headed | None) -> frozenset[int]:
    rows = phrase.lesser_rows(subject.kinds) if phrase else set()
    rows |= set() if subject.bearers else vague_ending(subject.words, subject.kinds)
    # The "track" of "kart track" is no railway, and the "public" of "public sauna" no station.
    if subject.absent_rows or any(each.strength == Strength.NAME for each in subject.kinds):
        rows.update(row for m in subject.kinds if m.strength == Strength.TERM for row in m.rows)
    if subject.bearers:  # The Moomin Shop is not followed by every other shop.
        rows.update(row for m in subject.kinds if is_vague(m.foremost) for row in m.rows)
    return frozenset(rows)


def _beside_a_need(subject: Subject, need: Need, held: Collection[Kind]) -> Subject:
    """Without the kinds that the need overrules."""
    kinds = [each for each in subject.kinds if each.strength > Strength.TERM]
    if serving := {kind: sureness for kind, sureness in need.kinds.items() if kind in held}:
        return replace(subject, kinds=agreeing(kinds, subject.words, serving))
    # A kind that the data lacks cannot take the place of one that it has, if that one is sought.
    is_sure = max(need.kinds.values()) >= NEARLY_SURE
    telling = (each for each in kinds if each in subject.telling_kinds)
    if is_sure and held and all(is_incidental(each, subject.words) for each in telling):
        return replace(subject, kinds=(), needs_several_words=True)
    return replace(subject, kinds=kinds)


def _is_english(subject: Subject, words: Sequence[Word], held: Collection[Kind]) -> bool:
    """The sentence model knows no other language. To it, any Italian word suggests a trattoria."""
    if subject.is_only_kinds and not has_english_kinds(subject.text, subject.own_words, held):
        return False
    read = {row for each in subject.kinds for row in each.rows}
    others = [word for row, word in enumerate(words) if row not in read and not word.is_kind]
    if read and others and not any(is_real_word(word.typed, [ENGLISH]) for word in others):
        return False
    known = (word.places > word.labelled or is_real_word(word.typed, [ENGLISH]) for word in words)
    return 2 * sum(known) > len(words)


def _lacks_the_cuisine(subject: Subject, absent: Meanings, held: Collection[Kind]) -> bool:
    """Where cuisines are known, no pizzeria is an answer to "Ethiopian restaurant"."""
    if not any(RESTAURANT in each.foremost for each in subject.kinds):
        return False  # A British museum serves no food.
    named = (kind for kind, strength in absent.items() if strength >= Strength.ALIAS)
    return all(any(kind.startswith("cuisine/") for kind in kinds) for kinds in (named, held))


def _is_ordinary(word: Word, languages: tuple[str, ...]) -> bool:
    is_known = is_real_word(word.typed, languages) or is_listed(word.typed, languages)
    return is_known or word.is_kind or word.folded.isdecimal()
