"""What was typed, read once. Later steps look only at the Question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from search_app.understanding.reading import Setting, When, Where, Wish
from search_app.understanding.subject import Subject

if TYPE_CHECKING:
    from search_app.understanding.landmarks import Landmark


@dataclass(frozen=True)
class Question:
    subjects: Sequence[Subject]  # one, or the alternatives
    correction: str | None = None  # the typed text, if a mistake in it was put right
    when: When | None = None
    wishes: Sequence[Wish] = ()
    settings: Sequence[Setting] = ()
    here: Where | None = None  # such as "near me"
    start: "Landmark | None" = None
    destination: "Landmark | None" = None
    unknown_places: Sequence[Where] = ()
    languages: tuple[str, ...] = ()
    is_literal: bool = False

    @property
    def is_only_signs(self) -> bool:
        """Such as "?!", which finds nothing, where an empty box browses."""
        return not any(each.words for each in self.subjects) and bool(self.subjects[0].text.strip())
