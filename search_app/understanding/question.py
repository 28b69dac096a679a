"""What was typed, read once. Later steps look only at the Question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from indexer.text.ordinals import with_tens_joined
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary, Word
from search_app.understanding.spelling import corrected

NEAR_ME = re.compile(r"\b(near ?by|(near|around|close to) (me|here|us)|nearest|closest)\b", re.I)


@dataclass(frozen=True)
class Question:
    text: str
    words: Sequence[Word]
    correction: str | None  # the text again, if a mistake in it was put right
    is_only_signs: bool  # such as "?!", which finds nothing, where an empty box browses


def understand(snapshot: Snapshot, typed: str, *, literal: bool) -> Question:
    """Unless `literal`, "near me" is dropped and mistakes are corrected."""
    vocabulary, asked = snapshot.cached(Vocabulary), with_tens_joined(NEAR_ME.sub(" ", typed))
    correction = None if literal else corrected(snapshot, asked, vocabulary.words(asked))
    text = typed if literal else correction or asked
    words = vocabulary.words(text)
    return Question(text, words, correction, is_only_signs=not words and bool(asked.strip()))
