"""Places from Overture Maps, as GeoParquet rows or GeoJSON features."""

from indexer.sources.formats.files import Record
from indexer.sources.providers.nested import dig, elements, joined, objects


def place(record: Record) -> Record | None:
    if "names" not in record or "geometry" not in record or "name" in record:
        return None
    address = next(iter(objects(record.get("addresses"))), {})
    # pandas gives a map as a list of pairs.
    common = dig(record, "names", "common")
    translations = common.items() if isinstance(common, dict) else elements(common)
    return {
        "id": record.get("id"),
        "name": dig(record, "names", "primary"),
        "geometry": record.get("geometry"),
        "address": joined(*(address.get(part) for part in ("freeform", "locality", "postcode"))),
        "other_names": [
            *(pair[-1] for pair in translations if isinstance(pair, tuple | list) and pair),
            *(rule.get("value") for rule in objects(dig(record, "names", "rules"))),
            dig(record, "brand", "names", "primary"),
        ],
        "categories": [
            dig(record, "taxonomy", "primary"),
            dig(record, "categories", "primary"),
            record.get("basic_category"),
            *elements(dig(record, "taxonomy", "alternates")),
            *elements(dig(record, "categories", "alternate")),
            *reversed(elements(dig(record, "taxonomy", "hierarchy"))),
        ],
        "website": record.get("websites"),
        "phone": record.get("phones"),
        "brand": dig(record, "brand", "names", "primary"),
        "postcode": address.get("postcode"),
        "city": address.get("locality"),
        "status": record.get("operating_status"),
        # A confidence of 0 is how Overture says that a place no longer exists.
        "closed": record.get("confidence") == 0,
        "is_open": record.get("open"),
    }
