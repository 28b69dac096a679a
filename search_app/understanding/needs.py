"""Tells a need, such as "headache tablets", from a query that names a kind or a place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from indexer.kinds.languages import ENGLISH
from indexer.kinds.presets import Kind, taggings
from indexer.kinds.stand_ins import stand_ins
from indexer.kinds.words import Strength
from indexer.meaning.encoder import unit
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.clauses import all_of, any_of, term
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.meanings import Meanings, has_meanings, load_meanings
from search_app.dataset.name_starts import may_be_a_name
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Word
from search_app.understanding.errands import verb_rows, without_frame
from search_app.understanding.kinds import mentions_in
from search_app.understanding.meaning import (
    kinds_akin,
    kinds_serving,
    on_one_side,
    related_words,
    topic_words,
)
from search_app.understanding.real_words import is_real_word

SHORT_NAME_WORDS = 3  # Up to here it may be a name cut short or spaced otherwise.
NAMING_FIELDS = ("completion", "name_variants", "address_variants")


@dataclass(frozen=True)
class Need:
    share: float  # of the query: the part that nothing else has explained
    kinds: Mapping[Kind, float]  # the confidence that each serves it, up to 1
    words: Mapping[str, float]  # that reviews may say it in, with weights
    qualities: Mapping[str, float]  # the same, for those that count only where vouched for
    akin: Sequence[Sequence[Kind]] = ()  # kinds that have to do with it, in widening rings
    topic: Mapping[str, float] = field(default_factory=dict)  # common words about it, with weights


def need_in(
    snapshot: Snapshot,
    text: str,
    words: Sequence[Word],
    qualities: Mapping[int, str],
    languages: tuple[str, ...],
    *,
    is_errand: bool,
) -> Need | None:
    """None for a plain query, which never loads the model. `words` are those of `text`."""
    if not has_meanings(snapshot) or (len(words) == 1 and words[0].findable):
        return None
    main = {row for row, word in enumerate(words) if word.typed not in SMALL_WORDS}
    # A kind is named just as well where the data has none of it.
    mentions = mentions_in(text, words, languages, taggings())
    strengths = {row: each.strength for each in mentions for row in each.rows}
    strengths |= dict.fromkeys(verbs := verb_rows(words, mentions), Strength.TERM)
    left = [
        row for row in sorted(main - qualities.keys()) if strengths.get(row, 0) < Strength.ALIAS
    ]
    is_plain = all(strengths.get(row) == Strength.EVERYDAY or words[row].is_kind for row in left)
    if not left or (is_plain and not is_errand):
        return None
    needs_all = len(main) == 1 or verbs
    if _is_a_name(snapshot, words if needs_all else [words[row] for row in sorted(main)]):
        return None
    # Others would only drown the one word that reviews use themselves, as in "best tiramisu".
    is_said = len(main) == 1 and words[left[0]].places > 0
    own_words = [] if is_said else [words[row].typed for row in left]
    return need_of(snapshot, text, own_words, len(left) / len(main), set(qualities.values()))


def need_of(
    snapshot: Snapshot, text: str, own_words: Sequence[str], share: float, qualities: set[str]
) -> Need | None:
    """What `text` means, if the data set has the model.

    Related words are sought for `own_words`, those of the text that nothing else has explained.
    """
    if (meanings := snapshot.cached(load_meanings)) is None:
        return None
    real = [word for word in own_words if meanings.words and _is_real(meanings, word)]
    # A rare word such as "splurge" says little to the model, but only a foreign one misleads it.
    foreign = [w for w in own_words if w not in real and not is_real_word(w, [ENGLISH])]
    real = real if len(real) > len(foreign) and 2 * len(real) >= len(own_words) else []
    (need,) = meanings.encoder.vectors([without_frame(text)])
    # The words' own vectors are the stored ones, since each run of the model takes a millisecond.
    own = unit(meanings.word_vectors[[meanings.row_of[w] for w in real if w in meanings.row_of]])
    held, likeness = snapshot.cached(HeldKinds).counts, meanings.purposes.likeness(need)
    kinds = kinds_serving(likeness, meanings.purposes, held)
    if not any(kind in held for kind in kinds):
        kinds |= {each: kinds[kind] for kind in kinds for each in stand_ins([kind], held)}
    is_strange = bool(own_words) and not any(_is_real(meanings, word) for word in own_words)
    if is_strange and max(kinds.values(), default=0) < 1:
        kinds = {}  # "Dentifrice" is only spelt like "a dent in my car".
    if not (related := related_words(need, own, meanings) if real else {}):
        return Need(share, kinds, {}, {}) if kinds else None
    akin = kinds_akin(likeness, meanings.purposes, held)
    return Need(share, kinds, *on_one_side(related, qualities), akin, topic_words(need, meanings))


def _is_real(meanings: Meanings, word: str) -> bool:
    """The model reads any other word in pieces, and finds those that are spelt like it."""
    forms = (word, word.removesuffix("s"), f"{word}s")
    return any(meanings.encoder.knows(each) or each in meanings.row_of for each in forms)


def _is_a_name(snapshot: Snapshot, words: Sequence[Word]) -> bool:
    """Whether one place's name and address hold all the words."""
    if len(words) > SHORT_NAME_WORDS and not all(word.labelled for word in words):
        return False
    whole = "".join(word.folded for word in words)
    if not may_be_a_name(snapshot, words, [whole], with_address=True):
        return False
    holding = all_of(
        any_of({"match": {field: word.typed}} for field in NAMING_FIELDS) for word in words
    )
    closed_up = term("whole_names", whole)
    request = {"query": any_of([holding, closed_up]), "size": 0, "terminate_after": 1}
    return bool(snapshot.search(request)["hits"]["total"]["value"])
