import itertools
import signal
import subprocess
import sys

import orjson
import pytest

from indexer import delete_from_index, diagnose, rollback_index, update_index
from indexer.engine.schema import stored_script_ids
from indexer.errors import EngineError, WorthwalkError
from indexer.generations import bulk, live_generation
from indexer.generations.inventory import take_inventory
from tests.support.commands import environment_for
from tests.support.proxy import is_write, refusal, relayed
from tests.support.versions import live_version
from tests.support.worlds import index_world, place, reviews_of, stored_world

A, B = place("a"), place("b", north_m=200)
REVIEWS = reviews_of("a", "Lovely pizza", "Great staff") + reviews_of("b", "Good soup")
FULL_DISK = (
    "index [x] blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark, "
    "index has read-only-allow-delete block];"
)
KILLED_BUILD = """
import contextlib, os, sys
from indexer import Settings, build_index

@contextlib.contextmanager
def die_after(stage, total=None):
    yield lambda steps: None
    if stage == sys.argv[1]:
        os.kill(os.getpid(), 9)

places = [{"id": "b", "name": "B", "lat": 48.1, "lon": 11.5}]
build_index(Settings.from_environment(), places=places, progress=die_after)
"""


def problems(settings, **options):
    findings = diagnose(settings, **options)
    return " ".join(each.problem for each in findings if "MB free" not in each.problem)


def test_a_killed_build_leaves_the_old_one_live_and_is_cleared_by_the_next(client, settings):
    first = index_world(settings, [A]).generation
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_BUILD, "Indexing"], env=environment_for(settings)
    )
    assert killed.returncode == -signal.SIGKILL
    assert stored_world(client, settings)[0] == {"a": A}
    assert len(take_inventory(client, settings.name).leftovers) == 1

    last = index_world(settings, [B])

    assert last.seconds < 25, "the dead holder's lock was waited out"
    assert set(take_inventory(client, settings.name).indices) == {first, last.generation}
    assert not list(settings.home.rglob("*-scratch"))


@pytest.mark.parametrize("step", ["_bulk", "_forcemerge", "_mapping", "_aliases"])
def test_an_engine_lost_during_a_build_keeps_the_old_one(client, settings, step):
    first, gone = index_world(settings, [A]).generation, []

    def dying(method, path, body, forward):
        if gone or (step in path and is_write(method, path)):
            gone.append(path)
            return refusal(500, "exception", "the node is closing")
        return forward(body)

    with relayed(client, settings, dying) as doomed, pytest.raises(EngineError, match="closing"):
        index_world(doomed, [B])

    assert live_version(client, settings)[0] == first
    last = index_world(settings, [B]).generation
    assert set(take_inventory(client, settings.name).indices) == {first, last}


def test_an_update_cut_short_at_any_write_is_finished_by_repeating_it(client, settings):
    index_world(settings, [A, B], REVIEWS)
    for cut in itertools.count():
        writes = itertools.count()
        moved, said = place("a", east_m=10 * cut + 10), reviews_of("a", f"Dish{cut}")

        def dying(method, path, body, forward, writes=writes, cut=cut):
            changes_data = is_write(method, path) and ("_bulk" in path or "_mapping" in path)
            is_cut = changes_data and next(writes) >= cut
            return refusal(500, "exception", "gone") if is_cut else forward(body)

        with relayed(client, settings, dying) as doomed:
            try:
                update_index(doomed, places=[moved], reviews=said)
                break
            except EngineError:
                update_index(settings, places=[moved], reviews=said)

        places, reviews = stored_world(client, settings)
        assert (places["a"], reviews["a-0"], len(reviews)) == (moved, said[0], 3)
        (hit,) = client.search(index=settings.name, q=f"review_text:dish{cut}")["hits"]["hits"]
        position = live_generation(client, settings).positions()[hit["_source"]["slot"]]
        assert position.tolist() == [moved.lat, moved.lon]
    assert cut >= 6


