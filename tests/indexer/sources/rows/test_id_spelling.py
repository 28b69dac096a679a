import pytest

from indexer.records import Place, Position
from indexer.sources.intake.collector import suffixed_id
from indexer.sources.rows.places import derived_id

# As the first release made them. Never change these: people have stored and linked to such ids.
RELEASED = [
    ("The Rosie’s Diner", "p-903d5cae47932ef8", "7-903d5cae"),
    ("Łódź Grill", "p-b0083de440b75a21", "7-b0083de4"),
    ("Þór & Guðrún", "p-c695ad16d40e3a5f", "7-c695ad16"),
    ("A+ Nails", "p-d26c0822a8b87623", "7-d26c0822"),
    ("The`Inn", "p-b5fde759d302b8c7", "7-b5fde759"),
    ("The`Café", "p-c0840ebf5630165c", "7-c0840ebf"),
    ("Καφές", "p-98ea27f97cfe4e72", "7-98ea27f9"),
    ("Ёлка", "p-0735c47f1e26f300", "7-0735c47f"),
    ("مَطعم الأمير", "p-a46082f254f71a27", "7-a46082f2"),
    ("ＣＡＦＥ ★™", "p-65753651cd1e603e", "7-65753651"),
    ("한국 식당", "p-0e7efb35f790c80a", "7-0e7efb35"),
    ("Əli Straße", "p-471e11a48f8c092e", "7-471e11a4"),
    ("?!", "p-03fe0cb27278f59c", "7-03fe0cb2"),
]


@pytest.mark.parametrize(("name", "derived", "suffixed"), RELEASED)
def test_ids_stay_as_they_were_released(name, derived, suffixed):
    assert derived_id(name, Position(60.17, 24.94)) == derived
    assert suffixed_id(Place(id="7", name=name, lat=60.17, lon=24.94)) == suffixed
