from dataclasses import replace

import orjson
from hypothesis import given
from hypothesis import strategies as st

from indexer.generations.journal import Changes, Entry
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


@given(st.lists(entries(), unique_by=lambda each: each.key), st.lists(places), st.lists(reviews))
def test_applying_changes_twice_is_applying_them_once(journal, stored, said):
    changes = Changes(journal)
    once = changes.on_places(stored)
    assert changes.on_places(once) == once
    deleted = {each.key for each in journal if each.record is None}
    for place in once:
        its_reviews = changes.on_reviews(place, [r for r in said if r.place_id == place.id])
        assert changes.on_reviews(place, its_reviews) == its_reviews
        assert not deleted & {f"place:{place.id}", *(f"review:{r.id}" for r in its_reviews)}
