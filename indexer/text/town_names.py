"""What a place that is named after its town is called in that town."""

from indexer.text.folding import words_of

LONGEST_CONNECTIVE = 3  # letters, as in "Duomo di Milano"
SHORTEST_REST = 3


def without_town(name: str, town: str | None, *, is_famous: bool = False) -> list[str]:
    """The "hauptbahnhof" of "Aachen Hauptbahnhof", or nothing if the town is at neither end.

    The Aachener Dom is "the Dom" too, but an ordinary Aachener Hof is not "the Hof".
    """
    words, its = words_of(name), words_of(town or "")
    if not its:
        return []
    if words[: len(its)] == its or (is_famous and words and words[0] in _adjectives(its)):
        rest = words[len(its) :]
    elif words[-len(its) :] == its:
        rest = words[: -len(its)]
        if len(rest) > 1 and len(rest[-1]) <= LONGEST_CONNECTIVE:
            return [" ".join(rest), " ".join(rest[:-1])]
    else:
        return []
    return [" ".join(rest)] if len("".join(rest)) >= SHORTEST_REST else []


def _adjectives(town: list[str]) -> list[str]:
    """As German and Dutch form them: Kölner, Bremer, Münchner, Utrechtse."""
    stem = town[0].removesuffix("en")
    return [f"{town[0]}er", f"{stem}er", f"{stem}ner", f"{town[0]}se"] if len(town) == 1 else []
