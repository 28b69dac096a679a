"""What a place that is named after its town is called in that town."""

from indexer.text.folding import words_of

LONGEST_CONNECTIVE = 3  # letters, as in "Duomo di Milano"
SHORTEST_REST = 3


def without_town(name: str, town: str | None) -> list[str]:
    """The "hauptbahnhof" of "Aachen Hauptbahnhof", or nothing if the town is at neither end."""
    words, its = words_of(name), words_of(town or "")
    if not its:
        return []
    if words[: len(its)] == its:
        rest = words[len(its) :]
    elif words[-len(its) :] == its:
        rest = words[: -len(its)]
        if len(rest) > 1 and len(rest[-1]) <= LONGEST_CONNECTIVE:
            return [" ".join(rest), " ".join(rest[:-1])]
    else:
        return []
    return [" ".join(rest)] if len("".join(rest)) >= SHORTEST_REST else []
