import csv
import io

import pytest

from indexer.errors import InputError
from indexer.records import Place
from search_app import Worthwalk
from search_app.analysis import tallies
from search_app.web.app import create_app
from tests.support.chains import BAR, FORMULA, PLACES, REVIEWS
from tests.support.worlds import index_world


@pytest.fixture(scope="module")
def town(module_settings):
    index_world(module_settings, PLACES, REVIEWS)
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def rows(town, **asked):
    groups = town.sentiment_ranking(**asked)["groups"]
    return [(each["name"], each["places"], each["reviews"], each["mean"]) for each in groups]


def test_one_place_does_not_outrank_eleven_however_many_its_reviews(town):
    assert rows(town, aspect="service") == [
        ("Fast Food", 11, 44, -0.5),
        ("Bar", 1, 60, -1),
        ("Cafe", 12, 36, 1),
    ]
    burgers, bar, _ = town.sentiment_ranking(aspect="service")["groups"]
    assert bar["high"] - bar["low"] > 2 * (burgers["high"] - burgers["low"])


def test_districts_and_chains_are_ranked_too(town):
    assert rows(town, by="district", order="best", limit=1) == [("Hill", 12, 36, 1)]
    assert rows(town, by="brand") == [("Barn", 11, 44, -0.5), ("Bean There", 12, 36, 1)]
    assert town.sentiment_ranking(by="brand")["ungrouped"] == 2
    assert rows(town, aspect="cleanliness") == []


def test_a_chain_is_one_however_its_branches_spell_it(settings):
    spellings = [("Tim Hortons", None), ("TIM HORTON'S", None), ("Kiosk", "Tim Horton's")]
    places = [
        Place(id=str(row), name=name, brand=brand, lat=48 + row / 100, lon=11, rating=4)
        for row, (name, brand) in enumerate([*spellings, spellings[0], ("Tim", None)])
    ]
    index_world(settings, places, [])

    with Worthwalk(settings) as town:
        assert rows(town, by="brand") == [("Tim Hortons", 4, 0, 0.5)]
        assert town.sentiment_places(brand="tim hortons")["total"] == 4


def test_a_rating_stands_in_for_reviews_and_a_closed_place_counts_nowhere(town):
    assert rows(town, category=["museum", "bakery"]) == [("Museum", 1, 0, 0.5)]


def test_a_chain_over_the_years(town):
    before, after = town.sentiment_trend(brand="Barn", aspect="service")["years"]
    shown = ("year", "estimate", "places", "reviews")
    assert [before[key] for key in shown] == [2019, 1, 11, 11]
    assert [after[key] for key in shown] == [2021, -1, 11, 33]
    assert -1 < after["high"] < before["low"] < 1


@pytest.mark.parametrize("aspect", ["overall", "service"])
def test_each_row_and_cell_opens_to_as_many_places_as_it_counts(town, aspect):
    for by in ("kind", "district", "brand"):
        for group in town.sentiment_ranking(by=by, aspect=aspect)["groups"]:
            behind = town.sentiment_places(aspect=aspect, **{by: group["key"]})
            assert len(behind["features"]) == group["places"]
    for cell in town.sentiment_map(aspect=aspect, west=11, south=48, east=12, north=49)["features"]:
        behind = town.sentiment_places(aspect=aspect, cell=cell["properties"]["cell"])
        assert behind["total"] == cell["properties"]["places"]


def test_pages_and_batches_of_places_change_nothing(town, monkeypatch):
    whole = town.sentiment_ranking(), town.sentiment_trend(), town.sentiment_places()
    monkeypatch.setattr(tallies, "LARGEST_PAGE", 5)
    monkeypatch.setattr(tallies, "PLACES_AT_ONCE", 7)
    assert (town.sentiment_ranking(), town.sentiment_trend(), town.sentiment_places()) == whole
    monkeypatch.setattr(tallies, "MOST_PLACES", 20)
    with pytest.raises(InputError, match="choose a category"):
        town.sentiment_ranking()


def test_a_cell_that_the_box_cuts_is_counted_whole(town):
    def worst_cell(west):
        box = {"west": west, "south": 48, "east": west + 1, "north": 49}
        found = town.sentiment_map(category="fast food", **box)
        return found["features"][0]["properties"], found["in_box"]["negative"]

    (whole, in_wide_box), (cut, in_cutting_box) = worst_cell(11), worst_cell(11.58)
    assert cut == whole
    assert (whole["name"], in_wide_box, in_cutting_box) == ("Docks, near Burger Barn", 11, 9)


@pytest.mark.parametrize(
    ("path", "column"), [("ranking?by=district", "name"), ("places?", "district"), ("map?", "name")]
)
def test_a_csv_holds_every_row_and_its_text_stays_text(town, path, column):
    http = create_app(town).test_client()
    text = http.get(f"/api/sentiment-{path}&format=csv").data.decode("utf-8-sig")
    found = list(csv.DictReader(io.StringIO(text)))
    answer = http.get(f"/api/sentiment-{path}").json
    assert len(found) == len(answer.get("groups") or answer["features"])
    assert any(row[column].startswith(f"'{FORMULA}") for row in found)
    assert not any(cell.startswith("=") for row in found for cell in row.values())
    assert float(found[0].get("estimate") or found[0]["score"]) < 0


def test_a_comparison_starts_at_a_typed_position_or_a_name_but_not_at_one_number(town):
    assert town.compare(near=f"{BAR.lat}° N {BAR.lon}° E")["start"]["lat"] == BAR.lat
    assert "Mill Lane" in town.compare(near="4 Mill Lane")["start"]["label"]
    for lone in ("48.137", "48,137", "4", "48.137,"):
        with pytest.raises(InputError, match="one number"):
            town.compare(near=lone)
