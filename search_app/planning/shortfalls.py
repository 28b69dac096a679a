"""One sentence for each thing that was asked for and is not in the plan."""

from collections.abc import Iterator, Sequence

from indexer.errors import InputError
from search_app.locales.saying import clocks, say
from search_app.planning.candidates import Candidate
from search_app.planning.day import Day
from search_app.planning.requests import PlanRequest
from search_app.planning.timetable import Timed
from search_app.planning.visits import Visit, meals_of
from search_app.planning.wishes import Wish, Wishes
from search_app.routing.route import Route

SPARSE_SHARE = 0.6  # of the budget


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


def unmet_wishes(
    wishes: Wishes,
    day: Day,
    listed: Sequence[Visit],
    possible: Sequence[Visit],
    chosen: Sequence[Visit],
) -> dict[str, str]:
    """By the text of each, a sentence that says why."""
    granted = {visit.wish for visit in chosen}
    whys = {
        each.text: _why_not(each, day, listed, possible)
        for each in wishes.for_stops
        if each not in granted
    }
    for each in wishes.refusals:
        if not (each.places or (each.kinds and each.is_plain)):
            whys[each.text] = say("only a kind of place or a place's name can be ruled out")
    return {
        text: say('The wish "{wish}" is not met: {why}.', wish=text, why=why)
        for text, why in whys.items()
    }


def _why_not(wish: Wish, day: Day, listed: Sequence[Visit], possible: Sequence[Visit]) -> str:
    if wish.begins and not day.during(wish.begins):
        why = say("its time, {hours}, is outside the plan", hours=clocks(wish.begins))
    elif wish.meal and not day.during(wish.begins or wish.meal.begins):
        meal, hours = say(wish.meal.name), clocks(wish.meal.begins)
        why = say("the time for {meal}, {hours}, is outside the plan", meal=meal, hours=hours)
    elif not wish.places:
        why = say("no place within reach matches it")
    elif len(wish.places) < wish.count:
        why = say("too few places within reach match it")
    elif not any(visit.wish is wish for visit in listed):
        why = say("no place that matches it is open for long enough then")
    elif not any(visit.wish is wish for visit in possible):
        why = say("no place that matches it can be reached in time")
    else:
        why = say("it does not fit in beside the rest of what you asked for")
    return why


def other_notes(request: PlanRequest, day: Day, chosen: Sequence[Visit], end: int) -> Iterator[str]:
    """`end` is the minute at which the plan ends."""
    if not chosen:
        yield say("No place worth a stop is open and within reach in that time.")
        return
    for visit in chosen:
        if visit.wish and visit.wish.unconfirmed:
            name = visit.place.source["name"]
            yield say(
                'The data does not say whether {name} has all of "{wish}".',
                name=name,
                wish=visit.wish.text,
            )
    for meal in meals_of(day):
        if not any(visit.meal is meal for visit in chosen):
            yield (
                say("None of these stops is for {meal}.", meal=say(meal.name))
                if request.stops
                else say("No place for {meal} is open and fits in.", meal=say(meal.name))
            )
    if end < SPARSE_SHARE * day.minutes and len(chosen) < request.limit and not request.stops:
        yield say("Few places worth a stop are open and within reach, so the plan ends early.")


def barriers(stops: Sequence[Timed], last_route: Route) -> Iterator[str]:
    """The router has no mode for wheelchairs, so a plan says where its ways take steps."""

    def has_steps(route: Route) -> bool:
        return any(each.maneuver == "steps" for each in route.steps)

    for stop in stops:
        if has_steps(stop.route):
            yield say("The way to {name} has steps.", name=stop.visit.place.source["name"])
    if has_steps(last_route):
        yield say("The last part of the way has steps.")


def _called(place: Candidate) -> str:
    return f"{place.source['name']} ({place.source['id']})"
