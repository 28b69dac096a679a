"""What was asked for, in the visitor's words: for a chip, a note or a place's `unconfirmed`."""

from datetime import date

from indexer.kinds.features import feature_labels
from search_app.locales.saying import calendar_day, clocks, current, distance, say
from search_app.understanding.reading import DAYS, MONTHS, Setting, When, Wish
from search_app.understanding.time_ranges import LEAP_YEAR

SETTINGS = {
    "walk": "on foot",
    "bike": "by bike",
    "drive": "by car",
    "nearest": "nearest first",
    "rating": "best rated first",
}
PRICES = {"cheap": "cheap prices", "moderate": "moderate prices", "dear": "high prices"}
_GOOD_AT = {"cleanliness": "clean", "waiting": "short waits"}
_DAYTIME = "07:00-23:59"  # what a day with no time stands for


def label_of_wish(wish: Wish) -> str:
    value = wish.value
    match wish.about:
        case "feature":
            label = feature_labels([value], current().tag)[value]
            return say("not: {feature}", feature=label) if wish.is_refused else label
        case "wheelchair":
            return say("wheelchair access")
        case "price":
            return say(PRICES[value])
        case "min_rating":
            return say("{stars} stars or more", stars=float(value))
        case "good":
            return label_of_merit(value)
        case "quality":
            label = label_of_quality(value)
            return say("not {words}", words=label) if wish.is_refused else label
        case "chain":
            return say("no chain")
    return say("not {words}", words=value) if wish.is_refused else say("with {words}", words=value)


def label_of_merit(aspect: str) -> str:
    return say(_GOOD_AT.get(aspect, f"good {aspect}"))


def label_of_quality(quality: str) -> str:
    return say(f"{quality}-friendly" if quality in ("child", "dog") else quality)


def label_of_time(when: When) -> str:
    if when.first is None:
        return say("open now")
    hours = when.label.removeprefix(when.day).strip()
    if hours == "24 hours":
        hours = say("24 hours")
    elif hours == _DAYTIME and when.day:
        hours = ""
    return say("open {when}", when=f"{_day(when.day)} {clocks(hours).replace('-', '–')}".strip())


def _day(day: str) -> str:
    number, _, month = day.partition(" ")
    if month:
        return calendar_day(date(LEAP_YEAR, MONTHS.index(month) + 1, int(number)), "MMMMd")
    if day in DAYS:
        return calendar_day(date.fromisocalendar(LEAP_YEAR, 1, DAYS.index(day) + 1), "EEEE")
    return day and (say("today") if day == "today" else say("tomorrow"))


def label_of_setting(setting: Setting) -> str:
    if isinstance(value := setting.value, str):
        return say(SETTINGS[value])
    if setting.parameter == "radius_m":
        return say("within {distance}", distance=distance(value))
    return say("within {minutes} min", minutes=value)
