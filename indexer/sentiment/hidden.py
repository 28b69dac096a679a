"""Phrases that the operator does not want among any place's praise or complaints."""

import codecs
from pathlib import Path

from indexer.errors import InputError
from indexer.sentiment.cues import VERDICT, Cues, cues_of
from indexer.sentiment.mentions import ANY_VERDICT
from indexer.text.folding import fold


class HiddenPhrases:
    """A line hides each phrase that has all of its words, in any order, number or synonym."""

    def __init__(self, path: Path | None = None, language: str = "english") -> None:
        self._roots = _roots_by_word(cues_of(language)) if path else {}
        lines = _lines_of(path) if path else []
        self._hidden = [words for line in lines if (words := self._words(line.partition("#")[0]))]

    def __contains__(self, phrase: object) -> bool:
        if not self._hidden:
            return False
        words = self._words(str(phrase))
        return any(hidden <= words for hidden in self._hidden)

    def _words(self, phrase: str) -> set[str]:
        return {self._roots.get(word, word) for word in fold(phrase).split()}


def _lines_of(path: Path) -> list[str]:
    try:
        raw = path.read_bytes()
        # Notepad's "Unicode" is UTF-16.
        is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return raw.decode("utf-16" if is_wide else "utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as that.") from error


def _roots_by_word(cues: Cues) -> dict[str, str]:
    """Verdicts are one word, or a hidden "awful service" would come back as "poor service"."""
    listed = zip(cues.names, cues.roots, cues.tags[:-1].tolist(), strict=True)
    return {fold(name): ANY_VERDICT if tags & VERDICT else root for name, root, tags in listed}
