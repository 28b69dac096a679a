"""Writing a new generation beside the live one. Nothing here touches the alias."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import repeat
from pathlib import Path

import numpy as np
from elasticsearch import ApiError, TransportError
from threadpoolctl import threadpool_limits

from indexer.addresses.gazetteer import BUNDLE as ADDRESSES
from indexer.arrays import save_arrays
from indexer.building.digests import Changes, Digests
from indexer.building.plan import Plan
from indexer.building.reuse import Reuse
from indexer.building.sentence_model import NOT_FETCHED, model_files
from indexer.building.top_up import DIGESTS_PART, Base, TopUp
from indexer.crawling.facts import filled_from_pages
from indexer.engine.schema import create_indices, install_scripts
from indexer.errors import EngineError
from indexer.generations import bundles, local
from indexer.generations.bulk import bulk_writer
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
from indexer.meaning.part import MODEL_PART, WORDS_PART, WordsWriter, store_model
from indexer.progress import Advance, counted, unheard
from indexer.sentiment.hidden import HiddenPhrases
from indexer.sentiment.loading import load_sentiment_model
from indexer.sentiment.training import train_on_reviews
from indexer.writing.descriptions import Describer, Placed
from indexer.writing.models import (
    MODELS_PART,
    SENTIMENT_FILE,
    Models,
    new_parts,
    revisable_parts,
    save_models,
)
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
        self._digests = Digests()
        self._time_zones: set[str] = set()
        self.notes: list[str] = []
        self.sentiments: Counter[str] = Counter()  # of the places
        self.topped_up: int | None = None  # how many places a top-up has described

    @contextmanager
    def removed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            # If the engine is gone, the next build clears these.
            with suppress(ApiError, TransportError):
                delete_indices(self._client, list(self.indices.values()))
            raise

    def run(self, journal_position: int, earlier: Generation | None) -> None:
        """Returns once the generation is whole, checked and has its manifest."""
        plan, recipe = self._plan, self._recipe
        # The matrices are small, and BLAS's idle threads spin on cores that the engine needs.
        with threadpool_limits(1), ThreadPoolExecutor(2) as engine:
            # The engine does its share of each stage while this thread does Python's.
            top_up, words = TopUp(self._session, plan, recipe, self._reuse), self._meaning()
            # The words' vectors are taken one by one, since the reviews choose the words.
            whole = {part: each for part, each in self._reuse.taken.items() if part != WORDS_PART}
            begun = engine.submit(self._begin_files, whole.values())
            placed, base = self._noted(words), None
            if top_up.is_possible:
                with self._progress("Comparing with the last build", len(plan.places)) as advance:
                    deque(counted(placed, advance), maxlen=0)
                    placed, base = plan.placed(), top_up.begin(self._digests, self.id)
            if base is None:
                parts = self._fill_from_nothing(placed, earlier, engine)
            else:
                parts = self._fill_by_topping_up(base)
            merged = engine.submit(self._merge)
            self._write_files(parts, words)
            top_up.save(self._digests, self._scratch / "files" / DIGESTS_PART)
            made = sorted((self._scratch / "files").iterdir())
            with self._progress("Storing files and merging") as advance:
                stored = self._upload(made, advance) | begun.result()
                merged.result()
        manifest = self._manifest(stored, journal_position)
        with self._progress("Checking"):
            self._check(manifest)
        write_manifest(self._client, self._session.name, manifest)
        root = local.generation_folder(self._session.settings, self.id)
        for folder in (*whole.values(), *made):
            bundles.keep(folder, stored[folder.name], root)

    def _fill_from_nothing(
        self, placed: Iterable[Placed], earlier: Generation | None, engine: Executor
    ) -> Sequence[Part]:
        """New indices and models, and every document."""
        created = engine.submit(self._create)
        parts = new_parts(self._recipe, self._scratch, earlier)
        models = self._models(self._recipe.sentiment_model)
        created.result()
        self._load(placed, models, parts, None)
        return parts

    def _fill_by_topping_up(self, base: Base) -> Sequence[Part]:
        """The cloned indices keep their models, and get only the documents that have changed."""
        parts = list(revisable_parts(base.generation, self._scratch, ()))
        models = self._models(base.generation.file(MODELS_PART, SENTIMENT_FILE))
        slots = np.flatnonzero(base.changes.places).tolist()
        self.topped_up = len(slots)
        self._time_zones.update(base.generation.time_zones)
        self._load(self._plan.placed(slots), models, parts, base.changes)
        return parts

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

    def _models(self, sentiment_file: Path | None) -> Models:
        everyday_words = EverydayWords(self._recipe.synonyms)
        if sentiment_file is not None:
            sentiment = load_sentiment_model(sentiment_file)
        else:
            with self._progress("Learning sentiment"):
                sample = self._plan.starred_sample(TRAINING_REVIEWS)
                sentiment = train_on_reviews(sample, language=self._recipe.language)
        hidden = HiddenPhrases(self._recipe.hidden_phrases, self._recipe.language)
        models = Models(sentiment, everyday_words, hidden)
        save_models(models, self._recipe, self._folder(MODELS_PART))
        return models

    def _meaning(self) -> WordsWriter | None:
        try:
            files = model_files(self._session, self._reuse)
        except NotFetchedError:
            self.notes.append(NOT_FETCHED)
            return None
        if not files:
            return None
        # The code pins the model's files, so it alone is the origin of all vectors.
        taken = self._reuse.take(MODEL_PART)
        encoder = Encoder(taken) if taken else store_model(files, self._folder(MODEL_PART))
        if self._recipe.language != review_words.LANGUAGE:
            return None
        described = sum(bool(each.description or each.from_pages) for each in self._plan.places)
        text_count = described + self._plan.source.review_count
        return WordsWriter(encoder, text_count, self._reuse.take(WORDS_PART))

    def _noted(self, words: WordsWriter | None) -> Iterator[Placed]:
        """Every place, counted on its way. Even a top-up does so much for them all."""
        for slot, place, reviews in self._plan.placed():
            self._digests.add(place, reviews)
            if words is not None:
                words.add(filled_from_pages(place).place, reviews)
            yield slot, place, reviews

    def _load(
        self,
        placed: Iterable[Placed],
        models: Models,
        parts: Sequence[Part],
        changes: Changes | None,
    ) -> None:
        places_index, reviews_index = self.indices["places"], self.indices["reviews"]
        plan = self._plan
        describer = Describer(models, self._recipe.language, plan.addresses)
        total = changes.to_describe if changes else len(plan.places) + plan.source.review_count
        with self._progress("Indexing", total) as advance, bulk_writer(self._client) as writer:
            for each in describer.describe(placed):
                writer.index(places_index, each.place.id, each.document)
                chosen = changes.of_reviews_at(each.slot) if changes else repeat(True)
                for review, document in each.review_documents(chosen):
                    writer.index(reviews_index, review.id, document)
                for part in parts:
                    part.add(each.slot, each.place, each.reviews, each.labels, each.findings)
                advance(1 + len(each.reviews))
        self._time_zones |= describer.time_zones

    def _merge(self) -> None:
        """One segment is the quickest to search, and holds no document sent twice."""
        patient = self._client.options(request_timeout=MERGE_TIMEOUT_S)
        patient.indices.refresh(index=self.indices["places"])
        patient.indices.forcemerge(index=self.indices["places"], max_num_segments=1)
        patient.indices.refresh(index=[self.indices[k] for k in ("places", "reviews")])
        by_label = {"labels": {"terms": {"field": "sentiment"}}}
        found = patient.search(index=self.indices["places"], aggs=by_label, size=0)
        for bucket in found["aggregations"]["labels"]["buckets"]:
            self.sentiments[bucket["key"]] = bucket["doc_count"]

    def _write_files(self, parts: Sequence[Part], words: WordsWriter | None) -> None:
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
        if words is not None:
            with self._progress("Embedding words") as advance:
                words.write(self._folder(WORDS_PART), advance)

    def _folder(self, part: str) -> Path:
        folder = self._scratch / "files" / part
        folder.mkdir(parents=True)
        return folder

    def _manifest(self, stored: dict[str, Bundle], journal_position: int) -> Manifest:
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
            review_count=self._digests.review_count,
            uncovered_count=plan.uncovered_count or 0,
            bounds=bounds,
            centre=centre_of(plan.positions, bounds),
            time_zones=tuple(sorted(self._time_zones)),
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
