"""The models that describe places, and the parts that learn from them."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexer.generations.generation import Generation
from indexer.kinds.everyday_words import EverydayWords
from indexer.sentiment.hidden import HiddenPhrases
from indexer.sentiment.loading import load_sentiment_model
from indexer.sentiment.model import SentimentModel
from indexer.suggestions.part import SuggestionsPart
from indexer.writing.name_starts import NameStartsPart
from indexer.writing.parts import Part, RevisablePart
from indexer.writing.recipe import Recipe

MODELS_PART = "models"
SENTIMENT_FILE = "sentiment.json"
SYNONYMS_FILE = "synonyms.txt"
HIDDEN_PHRASES_FILE = "hidden-phrases.txt"
# What a reindex reads of the live generation, and an update may replace.
REVISED_PARTS = (MODELS_PART, SuggestionsPart.name)


@dataclass(frozen=True)
class Models:
    sentiment: SentimentModel
    everyday_words: EverydayWords
    hidden_phrases: HiddenPhrases


def check_model_files(recipe: Recipe) -> None:
    """Read them now, so that a bad one fails a dry run too, and a long build at its start."""
    if recipe.synonyms is not None:
        EverydayWords(recipe.synonyms)
    HiddenPhrases(recipe.hidden_phrases)
    if recipe.sentiment_model is not None:
        load_sentiment_model(recipe.sentiment_model)
    if recipe.profiles or recipe.context_dictionary:
        SuggestionsPart(profiles=recipe.profiles, context_dictionary=recipe.context_dictionary)


def save_models(models: Models, recipe: Recipe, folder: Path) -> None:
    models.sentiment.save(folder / SENTIMENT_FILE)
    if recipe.synonyms is not None:
        shutil.copyfile(recipe.synonyms, folder / SYNONYMS_FILE)
    if recipe.hidden_phrases is not None:
        shutil.copyfile(recipe.hidden_phrases, folder / HIDDEN_PHRASES_FILE)


def save_revised_model(generation: Generation, sentiment: SentimentModel, folder: Path) -> None:
    """The generation's models part, with another sentiment model in it."""
    shutil.copytree(generation.file(MODELS_PART, SENTIMENT_FILE).parent, folder, dirs_exist_ok=True)
    (folder / SENTIMENT_FILE).write_bytes(sentiment.as_bytes())


def stored_list(generation: Generation, name: str) -> Path | None:
    """The operator's synonyms or hidden phrases, if the generation was given any."""
    path = generation.file(MODELS_PART, name)
    return path if path.exists() else None


def stored_models(generation: Generation) -> Models:
    return Models(
        load_sentiment_model(generation.file(MODELS_PART, SENTIMENT_FILE)),
        EverydayWords(stored_list(generation, SYNONYMS_FILE)),
        HiddenPhrases(stored_list(generation, HIDDEN_PHRASES_FILE), generation.language),
    )


def new_parts(recipe: Recipe, scratch: Path, earlier: Generation | None) -> list[Part]:
    """`earlier` is the generation being reindexed, whose inputs the parts may take over."""
    return [
        SuggestionsPart(
            language=recipe.language,
            profiles=recipe.profiles,
            context_dictionary=recipe.context_dictionary,
            previous=earlier.folder(SuggestionsPart.name) if earlier else None,
            scratch=scratch,
        ),
        NameStartsPart(),
    ]


def revisable_parts(
    generation: Generation, scratch: Path, vacated_slots: Sequence[int]
) -> Iterator[RevisablePart]:
    parts: list[RevisablePart] = [SuggestionsPart(scratch=scratch), NameStartsPart()]
    for part in parts:
        if (folder := generation.folder(part.name)) is not None:
            part.resume(folder, vacated_slots)
            yield part
