"""Reading small sources in tests: `read([write(tmp_path, "a.csv", "name,lat,lon ...")])`."""

import json
from dataclasses import dataclass

from indexer.sources import read_catalog
from indexer.sources.report import Report


@dataclass
class Found:
    places: dict
    reviews: dict
    report: Report

    @property
    def only(self):
        (place,) = self.places.values()
        return place

    @property
    def all_reviews(self):
        return [review for some in self.reviews.values() for review in some]

    def texts(self, place_id):
        return sorted(review.text for review in self.reviews[place_id])


def write(folder, name, content):
    """Text is written as it is, anything else as JSON."""
    path = folder / name
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def read(places=(), reviews=(), **options):
    """Reads a catalog whole, and checks that its report accounts for every row."""
    with read_catalog(places, reviews, **options) as catalog:
        ids = [place.id for place in catalog.places] + catalog.other_place_ids
        found = Found(
            {place.id: place for place in catalog.places},
            dict(zip(ids, catalog.reviews_of(ids), strict=True)),
            catalog.report,
        )
        files = catalog.report.files
        assert sum(each.places.kept for each in files) == len(found.places) == len(catalog.places)
        assert sum(each.reviews.kept for each in files) == catalog.review_count
        assert len({review.id for review in found.all_reviews}) == catalog.review_count
        assert len(list(catalog.report.rejects())) == catalog.report.rejected.total()
    return found
