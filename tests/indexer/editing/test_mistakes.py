"""An operator's ordinary mistakes, from files, on the real engine."""

import json

import pytest

import indexer
from indexer.errors import InputError, RefusedError
from indexer.generations import live_generation
from tests.support.catalogs import write
from tests.support.worlds import stored_world

HEAD = "id,name,lat,lon,price,closed\n"
JUNIPER, ANVIL, QUAY = "Juniper,60.17,24.94", "Anvil,60.18,24.95", "Quay,60.19,24.96"
PLACES = f"{HEAD}1,{JUNIPER},1,no\n2,{ANVIL},2,no\n3,{QUAY},3,no\n"
LIBEL = "id,place_id,text,stars\nr9,1,Mr Quorbleton waters the wine,1\n"


@pytest.fixture
def prices(client, settings):
    return lambda: {each.name: each.price for each in stored_world(client, settings)[0].values()}


def test_a_wrong_update_is_refused_and_if_forced_can_be_undone(settings, file, prices):
    indexer.build_index(settings, places=file(PLACES))
    before, blanks = prices(), file("id,price\n1,\n2,\n")
    foreseen = indexer.update_index(settings, places=blanks, dry_run=True)
    assert (foreseen.fields_cleared, "--force" in foreseen.refusal) == ({"price": 2}, True)
    with pytest.raises(RefusedError, match="clear the price of 2 places"):
        indexer.update_index(settings, places=blanks)
    assert prices() == before

    raised = indexer.update_index(settings, places=file("id,price\n1,4\n"))
    assert raised.fields_changed == {"price": 1}
    indexer.update_index(settings, places=blanks, force=True)
    indexer.build_index(settings, places=file(PLACES))
    indexer.rollback_index(settings)
    assert [each.places for each in indexer.list_updates(settings)] == [1, 2]
    assert indexer.undo_update(settings).places == {"restored": 2}
    assert prices() == before | {"Juniper": 4}
    indexer.undo_update(settings)
    indexer.rollback_index(settings)
    assert (prices(), indexer.list_journal(settings)) == (before, [])
    assert indexer.index_status(settings).journal_entries == 0
    with pytest.raises(RefusedError, match="no update left"):
        indexer.undo_update(settings)


def test_take_downs_hold_against_updates_and_keep_no_text(client, settings, file, prices):
    indexer.build_index(settings, places=file(PLACES))
    indexer.update_index(settings, places=file("id,price\n2,4\n"), reviews=file(LIBEL))
    indexer.delete_from_index(settings, places="2", reviews="r9")
    control = json.dumps(client.search(index=f"{settings.name}.control", size=100).body).lower()
    assert ("quorbleton" in control, "anvil" in control) == (False, False)

    by_name = file(f"restaurant,lat,lon,text\n{ANVIL},Fine again\n")
    again = indexer.update_index(settings, reviews=[file(LIBEL), by_name])
    assert (again.places, again.reviews) == ({"held back": 1}, {"held back": 2})
    assert indexer.undo_update(settings).places == {}

    renumbered = file(f"{HEAD}2,{JUNIPER},1,no\n3,{ANVIL},2,no\n1,{QUAY},3,no\n")
    said = file("place_id,text,stars\n2,Mr Quorbleton waters the wine.,1\n")
    built = indexer.build_index(settings, places=renumbered, reviews=said)
    assert (built.held_back, built.reviews) == ({"places": 1, "reviews": 1}, 0)
    assert prices() == {"Juniper": 1, "Quay": 3}
    indexer.delete_from_index(settings, places="2")
    with pytest.raises(InputError, match=r"place:2 .* or place~1:2"):
        indexer.clear_journal(settings, ids=["2"])
    indexer.clear_journal(settings, ids=["place:2"])
    indexer.build_index(settings, places=file(PLACES))
    assert prices() == {"Anvil": 2, "Quay": 3}


def test_a_pin_is_listed_while_the_files_differ_and_goes_when_they_agree(settings, file, prices):
    indexer.build_index(settings, places=file(PLACES))
    indexer.update_index(settings, places=file(f"{HEAD}4,Popup,60.2,24.9,1,no\n"))
    built = indexer.build_index(settings, places=file(f"{PLACES}4,Popup,60.2,24.9,1,yes\n"))
    assert [(c.id, c.field, c.pinned) for c in built.conflicts] == [("4", "closed", False)]
    assert (built.closed_places, "closed" in "".join(built.input.lines())) == (0, False)
    built = indexer.build_index(settings, places=file(f"{PLACES}4,Popup,60.2,24.9,1,no\n"))
    assert (built.conflicts, built.released_pins, indexer.list_journal(settings)) == ((), 1, [])


def test_options_are_remembered_until_they_are_reset(client, settings, file, tmp_path):
    def windows(text):
        (path := file("")).write_bytes(text.encode("cp1252"))
        return path

    indexer.build_index(
        settings,
        places=windows("id,Venue,lat,lon,categories\n1,Café Blå,60.17,24.94,cafe\n"),
        reviews=file("place_id,text,stars\n1,Superb,10\n1,Good,8\n"),
        columns={"name": "Venue"},
        encoding="cp1252",
        categories=["cafe"],
        language="german",
        synonyms=write(tmp_path, "words.txt", "cafe: kahvila\n"),
    )
    more = windows("id,Venue,lat,lon,categories\n2,Käse,60.2,24.9,cafe\n3,Bank,60.3,24.9,bank\n")
    today = file("place_id,text,stars\n2,Trüb,4\n")
    summary = indexer.update_index(settings, places=more, reviews=today)
    assert summary.places == {"added": 1, "filtered out": 1}
    places, reviews = stored_world(client, settings)
    assert (places["2"].name, {r.text: r.stars for r in reviews.values()}["Trüb"]) == ("Käse", 2)
    with pytest.raises(InputError, match="out of 5, or out of 10"):
        indexer.update_index(settings, reviews=file("place_id,review,rating\n1,Fine,4\n"))

    plain = file("id,name,lat,lon,categories\n1,Café Blå,60.17,24.94,cafe\n3,Bank,60.3,24.9,bank\n")
    with pytest.raises(RefusedError, match="reviews"):
        indexer.build_index(settings, places=plain)
    assert indexer.build_index(settings, places=plain, force=True).places == 2
    live = live_generation(client, settings)
    assert (live.language, live.file("models", "synonyms.txt").exists()) == ("german", True)
    assert indexer.build_index(settings, places=plain, reset_options=True).places == 3
    assert live_generation(client, settings).language == "english"
