"""The sentence of a review that bears a phrase out."""

import re

MAX_QUOTATION_CHARACTERS = 140
# It opens with one set of characters, to which the search can skip.
_SENTENCE_END = re.compile(r"[.!?…\n\r。！？](?:(?<![.!?…])|[.!?…]*(?=\s|$))")


def quotation_of(text: str, begin: int, end: int) -> str:
    """The sentence around a phrase, cut at words if it is long."""
    room = MAX_QUOTATION_CHARACTERS - 2 - (end - begin)
    before = _SENTENCE_END.split(text[max(begin - room - 1, 0) : begin] + "_")[-1][:-1].lstrip()
    after = text[end : end + room + 1]
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()]
    if len(before) > (keep := max(room // 2, room - len(after))):
        before = "…" + before[-keep:].split(" ", 1)[-1]
    if len(after) > (keep := room - len(before.removeprefix("…"))):
        after = after[:keep].rsplit(" ", 1)[0] + "…"
    return " ".join((before + text[begin:end] + after).split())
