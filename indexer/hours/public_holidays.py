"""Whether a day is a public holiday, as far as a place's country tells.

The calendars of opening-hours-py hold only nationwide days, and so lack even New Year's Day in
Britain. Those of `holidays` have every region's, which shows the days that we cannot be sure of.
"""

from datetime import date
from functools import lru_cache

from indexer.countries import countries_in

# These have time zones of their own, and so are countries to us.
_OVERSEAS = {
    "FI": {"01"},
    "FR": {"971", "972", "973", "974", "976", "BL", "MF", "NC", "PF", "PM", "TF", "WF"},
    "US": {"AS", "GU", "MP", "PR", "UM", "VI"},
}
_YEARS_KNOWN_IN_INDIA = range(2001, 2036)  # in others the library warns, and leaves out feasts
# Days that are holidays by custom, or only in some towns of a region.
_DOUBTFUL_CATEGORIES = ("catholic", "de_facto")


def is_holiday(zone: str, day: date) -> bool | None:
    """None if it is one in only part of the zone's country, or there is no calendar for it."""
    calendars = [_calendar(country, day.year) for country in countries_in(zone)]
    answers = {None if each is None else each.get(day, False) for each in calendars}
    return answers.pop() if len(answers) == 1 else None


@lru_cache(maxsize=1024)
def _calendar(country: str, year: int) -> dict[date, bool | None] | None:
    """True for the holidays of the whole country, and None for those of a part."""
    from holidays import country_holidays

    if country == "IN" and year not in _YEARS_KNOWN_IN_INDIA:
        return None
    try:
        nation = country_holidays(country, years=year)
    except NotImplementedError:
        return None
    if not nation.start_year <= year <= nation.end_year:
        return None
    regions = [each for each in nation.subdivisions if each not in _OVERSEAS.get(country, ())]
    categories = [each for each in _DOUBTFUL_CATEGORIES if each in nation.supported_categories]
    public = [set(country_holidays(country, each, year)) for each in regions] or [set(nation)]
    customary = (
        country_holidays(country, region, year, categories=category)
        for region in (None, *regions)
        for category in categories
    )
    everywhere = set.intersection(*public)
    return {day: day in everywhere or None for day in set(nation).union(*public, *customary)}
