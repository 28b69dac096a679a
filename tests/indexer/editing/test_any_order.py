"""Random builds, updates, deletes, undos, rollbacks and renumberings lose and revive nothing."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import hypothesis
from hypothesis.stateful import run_state_machine_as_test

import indexer
from indexer.editing.scene import Edit
from indexer.editing.take_downs import plan_take_downs
from indexer.editing.undo import plan_undo
from indexer.editing.update import plan_update
from indexer.generations.overlay import Overlay, overlay_on
from indexer.generations.reading_options import ReadingOptions
from indexer.sources import read_catalog
from indexer.writing.settling import settled
from tests.conftest import fresh_data_set
from tests.indexer.editing.operator_model import Operator
from tests.support.worlds import stored_world


@dataclass
class Shelf:
    """A generation in memory, with the look-ups of a stored one."""

    id: str
    position: int
    places: list = field(default_factory=list)
    reviews: list = field(default_factory=list)

    def around(self, *_):
        return self.places

    places_near = around

    def find_places(self, ids):
        return {id: (0, p) for p in self.places for id in (*p.other_ids, p.id) if id in ids}

    def find_reviews(self, ids):
        return {each.id: each for each in self.reviews if each.id in ids}

    def reviews_of(self, ids):
        return ([each for each in self.reviews if each.place_id == id] for id in ids)

    def fill(self, overlay, reviews_of):
        said = zip(overlay.places, reviews_of([each.id for each in overlay.places]), strict=True)
        self.reviews = [each for pair in said for each in overlay.on_reviews(*pair)]
        self.places = overlay.places
        assert len({each.id for each in self.reviews}) == len(self.reviews)


class InMemory:
    """The product's own planning and overlay, with lists in place of the engine."""

    def __init__(self):
        self.live = self.previous = None
        self.journal, self.history, self.builds = [], [], 0

    def read(self):
        return self.live.places, self.live.reviews

    def build(self, places, reviews):
        self.builds += 1
        new = Shelf(str(self.builds), self.live.position if self.live else 0)
        with read_catalog([places], [reviews] if reviews else []) as catalog:
            lasting = [each for each in self.journal if not each.undoes]
            overlay = Overlay(lasting, catalog.places, catalog.reviews_of)
            new.fill(overlay, catalog.reviews_of)
        self.write(*settled(self.journal, overlay, new.id, new.position))
        self.live, self.previous = new, self.live

    def rollback(self):
        self.live, self.previous = self.previous, self.live
        self.catch_up(self.previous.position)

    def update(self, places, reviews):
        known = self.live.places
        sources = ([each] if each else [] for each in (places, reviews))
        with read_catalog(*sources, known_places=known, completing=True) as catalog:
            manifest = SimpleNamespace(id="", reading=ReadingOptions(), place_count=len(known))
            edit, summary = plan_update(self.live, self.journal, catalog, manifest)
        assert summary.refusal is None
        self.commit(edit)
        return summary.places | summary.reviews

    def delete(self, kind, id):
        edit, records = Edit(), [each for each in getattr(self.live, kind) if each.id == id]
        steps = [step for some in self.history for step in some]
        plan_take_downs(self.live, self.journal, steps, records, edit)
        self.history = [[s for s in some if s not in edit.forgetting] for some in self.history]
        self.commit(edit)
        if self.previous:
            overlay = overlay_on(self.previous, edit.entries, self.previous.position)
            self.previous.fill(overlay, self.previous.reviews_of)

    def undo(self):
        self.commit(plan_undo(self.live, self.journal, self.history.pop(), self.live.id)[0])

    def commit(self, edit):
        edit = edit.stamped(self.journal, self.live.position + 1, "")
        self.history += [edit.steps] if edit.steps else []
        self.write(edit.revised + edit.entries, edit.dropping)
        self.catch_up(self.live.position + 1)

    def write(self, entries, dropping):
        dropped = {each.key for each in dropping}
        journal = {each.key: each for each in self.journal if each.key not in dropped}
        journal |= {each.key: each for each in entries}
        self.journal = sorted(journal.values(), key=lambda each: (each.position, each.key))

    def catch_up(self, position):
        missed = [each for each in self.journal if each.position > self.live.position]
        self.live.fill(overlay_on(self.live, missed, self.live.position), self.live.reviews_of)
        self.live.position = position


class OnTheEngine:
    def __init__(self, client, settings):
        self.client, self.settings, self.seen = client, settings, None

    def read(self):
        self.seen = self.seen or stored_world(self.client, self.settings)
        return [list(each.values()) for each in self.seen]

    def run(self, operation, **options):
        self.seen = None
        return operation(self.settings, **options)

    def build(self, places, reviews):
        self.run(indexer.build_index, places=places, reviews=reviews, force=True)

    def rollback(self):
        self.run(indexer.rollback_index)

    def update(self, places, reviews):
        summary = self.run(indexer.update_index, places=places, reviews=reviews)
        return summary.places | summary.reviews

    def delete(self, kind, id):
        self.run(indexer.delete_from_index, **{kind: [id]})

    def undo(self):
        self.run(indexer.undo_update)


def operate(new_data_set, **limits):
    class Machine(Operator):
        def __init__(self):
            super().__init__()
            self.data_set = new_data_set()

    run_state_machine_as_test(Machine, settings=hypothesis.settings(**limits))


def test_the_journals_logic():
    operate(InMemory, max_examples=150, stateful_step_count=40)


def test_the_real_engine(client, engine_url, tmp_path_factory, request):
    def new_data_set():
        opened = fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home"))
        request.addfinalizer(lambda: opened.__exit__(None, None, None))
        return OnTheEngine(client, opened.__enter__())

    # Shrinking would take an hour here, and the test above finds the short form of any fault.
    operate(
        new_data_set, max_examples=3, stateful_step_count=10, phases=[hypothesis.Phase.generate]
    )


def test_a_deleted_review_stays_out_when_its_place_has_a_new_name_and_id():
    data_set, here = InMemory(), {"lat": 60.17, "lon": 24.94}
    texts = ("The owner waters the wine", "Fine soup")
    for id, name in (("1", "Juniper"), ("2", "Anvil")):
        said = [{"place_id": id, "text": each} for each in texts]
        data_set.build([{"id": id, "name": name, **here}], said)
        if id == "1":
            data_set.delete("reviews", next(r.id for r in data_set.read()[1] if "wine" in r.text))
    assert [each.text for each in data_set.read()[1]] == ["Fine soup"]
