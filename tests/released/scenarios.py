"""What an operator may do next with a stored data set. The release did each too, for comparison."""

import indexer


def build(settings, inputs, *further_places):
    places = ("places.csv", "more-places.csv", "town.osm.pbf", *further_places)
    indexer.build_index(
        settings,
        places=[inputs / each for each in places],
        reviews=inputs / "reviews.csv",
        streets=inputs / "town.osm.pbf",
        synonyms=inputs / "synonyms.txt",
        profiles=inputs / "profiles.jsonl",
        context_dictionary=inputs / "context.toml",
    )


def change(settings, inputs):
    """The new place needs the stored streets and synonyms, and its review the stored model."""
    # Given again, these must be recognised and not doubled.
    indexer.update_index(
        settings, places=inputs / "late-places.csv", reviews=inputs / "late-reviews.csv"
    )
    indexer.clear_journal(settings, ids=["r-1-0"])
    indexer.update_index(
        settings,
        places=[{"id": "new", "name": "Newt", "lat": 48.002, "lon": 11.0001, "categories": "cafe"}],
        reviews=[
            {"id": "r-new", "place_id": "new", "text": "Smorkish.", "user_id": "visitor-3"},
            {"id": "r-1-0", "place_id": "kettle", "text": "Awful, as I said.", "stars": 1},
        ],
    )
    indexer.delete_from_index(settings, places=["oven", "gone"], reviews=["r-late", "r-2-0"])


def roll_back(settings, inputs):
    indexer.rollback_index(settings)


def reindex(settings, inputs):
    indexer.reindex(settings)


SCENARIOS = {each.__name__: each for each in (change, roll_back, reindex, build)}
