"""Checks that a table's places lie where the rest of it says they do, and tells where that is."""

from collections import Counter

from indexer.errors import InputError
from indexer.sources.intake.collector import Collector, Origin
from indexer.sources.rows import misplaced
from indexer.sources.rows.positions import SWAPPED


def drop_misplaced(collector: Collector, origin: Origin, numbers: range) -> None:
    """Rejects rows with a wrong position. Raises InputError if most are not in their country."""
    points = collector.positions(numbers)
    causes = misplaced.strays(points)
    confirmed, doubts = 0, {}
    for number, written in origin.countries.items():
        row = number - numbers.start
        verdict = misplaced.against_country(points[row], written)
        if isinstance(verdict, str):
            doubts[row] = verdict
        elif verdict:
            confirmed += 1
            if causes.get(row) in (SWAPPED, misplaced.WRONG_SIGN):
                del causes[row]
    if len(doubts) > confirmed:
        cause = Counter(doubts.values()).most_common(1)[0][0]
        row = next(row for row in doubts if doubts[row] == cause)
        raise _wrong_country(collector, origin, numbers[row], cause)
    for row, cause in sorted((doubts | causes).items()):
        collector.drop(numbers[row], cause)
    origin.countries.clear()


def note_countries(collector: Collector, origin: Origin, numbers: range) -> None:
    """Swapped positions may fall on land, and then only a person can tell."""
    if points := collector.positions(each for each in numbers if each not in collector.dropped):
        origin.report.notes.insert(0, f"The places are in {misplaced.countries_of(points)}.")


def _wrong_country(collector: Collector, origin: Origin, number: int, cause: str) -> InputError:
    advice = {
        SWAPPED: "latitude and longitude look swapped, so exchange them",
        misplaced.WRONG_SIGN: "a minus sign looks lost or added, so correct the positions",
    }.get(cause, 'if that column means something else, leave it out with --column "country="')
    return InputError(
        f"{origin.report.file}, line {collector.entries[number].line}: the country is "
        f"“{origin.countries[number][:60]}” but the position is in "
        f"{misplaced.countries_of(collector.positions([number]))}, and most rows disagree so; "
        f"{advice}."
    )
