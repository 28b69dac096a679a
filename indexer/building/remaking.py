"""What a generation hands on to one that is built from it, in a reindex or an upgrade."""

from indexer.building.ground import Ground
from indexer.generations import Generation
from indexer.writing.models import (
    HIDDEN_PHRASES_FILE,
    MODELS_PART,
    SENTIMENT_FILE,
    SYNONYMS_FILE,
    stored_list,
)
from indexer.writing.recipe import Recipe


def recipe_of(earlier: Generation) -> Recipe:
    """The profiles and the dictionary are left to their part, which finds them in its folder."""
    return Recipe(
        language=earlier.language,
        synonyms=stored_list(earlier, SYNONYMS_FILE),
        hidden_phrases=stored_list(earlier, HIDDEN_PHRASES_FILE),
        sentiment_model=earlier.file(MODELS_PART, SENTIMENT_FILE),
        profiles=None,
        context_dictionary=None,
        shards=earlier.shards,
        replicas=earlier.replicas,
        force=False,
        demo=earlier.demo,
        reading=earlier.reading,
    )


def ground_of(earlier: Generation) -> Ground | None:
    streets = earlier.streets()
    return None if streets is None else Ground(streets, basemap=earlier.folder("basemap"))
