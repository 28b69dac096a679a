"""Which of a file's columns hold which of our fields. No other column is ever read."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from indexer.errors import InputError
from indexer.sources.tables import column_key, match_columns

Role = Literal["places", "reviews", "nested"]  # "nested": a review in its place's record

# The usual names of each field, best first, as `column_key` leaves them. A nested value goes by
# its path, so {"location": {"lat": 1}} is "locationlat".
_USUAL = {
    "place_id": """placeid businessid venueid restaurantid poiid locationid storeid shopid hotelid
        listingid gmapid fsqplaceid fsqid""",
    "review_id": "reviewid tipid commentid",
    "id": "id osmid uid uuid",
    "name": """placename businessname restaurantname venuename storename shopname hotelname cafename
        locationname poiname facilityname dbaname dba restaurant venue business place hotel cafe
        shop store establishment name title nom nombre nome nimi naam namn 名称 店名""",
    "lat": """lat latitude locationlat locationlatitude coordinateslat coordinateslatitude geolat
        positionlat placelat businesslatitude gpslat gpslatitude latdd breitengrad latitud y""",
    "lon": """lon longitude lng long locationlon locationlng locationlongitude coordinateslon
        coordinateslng coordinateslongitude geolon geolng positionlon positionlng placelon placelng
        businesslongitude gpslon gpslongitude londd langengrad longitud x""",
    "position": """geometry coordinates coords latlon latlng latlong position geom thegeom wkt
        geopoint gps location""",
    "address": """address fulladdress formattedaddress streetaddress businessaddress placeaddress
        restaurantaddress locationaddress address1 addressline1 addr addrfull street addrstreet
        addressstreet adresse direccion indirizzo osoite 地址""",
    "house_number": "housenumber addrhousenumber streetnumber",
    "city": "city town locality addrcity addresscity businesscity stadt ville ciudad",
    "postcode": "postcode postalcode zip zipcode addrpostcode addresspostcode businesspostalcode plz",
    "categories": """categories category categoryname fsqcategorylabels types type kind placetype
        businesstype amenity tags kategorie categorie categoria""",
    "cuisine": "cuisine cuisines cuisinetype",
    "other_names": "othernames altname altnames alternatenames akaname aka",
    "other_ids": "otherids",
    "description": "description about summary beschreibung",
    "rating": "averagerating avgrating placerating businessstars aggregaterating totalscore rating",
    "stars": "reviewstars reviewrating reviewsrating stars starrating starsrating bewertung",
    "rating_count": """ratingcount reviewcount reviewscount ratingscount userratingstotal numreviews
        numberofreviews numofreviews totalreviews votes""",
    "price": "price pricelevel pricerange attributesrestaurantspricerange2",
    "opening_hours": "openinghours hours openhours businesshours workinghours openingtimes offnungszeiten",
    "wheelchair": "wheelchair wheelchairaccessible wheelchairaccess attributeswheelchairaccessible",
    "website": "website websites homepage web contactwebsite url",
    "entrances": "entrances",
    "closed": "permanentlyclosed closed isclosed dateclosed",
    "status": "businessstatus operatingstatus status",
    "is_open": "isopen open",
    "sample": "worthwalksample",
    "reviews": "reviews",
    "tips": "tips",
    "text": "reviewtext reviewstext review text reviewbody reviewcontent reviewcomment",
    "user_id": "userid reviewerid authorid customerid memberid",
    "date": """reviewdate reviewsdate date publishedat publishedatdate publishtime createdat
        timecreated createtime created timestamp time visitdate datum fecha""",
}  # fmt: skip
# In a file of places these could be anything, such as private notes or an inspection's score.
_USUAL_IN_REVIEWS = {
    "text": "comment comments body content feedback tip opinion kommentar commentaire comentario 评论",
    "stars": "score",
}
_OTHER_WORDS_FOR_FIELDS = {
    "latitude": "lat", "longitude": "lon", "lng": "lon", "category": "categories",
    "hours": "opening_hours", "review": "text", "reviewer": "user_id", "geometry": "position",
}  # fmt: skip
_READING_HINT = re.compile(r"(.+)/(dmy|mdy|[1-9]\d{0,2})")

FIELDS = tuple(_USUAL)


@dataclass(frozen=True, slots=True)
class Layout:
    """Their column for each of our fields that a record has."""

    columns: dict[str, str]
    nested: tuple[str, ...]  # the fields that may hold lists of reviews

    @property
    def has_position(self) -> bool:
        return "position" in self.columns or ("lat" in self.columns and "lon" in self.columns)

    def missing(self, role: Role) -> list[str]:
        if role == "places":
            needed = ["name"] if self.has_position else ["name", "lat", "lon"]
        elif self.nested:
            needed = [] if "name" in self.columns else ["place_id"]
        else:
            needed = ["text"] if "name" in self.columns else ["place_id", "text"]
        return [field for field in needed if field not in self.columns]


class ColumnChoices:
    """The usual names, overruled by the user's own `{our field: their column}`."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.hints: dict[str, str] = {}  # "dmy" for date, "10" for a rating out of ten
        self._chosen: dict[str, str] = {}
        self._found: set[str] = set()
        for written, column in (chosen or {}).items():
            field = "_".join(written.lower().replace("-", " ").split())
            field = _OTHER_WORDS_FOR_FIELDS.get(field, field)
            if field not in FIELDS:
                raise InputError(
                    f"--column takes OUR_FIELD=YOUR_COLUMN, and “{written}” is not one of our "
                    f"fields ({', '.join(FIELDS)})."
                )
            if field in ("date", "rating", "stars") and (hinted := _READING_HINT.fullmatch(column)):
                column, self.hints[field] = hinted.groups()
            self._chosen[field] = column

    @property
    def names_both_coordinates(self) -> bool:
        return "lat" in self._chosen and "lon" in self._chosen

    def layout(self, names: Sequence[str], role: Role, *, use_chosen: bool = True) -> Layout:
        chosen = self._chosen if use_chosen else {}
        exact = {field: column for field, column in chosen.items() if column in names}
        wanted = {field: [column_key(column)] for field, column in chosen.items() if column}
        wanted |= {
            field: [column_key(f"{chosen[field]}/{hint}"), *wanted[field]]
            for field, hint in self.hints.items()
            if field in wanted
        }
        found = match_columns(names, wanted) | exact
        usual = {
            field: keys
            for field, keys in _SPELLINGS["places" if role == "places" else "reviews"].items()
            if field not in found and chosen.get(field) != ""
        }
        self._found.update(found)
        rest = [name for name in names if name not in found.values()]
        columns = found | match_columns(rest, usual)
        _settle_shared_names(columns, role, found)
        return Layout(columns, tuple(field for field in ("reviews", "tips") if field in columns))

    def header_score(self, role: Role) -> Callable[[Sequence[str]], int]:
        """Counts known columns, and counts for much more a row that has all the needed ones."""

        def score(names: Sequence[str]) -> int:
            layout = self.layout(names, role)
            return len(layout.columns) + (0 if layout.missing(role) else 2 * len(FIELDS))

        return score

    def check_all_found(self) -> None:
        for field, column in self._chosen.items():
            if column and field not in self._found:
                raise InputError(
                    f"No file has the column “{column}” that --column gives for {field}."
                )


def _settle_shared_names(columns: dict[str, str], role: Role, chosen: Container[str]) -> None:
    """An "id", a "rating" or "stars" may be the place's or the review's; the row's rest tells."""
    is_review = (
        "text" in columns
        or role == "nested"
        or (role == "reviews" and "reviews" not in columns and "tips" not in columns)
    )
    if not is_review:
        if "rating" not in columns and "stars" in columns:
            columns["rating"] = columns.pop("stars")
    elif "stars" not in columns and "rating" in columns:
        if column_key(columns["rating"]) == "rating" or (role != "places" and "rating" in chosen):
            columns["stars"] = columns.pop("rating")
    if "id" not in columns:
        return
    if is_review and (role != "places" or "place_id" in columns):
        columns.setdefault("review_id", columns.pop("id"))
    elif "place_id" not in columns or "id" in chosen or role == "places":
        columns["place_id"] = columns["id"]


_SPELLINGS: dict[Role, dict[str, list[str]]] = {
    "places": {field: usual.split() for field, usual in _USUAL.items()},
    "reviews": {
        field: f"{usual} {_USUAL_IN_REVIEWS.get(field, '')}".split()
        for field, usual in _USUAL.items()
    },
}
