"""Every field of `Place` goes through every stage. A new one is tested here without being named."""

import csv
from dataclasses import fields, replace
from functools import cache
from typing import Annotated

import pytest

from indexer import build_index, export_index, reindex, update_index
from indexer.fields import PARSERS, PLAIN_FIELDS
from indexer.records import PLACE_FIELDS, Place, Position
from indexer.sources.merging.merged_place import combined
from indexer.sources.osm.tags import place_from_tags
from indexer.sources.usual_names import IN_PLACES, IN_REVIEWS
from search_app import Worthwalk
from search_app.queries import Keeps, Query, SearchQuery
from search_app.ranking.filters import attribute_filters, filters_of
from tests.support.catalogs import read
from tests.support.worlds import stored_world

HERE = {"lat": 60.17, "lon": 24.94}
BARE = Place(id="bare", name="Bare", **HERE)
OPTIONAL = [each.name for each in fields(Place) if each.name not in ("id", "name", "lat", "lon")]
NOT_PLAIN = {"other_ids", "other_names", "categories", "rating", "rating_count", "entrances"}
NOT_PLAIN |= {"extra"}
NOT_SHOWN = {"other_ids", "other_names", "entrances", "translations", "from_pages"}
# A field's sample is the first of these that reading understands.
CELLS = (
    "yes", "2", "Mo 09:00-12:00", "https://example.org/a.jpg", "+358 9 123456", "[[24.94, 60.17]]",
    "2099-12-31", "sv:Namn", "Q42", '{"floor": "2"}', "wifi",
    "description from https://example.org/: A café.",
)  # fmt: skip
FILTERS = [(name, keeps) for name, keeps in filters_of(SearchQuery) if keeps.field in PLACE_FIELDS]


@cache
def sample(field):
    """A cell, and the value that a place gets from it."""
    for cell in CELLS:
        place = read([[{"id": "a", "name": "A", **HERE, IN_PLACES[field][0]: cell}]]).places["a"]
        if (value := getattr(place, field)) != getattr(BARE, field):
            return cell, value
    pytest.fail(f"No cell of CELLS is read into {field}.")


def filled(id, *, without=()):
    """A row with every field but these, and the place that it describes."""
    cells = {IN_PLACES[field][0]: sample(field)[0] for field in OPTIONAL if field not in without}
    cells["lacks"] = "dogs"  # and not what it has
    row = {"id": id, "name": id.title(), **HERE, **cells}
    return row, read([[row]]).places[id]


def write_csv(path, rows):
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def places(module_settings, tmp_path_factory):
    """One place gets its fields from a build, and one from an update that a build then replays."""
    folder = tmp_path_factory.mktemp("fields")
    built_row, built = filled("built", without=["closed", "unnamed"])
    updated_row, updated = filled("updated", without=["other_ids"])  # an update adds none
    bare_rows = [{"id": id, "name": id.title(), **HERE} for id in ("bare", "updated")]
    source = write_csv(folder / "places.csv", [built_row, *bare_rows])
    build_index(module_settings, places=source)
    update_index(module_settings, places=write_csv(folder / "changes.csv", [updated_row]))
    build_index(module_settings, places=source)
    reindex(module_settings)
    return {"bare": BARE, "built": built, "updated": updated}


@pytest.fixture(scope="module")
def worthwalk(places, module_settings):
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def test_every_field_has_a_row_or_code_of_its_own():
    assert set(OPTIONAL) - NOT_PLAIN - {"sample"} == set(PLAIN_FIELDS)
    assert all(type(sample(name)[1]) is field.holds for name, field in PLAIN_FIELDS.items())


def test_no_column_name_is_claimed_by_two_fields():
    for name, field in PLAIN_FIELDS.items():
        others = {key for other, keys in IN_REVIEWS.items() if other != name for key in keys}
        assert others.isdisjoint(field.columns.split())


@pytest.mark.parametrize("field", OPTIONAL)
def test_a_column_of_any_name_can_be_chosen(field):
    cell, value = sample(field)
    found = read([[{"id": "a", "name": "A", **HERE, "Mine": cell}]], columns={field: "Mine"})
    assert getattr(found.places["a"], field) == value


@pytest.mark.parametrize("field", [name for name, parse in PARSERS.items() if parse("§") is None])
def test_a_cell_that_is_not_understood_is_counted(field):
    (file,) = read([[{"name": "A", **HERE, IN_PLACES[field][0]: "§"}]]).report.files
    assert any(note.startswith(f"The {field} was not understood") for note in file.notes)


@pytest.mark.parametrize(
    ("field", "key"), [(name, key) for name, each in PLAIN_FIELDS.items() for key in each.osm_keys]
)
def test_each_tag_of_the_map_is_read(field, key):
    cell, value = sample(field)
    place = place_from_tags("osm-n1", {"name": "A", key: cell}, Position(**HERE), ())
    assert getattr(place, field) == value


@pytest.mark.parametrize("field", [each for each in OPTIONAL if each != "sample"])
def test_merging_fills_a_gap_from_either_side(field):
    other = replace(BARE, **{field: sample(field)[1]})
    assert combined([BARE, other]) == combined([other, BARE]) == other


def test_documents_and_the_journal_keep_every_field(places, client, module_settings):
    assert all(len({getattr(each, field) for each in places.values()}) == 2 for field in OPTIONAL)
    assert stored_world(client, module_settings)[0] == places


@pytest.mark.parametrize("ending", ["geojson", "jsonl", "csv", "parquet"])
def test_an_export_keeps_every_field(places, module_settings, tmp_path, ending):
    export_index(module_settings, path := tmp_path / f"out.{ending}")
    assert read([path]).places == places


@pytest.mark.parametrize("id", ["bare", "built", "updated"])
def test_a_place_shows_every_field_even_if_empty(places, worthwalk, id):
    shown = worthwalk.place(id)["features"][0]["properties"]
    for field in set(OPTIONAL) - NOT_SHOWN:
        value = getattr(places[id], field)
        shape = dict if field == "extra" else list
        assert shown[field] == (shape(value) if isinstance(value, tuple) else value), field


def test_every_parameter_named_after_a_field_is_a_filter():
    named = {
        name
        for name in SearchQuery.model_fields
        if name.removeprefix("min_").removeprefix("max_") in OPTIONAL
    }
    assert named <= dict(FILTERS).keys()


@pytest.mark.parametrize(("name", "keeps"), FILTERS)
def test_a_filter_keeps_just_the_places_that_have_the_value(worthwalk, name, keeps):
    """This fails too if the mapping lacks the field, since the engine then indexes nothing."""

    def found(**options):
        return {each["id"] for each in worthwalk.search(**HERE, **options)["features"]}

    assert found() == {"bare", "built"}
    assert found(**{name: True if keeps.value else sample(keeps.field)[1]}) == {"built"}


def test_a_filter_with_several_values_asks_for_each():
    class Tagged(Query):
        tag: Annotated[tuple[str, ...], Keeps("tags")] = ()

    assert attribute_filters(Tagged()) == []
    assert attribute_filters(Tagged(tag=("a", "b"))) == [{"term": {"tags": each}} for each in "ab"]
