"""What is sought: the words that the grammar leaves, with the kinds and names that they mean."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from indexer.kinds.chains import Chain
from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import Meanings, best_of, is_listed, meanings_of
from indexer.kinds.presets import Kind
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.folding import close_up
from indexer.text.ordinals import with_tens_joined
from indexer.text.spellings import respellings
from indexer.text.word_lists import SMALL_WORDS, STOP_WORDS
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.name_starts import may_be_a_name, may_start_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary, Word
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
from search_app.understanding.heads import Headed, describes, headed, vague_ending
from search_app.understanding.kinds import (
    Mention,
    covers,
    has_english_kinds,
)
from search_app.understanding.names import Bearer, Names, contenders
from search_app.understanding.needs import Need, need_in
from search_app.understanding.qualities import qualities_in
from search_app.understanding.reading import Wish
from search_app.understanding.real_words import (
    is_rare_in_english,
    is_real_word,
)
from search_app.understanding.wording import Wording, reworded

SURE_NEED = 0.5
# Words that all label more places than this describe a place sooner than they name one.
RARE_PLACES, RARE_SHARE = 100, 0.002
_SIGHTS = (
    "historic/", "man_made/", "building", "tourism/artwork", "tourism/museum", "amenity/fountain",
    "amenity/place_of_worship", "amenity/theatre", "amenity/university", "leisure/stadium",
)  # fmt: skip
_NEVER_MISSED = SMALL_WORDS | {*STOP_WORDS["english"]}


@dataclass(frozen=True)
class Subject(Wording):
    """`words` are those of `text`, and then those of the wishes."""

    wishes: Mapping[int, Wish] = field(default_factory=dict)  # by row of `words`
    qualities: Mapping[int, str] = field(default_factory=dict)  # the same
    need: Need | None = None
    bearers: Sequence[Bearer] = ()  # the places that `text` may be the name of
    ordinary_rows: frozenset[int] = frozenset()  # words that a name may hold by chance
    lesser_rows: frozenset[int] = frozenset()  # words that find no place by themselves
    needs_several_words: bool = False  # No place is an answer for holding just one.
    absent_kinds: Sequence[Kind] = ()  # those of `absent_rows`
    chain: Chain | None = None  # that is asked for. `bearers` are its branches, if it has any.

    @property
    def own_words(self) -> Sequence[Word]:
        return self.words[: len(self.words) - len(self.wishes)]

    @property
    def is_only_kinds(self) -> bool:
        return covers(
            [each for each in self.kinds if each.strength > Strength.TERM], self.own_words
        )

    @property
    def telling_kinds(self) -> list[Mention]:
        return [each for each in self.kinds if self.lesser_rows.isdisjoint(each.rows)]

    @property
    def is_written_as_a_name(self) -> bool:
        is_sentence = any(word.typed in SMALL_WORDS for word in self.own_words[1:])
        return len(self.own_words) > 1 and self.text.istitle() and not is_sentence

    @property
    def is_title(self) -> bool:
        """With capitals, "The Egg" and "Lighthouse Supermarket" are more than words for kinds."""
        is_one_phrase = any(len(each.rows) == len(self.own_words) for each in self.kinds)
        return (self.is_cued or not is_one_phrase) and _has_capitals(self.text)

    @property
    def is_absent_name(self) -> bool:
        """Such as a chain with no branch here, for which the need finds places of its kind."""
        if self.bearers or not (self.need and self.need.kinds):
            return False
        is_proper = all(not w.findable and is_rare_in_english(w.typed) for w in self.own_words)
        return is_proper or (self.is_written_as_a_name and not self.is_only_kinds)

    @property
    def unmatched_words(self) -> list[str]:
        """Those that no place has, and that nothing else has explained."""
        read = {row for each in self.kinds for row in each.rows} | self.qualities.keys()
        named = {kind for each in self.kinds for kind in each.foremost}
        is_explained = self.need and (self.need.words or not named.issuperset(self.need.kinds))
        names_a_kind = any(each.strength >= Strength.ALIAS for each in self.kinds)
        own = enumerate(self.own_words if names_a_kind and not is_explained else ())
        if any(word.typed in SMALL_WORDS for word in self.own_words):
            read |= self.ordinary_rows  # A sentence has many words that no place need have.
        lost = (word.typed for row, word in own if row not in read and not word.findable)
        return [word for word in lost if word not in _NEVER_MISSED]


def literal_subject(snapshot: Snapshot, text: str) -> Subject:
    return Subject(text, snapshot.cached(Vocabulary).words(text))


def subject_of(
    snapshot: Snapshot,
    text: str,
    wishes: Sequence[Wish],
    languages: tuple[str, ...],
    purpose: str,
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
        subject, bearers=_bearers(snapshot, subject), ordinary_rows=frozenset(ordinary)
    )

    if subject.is_cued and any(each.is_called(text) for each in subject.bearers):
        subject = replace(subject, kinds=(), is_cued=False)  # "Two Wheels Bike Rental"
    if _is_an_unknown_name(subject, text):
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


def _is_an_unknown_name(subject: Subject, typed: str) -> bool:
    """Such as "Eiffel Tower" far from Paris, to which no other tower is an answer."""
    if subject.bearers or subject.fixes or not _has_capitals(typed):
        return False
    sure = [each for each in subject.kinds if each.is_as_listed or each.strength >= Strength.ALIAS]
    read = {row for each in sure for row in each.rows}
    unread = [w for row, w in enumerate(subject.words) if not w.findable and row not in read]
    # One hotel may do for another, but no castle will for Schloss Neuschwanstein.
    if any(kind.startswith(_SIGHTS) for each in subject.kinds for kind in each.foremost):
        return any(not describes(word) for word in unread)
    return any(is_rare_in_english(word.typed) for word in unread)


def _has_capitals(text: str) -> bool:
    main = [each for each in text.split() if each not in SMALL_WORDS and each[0].isalpha()]
    return len(main) > 1 and all(each[0].isupper() for each in main)


def _is_ordinary(word: Word, languages: tuple[str, ...]) -> bool:
    is_known = is_real_word(word.typed, languages) or is_listed(word.typed, languages)
    return is_known or word.is_kind or word.folded.isdecimal()


def _bearers(snapshot: Snapshot, subject: Subject) -> Sequence[Bearer]:
    """Asked for only where the words may well be a name, since it takes a call to the engine."""
    main = [word for word in subject.words if word.typed not in SMALL_WORDS] or subject.words
    if not main:
        return ()
    is_one_kind = len(subject.kinds) == 1 and subject.is_only_kinds
    is_plain = (is_one_kind and subject.kinds[0].is_as_listed and len(main) == 1) or (
        all(word.is_kind for word in main) and (len(main) == 1 or subject.is_only_kinds)
    )
    rare = max(RARE_PLACES, RARE_SHARE * snapshot.generation.place_count)
    if is_plain or min(word.labelled for word in main) > rare:
        may_be_whole = len(main) < len(subject.words) or subject.is_title
        return _called_so(snapshot, subject.text) if may_be_whole else ()
    if any(word.places and not word.labelled for word in main):  # Only reviews have it.
        return ()
    whole = [close_up(subject.text), *respellings(subject.text)]
    may_end_in_a_street = len(main) > 1 and may_start_a_name(snapshot, subject.words[0].folded)
    if not may_be_a_name(snapshot, subject.words, whole, with_address=may_end_in_a_street):
        return ()
    return contenders(snapshot.cached(Names).bearers(subject.text), subject.text)


def _called_so(snapshot: Snapshot, text: str) -> Sequence[Bearer]:
    """With capitals or a small word, common ones may still be a whole name: "Zur Feuerwache"."""
    if not may_start_a_name(snapshot, close_up(text)):
        return ()
    return [each for each in snapshot.cached(Names).bearers(text) if each.is_called(text)]
