from dataclasses import replace

import orjson
from hypothesis import given
from hypothesis import strategies as st

from indexer.generations.journal import Entry
from indexer.generations.overlay import Overlay
from indexer.records import Place, Position, Review

degrees = st.floats(-80, 80)
ids = st.sampled_from("abcd")
places = st.builds(
    Place,
    id=ids,
    name=st.text(),
    lat=degrees,
    lon=degrees,
    categories=st.lists(st.text(), max_size=2).map(tuple),
    entrances=st.lists(st.builds(Position, degrees, degrees), max_size=2).map(tuple),
)
reviews = st.builds(
    Review, id=ids, place_id=ids, text=st.text(), stars=st.sampled_from([None, 4.5])
)


@st.composite
def entries(draw):
    record = draw(places | reviews)
    if isinstance(record, Place):
        entry = Entry(kind="place", id=record.id, place_id=record.id, fields=("name",))
    else:
        entry = Entry(kind="review", id=record.id, place_id=record.place_id)
    return replace(entry, record=draw(st.sampled_from([record, None])))


@given(entries())
def test_an_entry_survives_being_stored(entry):
    assert Entry.from_json(orjson.loads(orjson.dumps(entry.to_json()))) == entry


def laid_over(journal, places, reviews):
    def reviews_of(ids):
        return ([each for each in reviews if each.place_id == id] for id in ids)

    overlay = Overlay(journal, places, reviews_of)
    said = (overlay.on_reviews(place, *reviews_of([place.id])) for place in overlay.places)
    return overlay.places, [review for some in said for review in some]


@given(
    st.lists(entries(), unique_by=lambda each: each.key),
    st.lists(places),
    st.lists(reviews, unique_by=lambda each: each.id),
)
def test_entries_with_only_ids_hold_and_can_be_applied_twice(journal, stored, said):
    once = laid_over(journal, stored, said)
    assert laid_over(journal, *once) == once
    deleted = {each.key for each in journal if each.record is None}
    assert not deleted & {*(f"place:{p.id}" for p in once[0]), *(f"review:{r.id}" for r in once[1])}