def test_rejected_bulk_items_are_sent_again(client, settings, monkeypatch):
    monkeypatch.setattr(bulk, "RETRY_DELAYS_S", (0,) * 9)
    bulks = itertools.count()

    def busy(method, path, body, forward):
        if "_bulk" not in path:
            return forward(body)
        rejection = refusal(429, "es_rejected_execution_exception", "queue is full")
        if next(bulks) == 0:
            return rejection
        lines = body.splitlines(keepends=True)
        _, first = forward(b"".join(lines[:2]))
        rest = [{"index": rejection[1]}] * (len(lines) // 2 - 1)
        return 200, {"errors": bool(rest), "items": first["items"] + rest}

    with relayed(client, settings, busy) as crowded:
        index_world(crowded, [A, B], REVIEWS)
    assert stored_world(client, settings) == ({"a": A, "b": B}, {r.id: r for r in REVIEWS})


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (refusal(429, "cluster_block_exception", FULL_DISK), "disk .* is full"),
        (refusal(429, "es_rejected_execution_exception", "queue is full"), "too busy"),
        ((200, {"status": 201}), "holds 0 places where there should be 1"),
    ],
)
def test_documents_that_never_arrive_fail_the_build(client, settings, monkeypatch, error, message):
    monkeypatch.setattr(bulk, "RETRY_DELAYS_S", (0, 0))
    first = index_world(settings, [A]).generation

    def refusing(method, path, body, forward):
        if "_bulk" not in path:
            return forward(body)
        return 200, {"errors": True, "items": [{"index": error[1]}] * (body.count(b"\n") // 2)}

    with relayed(client, settings, refusing) as full, pytest.raises(EngineError, match=message):
        index_world(full, [B])
    inventory = take_inventory(client, settings.name)
    assert (inventory.live.id, set(inventory.indices)) == (first, {first})


def test_a_full_local_disk_is_named(client, settings, monkeypatch):
    def no_room(path, *array, **options):
        raise OSError(28, "No space left on device", str(path))

    first = index_world(settings, [A]).generation
    monkeypatch.setattr("numpy.save", no_room)
    with pytest.raises(WorthwalkError, match="No space left on device"):
        index_world(settings, [B])
    assert set(take_inventory(client, settings.name).indices) == {first}


def test_read_only_indices_are_named_and_a_delete_is_not_lost(client, settings):
    index_world(settings, [A, B])
    live = live_generation(client, settings)

    client.indices.put_settings(index=f"{settings.name}.*", settings={"blocks.write": True})
    with pytest.raises(EngineError, match="read-only"):
        index_world(settings, [B])
    client.indices.put_settings(index=f"{settings.name}.control", settings={"blocks.write": None})
    with pytest.raises(EngineError, match=r"read-only.*in the journal"):
        delete_from_index(settings, places="b")

    assert live_version(client, settings) == live.version
    assert f"{live.places_index} is blocked" in problems(settings)
    client.indices.put_settings(index=f"{settings.name}.*", settings={"blocks.write": None})
    assert "cut short" in problems(settings)
    assert problems(settings, repair=True) == ""
    assert set(stored_world(client, settings)[0]) == {"a"}


def test_doctor_mends_a_lost_alias_and_names_damage(client, settings):
    assert "no data set" in problems(settings)
    index_world(settings, [A])
    index_world(settings, [B])
    live = live_generation(client, settings)
    assert problems(settings) == ""

    client.indices.delete_alias(index=live.places_index, name=settings.name)
    assert "does not name one whole generation" in problems(settings)
    assert problems(settings, repair=True) == ""
    assert live_version(client, settings) == live.version

    (live.folder("slots") / "positions.npy").write_bytes(b"")
    assert "This host's copy" in problems(settings)

    client.indices.delete(index=live.reviews_index)
    assert "reviews index is missing" in problems(settings)
    rollback_index(settings)
    assert stored_world(client, settings)[0] == {"a": A}
    with pytest.raises(WorthwalkError, match="damaged"):
        rollback_index(settings)


def test_doctor_finds_a_missing_script_and_an_engine_that_is_down(client, settings):
    index_world(settings, [A])

    def forgetful(method, path, body, forward):
        return (404, {"found": False}) if "_scripts" in path else forward(body)

    with relayed(client, settings, forgetful) as relay:
        assert f"'{stored_script_ids()[0]}' is missing" in problems(relay)
    assert "cannot be reached" in orjson.dumps(diagnose(relay)).decode()
