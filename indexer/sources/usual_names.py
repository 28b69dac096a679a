"""What people and programs call each of our fields, best first, as `column_key` leaves them.

A nested value goes by its path, so {"location": {"lat": 1}} is "locationlat".
A name that only one provider uses belongs in its reader, in providers/.
"""

from indexer.fields import PLAIN_FIELDS

_ANYWHERE = {
    "place_id": """placeid businessid venueid restaurantid poiid locationid storeid shopid hotelid
        listingid""",
    "review_id": "reviewid tipid commentid",
    "id": "id osmid uid uuid",
    "lat": """lat latitude locationlat locationlatitude coordinateslat coordinateslatitude geolat
        positionlat placelat businesslatitude gpslat gpslatitude latdd breitengrad latitud y""",
    "lon": """lon longitude lng long locationlon locationlng locationlongitude coordinateslon
        coordinateslng coordinateslongitude geolon geolng positionlon positionlng placelon placelng
        businesslongitude gpslon gpslongitude londd langengrad longitud x""",
    "position": """geometry coordinates coords latlon latlng latlong latitudelongitude position geom
        thegeom wkt geopoint gps location""",
    "house_number": "housenumber streetnumber",
    "country": """country countrycode countryname addresscountry locationcountry land
        pays pais paese""",
    "categories": """categories category categoryname types type kind placetype
        businesstype facilitytype tags kategorie categorie categoria""",
    "cuisine": "cuisine cuisines cuisinetype",
    "other_names": "othernames altname altnames alternatenames akaname aka",
    "other_ids": "otherids",
    "rating": "averagerating avgrating placerating businessstars aggregaterating rating",
    "stars": "reviewstars reviewrating reviewsrating stars starrating starsrating bewertung",
    "rating_count": """ratingcount reviewcount reviewscount ratingscount numreviews
        numberofreviews numofreviews totalreviews votes""",
    **{name: field.columns for name, field in PLAIN_FIELDS.items()},
    "entrances": "entrances",
    "extra": "worthwalkextra",
    "status": "businessstatus operatingstatus status",
    "is_open": "isopen isactive isoperational istrading inbusiness operational active",
    "open": "open",
    "sample": "worthwalksample",
    "reviews": "reviews",
    "tips": "tips",
    "text": "reviewtext reviewstext review text reviewbody reviewcontent reviewcomment",
    "user_id": "userid reviewerid authorid customerid memberid",
    "date": """reviewdate reviewsdate date publishedat publishtime createdat
        timecreated createtime created timestamp time visitdate datum fecha""",
}
# In a file of places these could be anything, such as private notes or an inspection's score.
_ONLY_IN_REVIEWS = {
    "text": """comment comments body content feedback tip opinion kommentar commentaire comentario
        评论""",
    "stars": "score",
}
_PLACE_NAME = """placename businessname restaurantname venuename storename shopname hotelname
    cafename locationname poiname facilityname dbaname dba"""
_NAME = "name nom nombre nome nimi naam namn 名称 店名"
_KIND_OF_PLACE = "restaurant venue business place hotel cafe shop store establishment"

ANYONES_NAME = frozenset(_NAME.split()) - {"店名"}
IN_PLACES = {
    field: usual.split()
    for field, usual in (
        _ANYWHERE | {"name": f"{_PLACE_NAME} {_NAME} title {_KIND_OF_PLACE}"}
    ).items()
}
# Beside a review and a "Restaurant", a "Name" is the reviewer's.
IN_REVIEWS = {
    field: usual + _ONLY_IN_REVIEWS.get(field, "").split() for field, usual in IN_PLACES.items()
} | {"name": f"{_PLACE_NAME} {_KIND_OF_PLACE} {_NAME} title".split()}
