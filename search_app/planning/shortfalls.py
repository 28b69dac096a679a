"""One sentence for each thing that was asked for and is not in the plan."""

from collections.abc import Iterator, Sequence

from indexer.errors import InputError
from search_app.planning.candidates import Candidate
from search_app.planning.day import Day
from search_app.planning.visits import Visit, meals_of
from search_app.planning.wishes import Wish


def refuse_missing_musts(
    day: Day, musts: Sequence[Candidate], possible: Sequence[Visit], chosen: Sequence[Visit]
) -> None:
    """`possible` are the visits that would fit in a plan of nothing else."""
    planned = {visit.place.slot for visit in chosen}
    missing = [place for place in musts if place.slot not in planned]
    for place in missing:
        if not day.hours_of(place.source).possible:
            raise InputError(
                f"{_called(place)} is in must, but is closed for the whole plan.",
                code="must_does_not_fit",
            )
        if not any(visit.place.slot == place.slot for visit in possible):
            raise InputError(
                f"{_called(place)} is in must, but cannot be visited while it is open within "
                f"these {day.minutes} minutes.",
                code="must_does_not_fit",
            )
    if missing:
        raise InputError(
            f"{' and '.join(map(_called, missing))} could not be fitted in beside the rest of "
            "must, so allow more minutes or ask for fewer places.",
            code="must_does_not_fit",
        )


def unmet(wish: Wish, day: Day, listed: Sequence[Visit], possible: Sequence[Visit]) -> str:
    if wish.meal and not day.during(wish.meal.begins):
        why = f"the time for {wish.meal.name}, {wish.meal.begins}, is outside the plan"
    elif not wish.places:
        why = "no place within reach matches it"
    elif not any(visit.wish is wish for visit in listed):
        why = "no place that matches it is open for long enough then"
    elif not any(visit.wish is wish for visit in possible):
        why = "no place that matches it can be reached in time"
    else:
        why = "it does not fit in beside the rest of what you asked for"
    return f'The wish "{wish.text}" is not met: {why}.'


def other_notes(day: Day, chosen: Sequence[Visit], *, were_given: bool) -> Iterator[str]:
    if not chosen:
        yield "No place worth a stop is open and within reach in that time."
        return
    for visit in chosen:
        if visit.wish and visit.wish.unconfirmed:
            name = visit.place.source["name"]
            yield f'The data does not say whether {name} has all of "{visit.wish.text}".'
    for meal in meals_of(day):
        if not any(visit.meal is meal for visit in chosen):
            yield (
                f"None of these stops is for {meal.name}."
                if were_given
                else f"No place for {meal.name} is open and fits in."
            )


def _called(place: Candidate) -> str:
    return f"{place.source['name']} ({place.source['id']})"
