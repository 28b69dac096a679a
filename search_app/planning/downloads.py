"""A plan as GPX for a watch or a navigation app, and as events for a calendar."""

import re
import uuid
from datetime import UTC, datetime

from icalendar import Calendar, Event

from search_app.answers import PlanAnswer, Stop
from search_app.locales.saying import clocks, name_of, say
from search_app.routing.formats import gpx_of

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def as_gpx(plan: PlanAnswer) -> str:
    """A waypoint for each stop and, where there are streets, one track of the whole way."""
    stops = [feature["properties"] for feature in plan["features"]]
    waypoints = [
        (f"{clocks(stop['arrive'][11:16])} {_title(stop)}", location)
        for stop, location in zip(stops, _locations(plan), strict=True)
    ]
    legs = [*(stop["leg"] for stop in stops), plan["last_leg"]]
    line = [point for leg in legs if leg["route"] for point in leg["route"]["coordinates"]]
    title = say("A day out on {date}", date=plan["start"][:10])
    return gpx_of(waypoints, [(title, line)] if line else [])


def as_calendar(plan: PlanAnswer) -> str:
    """An event for each stop. Importing one plan twice adds nothing."""
    calendar = Calendar(version="2.0", prodid="-//Worthwalk//Day plan//EN")
    for feature, (lon, lat) in zip(plan["features"], _locations(plan), strict=True):
        stop, event = feature["properties"], Event()
        hours = "" if stop["hours_known"] else " " + say("Its opening hours are unknown.")
        event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_OID, f"{stop['id']} {stop['arrive']}")))
        event.add("dtstamp", datetime.now(UTC).replace(microsecond=0))
        event.add("dtstart", datetime.fromisoformat(stop["arrive"]).astimezone(UTC))
        event.add("dtend", datetime.fromisoformat(stop["leave"]).astimezone(UTC))
        event.add("summary", _one_line(_title(stop)))
        event.add("location", _one_line(stop["address"] or stop["name"]))
        event.add("description", _one_line(f"{stop['reason']}.{hours}"))
        event.add("geo", (lat, lon))
        calendar.add_component(event)
    return str(calendar.to_ical(), "utf-8")


def _locations(plan: PlanAnswer) -> list[list[float]]:
    return [(feature["geometry"] or {})["coordinates"] for feature in plan["features"]]


def _title(stop: Stop) -> str:
    return name_of(stop["name"], stop["sample"])


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)
