"""Joining the track's collection, sites' saved answers and saved pages into one file of places."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from indexer.crawling.pages import Page, read_pages
from indexer.errors import InputError
from indexer.progress import Progress, silent
from indexer.records import Place, Position, Review
from indexer.sources import read_catalog
from indexer.sources.export import write_catalog
from indexer.suggestions.vectors.textrank import summarize
from indexer.text.folding import loose_words
from indexer.trec.collection import Attraction, Context, read_attractions, read_contexts
from indexer.trec.matching import Matcher


def prepare_attractions(
    output: Path,
    *,
    attractions: Path | None = None,
    contexts: Path | None = None,
    places: Sequence[Path] = (),
    reviews: Sequence[Path] = (),
    pages: Sequence[Path] = (),
    all_urls: bool = False,
    language: str = "english",
    encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, int]:
    """Write a file that `build_index` and batch runs read, and return what was counted.

    With `attractions`, those are written, each with what `places` and `reviews` know of it.
    Without, `places` themselves are. Either gain a summary of their page.
    """
    if not attractions and not places:
        raise InputError("Give attractions, places or both.")
    if reviews and not places:
        raise InputError("Reviews need the places that they are about.")
    if output.resolve() in {
        path.resolve() for path in (attractions, contexts, *places, *reviews) if path
    }:
        raise InputError(f"{output} is one of the inputs, so choose another output.")
    with ExitStack() as stack:
        catalog = None
        if places:
            catalog = stack.enter_context(
                read_catalog(places, reviews, encoding=encoding, progress=progress)
            )
        known = catalog.places if catalog else []
        if attractions:
            if not contexts:
                raise InputError("The track's attractions need its contexts for their positions.")
            with progress("Reading attractions"):
                listed = read_attractions(attractions, encoding)
                joined = _Joined.of_collection(
                    listed, read_contexts(contexts, encoding), all_urls=all_urls
                )
                joined.add_records(known)
        else:
            joined = _Joined(list(known), {number: place.id for number, place in enumerate(known)})
        for source in pages:
            with progress(f"Reading {source.name}") as advance:
                for page in read_pages(source):
                    joined.add_page(page, language)
                    advance(1)
        theirs = [joined.record_ids.get(number, "") for number in range(len(joined.places))]
        given = catalog.reviews_of(theirs) if catalog else ([] for _ in theirs)
        write_catalog(output, joined.with_reviews(given))
    return {"places written": len(joined.places), **joined.counts}


class _Joined:
    def __init__(self, places: list[Place], record_ids: dict[int, str]) -> None:
        self.places, self.record_ids = places, record_ids
        self.counts: Counter[str] = Counter()
        self._is_placed = [number in record_ids for number in range(len(places))]
        self._matcher = Matcher(places, self._is_placed)
        self._by_id = {place.id: number for number, place in enumerate(places)}
        self._page_reviews: dict[int, Sequence[tuple[str, float | None]]] = {}

    @classmethod
    def of_collection(
        cls, listed: Sequence[Attraction], contexts: Mapping[int, Context], *, all_urls: bool
    ) -> "_Joined":
        places = []
        for attraction in listed:
            if (context := contexts.get(attraction.city)) is None:
                raise InputError(f"The contexts lack the city of {attraction.place.id}.")
            if all_urls or attraction.url_kind != "noisy":
                address = ", ".join(filter(None, (context.name, context.state)))
                places.append(
                    replace(attraction.place, address=address, **context.centre._asdict())
                )
        if not places:
            raise InputError("No URL is a tourist page or a home page, so use --all-urls.")
        joined = cls(places, {})
        kinds = Counter(attraction.url_kind for attraction in listed)
        joined.counts["tourist pages"] = kinds["tourist"]
        joined.counts["home pages"] = kinds["home"]
        joined.counts["other URLs, " + ("kept" if all_urls else "left out")] = kinds["noisy"]
        return joined

    def add_records(self, records: Sequence[Place]) -> None:
        """An attraction takes the one record that fits it. Of two branches it takes neither."""
        by_url: dict[int, list[Place]] = defaultdict(list)
        by_title: dict[int, list[Place]] = defaultdict(list)
        for record in records:
            for fitting, numbers in (
                (by_url, self._matcher.by_url(filter(None, [record.website]))),
                (by_title, self._matcher.by_title(record.name)),
            ):
                for number in self._matcher.near(numbers, Position(record.lat, record.lon)):
                    fitting[number].append(record)
        for number, (record, *others) in (by_title | by_url).items():
            self.counts["with several records that fit" if others else "joined to a record"] += 1
            if not others:
                self.places[number] = _with_record(self.places[number], record)
                self.record_ids[number], self._is_placed[number] = record.id, True

    def add_page(self, page: Page | None, language: str) -> None:
        numbers = self._owners(page) if page else []
        fate = "joined" if numbers else "of no place" if page else "unreadable"
        self.counts[f"pages {fate}"] += 1
        if not page or not numbers:
            return
        # A review site's page is mostly clutter: a build summarises its reviews instead.
        summary = "" if page.reviews else summarize(page.main_text(), language)
        for number in numbers:
            place = self.places[number]
            place = replace(place, description=place.description or summary)
            if place.rating is None and page.rating:
                place = replace(place, rating=page.rating, rating_count=page.rating_count)
            if not self._is_placed[number]:
                place = _renamed(place, page.title) if page.position or page.reviews else place
                if page.position and self._matcher.near([number], page.position):
                    place = replace(place, **page.position._asdict())
            self.places[number] = place
            if page.reviews:
                self._page_reviews[number] = page.reviews

    def with_reviews(self, given: Iterable[list[Review]]) -> Iterator[tuple[Place, list[Review]]]:
        for number, (place, reviews) in enumerate(zip(self.places, given, strict=True)):
            texts = {review.text for review in reviews}
            reviews += [
                Review(id=f"page-{index}", place_id="", text=text, stars=stars)
                for index, (text, stars) in enumerate(self._page_reviews.get(number, ()))
                if text not in texts
            ]
            yield place, [_as_review_of(place, review) for review in reviews]

    def _owners(self, page: Page) -> list[int]:
        if page.label in self._by_id:
            return [self._by_id[page.label]]
        if numbers := self._matcher.by_url(page.urls):
            return numbers
        numbers = self._matcher.by_title(page.title)
        if page.position:
            numbers = self._matcher.near(numbers, page.position)
        elif numbers:
            said = f" {' '.join(loose_words(' '.join(page.tree.itertext())))} "
            numbers = [each for each in numbers if _is_named_in(said, self.places[each].address)]
        return numbers if len(numbers) == 1 else []


def _as_review_of(place: Place, review: Review) -> Review:
    """Two attractions may share a record, and review ids must stay distinct."""
    if review.place_id == place.id:
        return review
    return replace(review, id=f"{place.id}-{review.id}", place_id=place.id)


def _is_named_in(said: str, address: str) -> bool:
    """Whether a page's words hold the first part of an address: its street, or else its city."""
    words = loose_words(address.partition(",")[0])
    return bool(words) and f" {' '.join(words)} " in said


def _renamed(place: Place, name: str) -> Place:
    """The track's title stays as the first other name, where the `orititle` field looks."""
    if not name or name == place.name:
        return place
    return replace(place, name=name, other_names=(*place.other_names, place.name))


def _with_record(listed: Place, record: Place) -> Place:
    return replace(
        record,
        id=listed.id,
        other_ids=(),
        other_names=_renamed(listed, record.name).other_names,
        website=listed.website or record.website,
        categories=record.categories or listed.categories,
        description=record.description or listed.description,
        rating=record.rating or listed.rating,
    )
