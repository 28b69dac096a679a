"""From a place and its reviews to their documents. Builds and updates both come through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from indexer.addresses.gazetteer import Gazetteer, Locality
from indexer.countries import time_zone_of
from indexer.crawling.facts import filled_from_pages
from indexer.generations.documents import Document, credits_of, place_document
from indexer.generations.review_documents import review_document, shared_with_reviews
from indexer.meaning.qualities import qualities_asked_by_words
from indexer.meaning.remarks import remark_reader
from indexer.records import Findings, Place, Review
from indexer.sentiment.places import judge_place
from indexer.sentiment.reading import read_opinions
from indexer.sentiment.reasons import reasons_of
from indexer.writing.models import Models

# Labelling is far quicker on many texts at once.
RECORDS_AT_ONCE = 4_000

Placed = tuple[int, Place, Sequence[Review]]  # slot first


@dataclass(frozen=True, slots=True)
class Described:
    slot: int
    place: Place
    reviews: Sequence[Review]
    labels: NDArray[np.int8]
    bits: NDArray[np.floating]
    aspects: NDArray[np.int8]
    vouched: Sequence[list[str]]  # by review: the qualities that it speaks for
    document: Document

    @property
    def findings(self) -> Findings:
        found = Findings(*(self.document.get(field, ()) for field in Findings._fields))
        # A place is "said to be cosy", but not "said to be wifi".
        in_words = qualities_asked_by_words()
        return found._replace(said_to_be=[each for each in found.said_to_be if each in in_words])

    def review_documents(
        self, chosen: Iterable[bool] = repeat(True)
    ) -> Iterator[tuple[Review, Document]]:
        shared = shared_with_reviews(self.document)
        read = self.labels.tolist(), self.bits.tolist(), self.aspects.tolist()
        rows = zip(self.reviews, *read, self.vouched, strict=True)
        return ((row[0], review_document(*row) | shared) for row in compress(rows, chosen))


class Describer:
    def __init__(self, models: Models, language: str, addresses: Gazetteer | None = None) -> None:
        self._models, self._addresses, self._remarks = models, addresses, remark_reader(language)
        self.time_zones: set[str] = set()

    def describe(self, places: Iterable[Placed]) -> Iterator[Described]:
        batch, size = [], 0
        for placed in places:
            batch.append(placed)
            size += 1 + len(placed[2])
            if size >= RECORDS_AT_ONCE:
                yield from self._describe(batch)
                batch, size = [], 0
        if batch:
            yield from self._describe(batch)

    def _localities(self, batch: Sequence[Placed]) -> list[Locality]:
        if self._addresses is None:
            return [Locality()] * len(batch)
        return self._addresses.localities_at(np.array([(p.lat, p.lon) for _, p, _ in batch]))

    def _describe(self, batch: Sequence[Placed]) -> Iterator[Described]:
        filled = {slot: filled_from_pages(place) for slot, place, _ in batch}
        credits = {slot: credits_of(place, filled[slot]) for slot, place, _ in batch}
        batch = [(slot, filled[slot].place, reviews) for slot, _, reviews in batch]
        model = self._models.sentiment
        review_lists = [reviews for _, _, reviews in batch]
        texts = [each.text for reviews in review_lists for each in reviews]
        opinions = read_opinions(model, texts, phrases=True)
        labels, bits, aspects = opinions.labels, opinions.bits, opinions.aspects
        verdicts = self._remarks.verdicts(texts)
        vouched = self._remarks.vouched(verdicts)
        claims = self._remarks.verdicts([place.description for _, place, _ in batch])
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, review_lists), initial=0))]
        for (slot, place, reviews), own, claimed, locality in zip(
            batch, spans, claims, self._localities(batch), strict=True
        ):
            sentiment = judge_place(place, reviews, labels[own], aspects[own])
            praise, complaints = reasons_of(
                place, reviews, opinions.mentions[own], self._models.hidden_phrases
            )
            time_zone = time_zone_of(place.lat, place.lon)
            self.time_zones.add(time_zone)
            document = place_document(
                place,
                slot=slot,
                reviews=reviews,
                sentiment=sentiment,
                praise=praise,
                complaints=complaints,
                said_to_be=self._remarks.votes(verdicts[own], claimed),
                time_zone=time_zone,
                locality=locality,
                everyday_words=self._models.everyday_words,
            )
            document |= credits[slot]
            yield Described(
                slot, place, reviews, labels[own], bits[own], aspects[own], vouched[own], document
            )
