"""Writing a new generation beside the live one. Nothing here touches the alias."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from elasticsearch import ApiError, TransportError

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.arrays import save_arrays
from indexer.building.plan import Plan
from indexer.building.reuse import Reuse
from indexer.building.sentence_model import NOT_FETCHED, model_files
from indexer.engine.schema import create_indices, install_scripts
from indexer.errors import EngineError
from indexer.generations import bundles, local
from indexer.generations.bulk import BulkWriter, bulk_writer
from indexer.generations.generation import Generation
from indexer.generations.lifecycle import create_files_index, delete_indices, write_manifest
from indexer.generations.manifest import Bundle, Manifest, meta_for
from indexer.generations.names import KINDS, index_name, new_generation_id
from indexer.generations.verification import missing_from
from indexer.geometry import bounds_of
from indexer.kinds.everyday_words import EverydayWords
from indexer.meaning import review_words
from indexer.meaning.encoder import Encoder
from indexer.meaning.model_files import NotFetchedError
from indexer.meaning.part import MODEL_PART, WORDS_PART, WordsPart, store_model
from indexer.progress import Advance, unheard
from indexer.sentiment.hidden import HiddenPhrases
from indexer.sentiment.loading import load_sentiment_model
from indexer.sentiment.training import train_on_reviews
from indexer.writing.descriptions import Describer
from indexer.writing.models import MODELS_PART, Models, new_parts, save_models
from indexer.writing.parts import Part
from indexer.writing.recipe import Recipe
from indexer.writing.session import Session
from indexer.writing.slots import centre_of

TRAINING_REVIEWS = 40_000
MERGE_TIMEOUT_S = 4 * 3600
REPLICAS_TIMEOUT_S = 100


class NewGeneration:
    def __init__(
        self, session: Session, plan: Plan, recipe: Recipe, reuse: Reuse, scratch: Path
    ) -> None:
        self._session, self._plan, self._recipe, self._scratch = session, plan, recipe, scratch
        self._client, self._progress, self._reuse = session.client, session.progress, reuse
        self.id = new_generation_id()
        self.indices = {kind: index_name(session.name, self.id, kind) for kind in KINDS}
        self.notes: list[str] = []

    @contextmanager
    def removed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            # If the engine is gone, the next build clears these.
            with suppress(ApiError, TransportError):
                delete_indices(self._client, list(self.indices.values()))
            raise

    def run(self, journal_position: int, earlier: Generation | None) -> Describer:
        """Returns once the generation is whole, checked and has its manifest."""
        with ThreadPoolExecutor(2) as engine:
            # The engine does its share of each stage while this thread does Python's.
            created = engine.submit(self._create)
            parts = [*new_parts(self._recipe, self._scratch, earlier), *self._meaning()]
            # The words' vectors are taken one by one, since the reviews choose the words.
            whole = {part: each for part, each in self._reuse.taken.items() if part != WORDS_PART}
            begun = engine.submit(self._begin_files, whole.values())
            describer = Describer(self._models(), self._recipe.language, self._plan.addresses)
            created.result()
            with bulk_writer(self._client) as writer:
                self._load(writer, describer, parts)
            merged = engine.submit(self._merge)
            self._write_files(parts)
            made = sorted((self._scratch / "files").iterdir())
            with self._progress("Storing files and merging") as advance:
                stored = self._upload(made, advance) | begun.result()
                merged.result()
        manifest = self._manifest(describer, stored, journal_position)
        with self._progress("Checking"):
            self._check(manifest)
        write_manifest(self._client, self._session.name, manifest)
        root = local.generation_folder(self._session.settings, self.id)
        for folder in (*whole.values(), *made):
            bundles.keep(folder, stored[folder.name], root)
        return describer

    def _create(self) -> None:
        create_indices(
            self._client,
            self.indices["places"],
            self.indices["reviews"],
            language=self._recipe.language,
            shards=self._recipe.shards,
            replicas=self._recipe.replicas,
            meta=meta_for(self._session.name),
        )

    def _begin_files(self, ready: Iterable[Path]) -> dict[str, Bundle]:
        create_files_index(self._client, self._session.name, self.id, self._recipe.replicas)
        install_scripts(self._client)
        return self._upload(ready)

    def _upload(self, folders: Iterable[Path], advance: Advance = unheard) -> dict[str, Bundle]:
        with bulk_writer(self._client) as writer:
            return {
                each.name: replace(
                    bundles.upload(writer, self.indices["files"], each, advance),
                    origin=self._reuse.origin(each.name),
                )
                for each in folders
            }

    def _models(self) -> Models:
        everyday_words = EverydayWords(self._recipe.synonyms)
        if self._recipe.sentiment_model is not None:
            sentiment = load_sentiment_model(self._recipe.sentiment_model)
        else:
            with self._progress("Learning sentiment"):
                sample = self._plan.starred_sample(TRAINING_REVIEWS)
                sentiment = train_on_reviews(sample, language=self._recipe.language)
        hidden = HiddenPhrases(self._recipe.hidden_phrases, self._recipe.language)
        models = Models(sentiment, everyday_words, hidden)
        save_models(models, self._recipe, self._folder(MODELS_PART))
        return models

    def _meaning(self) -> list[Part]:
        try:
            files = model_files(self._session, self._reuse)
        except NotFetchedError:
            self.notes.append(NOT_FETCHED)
            return []
        if not files:
            return []
        # The code pins the model's files, so it alone is the origin of all vectors.
        taken = self._reuse.take(MODEL_PART)
        encoder = Encoder(taken) if taken else store_model(files, self._folder(MODEL_PART))
        if self._recipe.language != review_words.LANGUAGE:
            return []
        described = sum(bool(each.description or each.from_pages) for each in self._plan.places)
        text_count = described + self._plan.source.review_count
        return [WordsPart(encoder, text_count, self._reuse.take(WORDS_PART))]

    def _load(self, writer: BulkWriter, describer: Describer, parts: Sequence[Part]) -> None:
        plan, places_index, reviews_index = (
            self._plan,
            self.indices["places"],
            self.indices["reviews"],
        )
        with self._progress("Indexing", len(plan.places) + plan.source.review_count) as advance:
            for each in describer.describe(plan.placed()):
                writer.index(places_index, each.place.id, each.document)
                for review, document in each.review_documents():
                    writer.index(reviews_index, review.id, document)
                for part in parts:
                    part.add(each.slot, each.place, each.reviews, each.labels, each.findings)
                advance(1 + len(each.reviews))
            writer.flush()

    def _merge(self) -> None:
        """One segment is the quickest to search, and holds no document sent twice."""
        patient = self._client.options(request_timeout=MERGE_TIMEOUT_S)
        patient.indices.refresh(index=self.indices["places"])
        patient.indices.forcemerge(index=self.indices["places"], max_num_segments=1)
        patient.indices.refresh(index=[self.indices[k] for k in ("places", "reviews")])

    def _write_files(self, parts: Sequence[Part]) -> None:
        plan, taken = self._plan, self._reuse.taken
        with self._progress("Writing files") as advance:
            save_arrays(self._folder("slots"), positions=plan.positions)
            if plan.ground is not None and plan.anchors is not None:
                plan.anchors.save(self._folder("anchors"))
                if "streets" not in taken:
                    plan.ground.streets.save(self._folder("streets"), advance)
                if "basemap" not in taken:
                    plan.ground.draw_basemap(self._folder("basemap"), advance)
            if plan.addresses is not None and ADDRESSES not in taken:
                plan.addresses.save(self._folder(ADDRESSES))
        with self._progress("Learning from the places") as advance:
            for part in parts:
                part.write(self._folder(part.name), advance)

    def _folder(self, part: str) -> Path:
        folder = self._scratch / "files" / part
        folder.mkdir(parents=True)
        return folder

    def _manifest(
        self, describer: Describer, stored: dict[str, Bundle], journal_position: int
    ) -> Manifest:
        plan, recipe = self._plan, self._recipe
        bounds = plan.ground.streets.bounds if plan.ground else bounds_of(plan.positions)
        return Manifest(
            id=self.id,
            built_at=datetime.now(UTC).isoformat(timespec="seconds"),
            built_by=version("worthwalk"),
            journal_position=journal_position,
            demo=recipe.demo,
            language=recipe.language,
            shards=recipe.shards,
            replicas=recipe.replicas,
            place_count=len(plan.places),
            review_count=describer.review_count,
            uncovered_count=plan.uncovered_count or 0,
            bounds=bounds,
            centre=centre_of(plan.positions, bounds),
            time_zones=tuple(sorted(describer.time_zones)),
            bundles=stored,
            reading=recipe.reading,
        )

    def _check(self, manifest: Manifest) -> None:
        # Replicas that have a node are given time to fill. A 408 says that they needed more.
        self._client.options(ignore_status=408).cluster.health(
            index=list(self.indices.values()),
            wait_for_no_initializing_shards=True,
            timeout=f"{REPLICAS_TIMEOUT_S}s",
        )
        if missing := missing_from(self._client, self._session.name, manifest, exact=True):
            raise EngineError(f"The new generation was not made live, because {missing[0]}.")
