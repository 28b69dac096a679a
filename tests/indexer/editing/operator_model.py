"""An operator who does anything in any order, and a plain model of what must then be live.

The model knows each place by a name and each review by a text, which the data set is never told
are identities. Ids are row numbers, and so change whenever a row comes or goes.
"""

from copy import deepcopy
from dataclasses import dataclass, field

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.support.worlds import place

# By metres north. Three are branches of one chain, and two share a doorway.
SHOPS = {
    ("Juniper", 0), ("Anvil Forge", 4), ("Quay Deli", 60), ("Quay Deli", 170), ("Kettle", 400),
    ("Quay Deli", 3000), ("Lantern", 700),
}  # fmt: skip
# A branch never seen before, with the id of one that is gone, cannot be told from a move. And
# Lantern stays for good, so that no build is empty.
KNOWN_FROM_THE_START = sorted(each for each in SHOPS if each[0] in ("Quay Deli", "Lantern"))
TEXTS = ("Great!", "The soup was cold and so was the waiter", "Best buns north of the river")
shops = st.sampled_from(sorted(SHOPS))
sayings = st.tuples(shops, st.sampled_from(TEXTS), st.sampled_from(["ann", "bob"]))
prices = st.integers(1, 4)


@dataclass
class World:
    prices: dict = field(default_factory=dict)  # by shop
    said: set = field(default_factory=set)  # shop, text and reviewer

    def drop(self, thing):
        self.prices.pop(thing, None)
        self.said = {each for each in self.said if thing not in (each, each[0])}


def shop_of(stored):
    north_m = (stored.lat - place("x").lat) * 111_195
    return min(
        (each for each in SHOPS if each[0] == stored.name), key=lambda e: abs(e[1] - north_m)
    )


def row(id, shop, price, drift_m=0):
    at = place("x", north_m=shop[1] + drift_m)
    return {"id": id, "name": shop[0], "lat": at.lat, "lon": at.lon, "price": price}


def review_row(id, place_id, saying):
    # The day stands in for the reviewer, whose id is stored as a hash.
    date = {"ann": "2024-05-20", "bob": "2024-06-21"}[saying[2]]
    return {"review_id": id, "place_id": place_id, "text": saying[1], "date": date}


class Operator(RuleBasedStateMachine):
    """`data_set` has build, update, delete, undo, rollback and read."""

    data_set = None

    @initialize(files=st.dictionaries(shops, prices, min_size=4), said=st.sets(sayings, min_size=4))
    def first_build(self, files, said):
        files = dict.fromkeys(KNOWN_FROM_THE_START, 1) | files
        self.files = World(files, {each for each in said if each[0] in files})
        self.live, self.previous = None, None
        self.taken_down, self.history, self.fresh_ids = set(), [], iter(range(10**6))
        self.pins = {}  # a shop's price, or True for a review
        self.in_files_at_build = set()
        self.build(0, False, 0)

    @rule(shop=shops, price=st.none() | prices, saying=sayings)
    def edit_the_files(self, shop, price, saying):
        if price is not None:
            self.files.prices[shop] = price
        elif shop not in KNOWN_FROM_THE_START or shop in self.taken_down:
            self.files.drop(shop)
        if saying[0] in self.files.prices:
            self.files.said ^= {saying}

    @rule(first_id=st.integers(0, 2), backwards=st.booleans(), drift_m=st.integers(-1, 1))
    def build(self, first_id, backwards, drift_m):
        order = sorted(self.files.prices, reverse=backwards)
        ids = {shop: str(number) for number, shop in enumerate(order, first_id + 1)}
        said = enumerate(sorted(self.files.said, reverse=backwards), first_id + 1)
        self.data_set.build(
            [row(ids[shop], shop, self.files.prices[shop], drift_m) for shop in order],
            [review_row(str(number), ids[each[0]], each) for number, each in said],
        )
        new = deepcopy(self.files)
        for thing in self.taken_down:
            new.drop(thing)
        self.in_files_at_build = {*new.prices, *new.said}
        for thing, pinned in sorted(self.pins.items(), key=lambda each: len(each[0])):
            if thing in new.said or new.prices.get(thing) == pinned:
                del self.pins[thing]
            elif thing in SHOPS:
                new.prices[thing] = pinned
            elif thing[0] in new.prices:
                new.said.add(thing)
        self.previous, self.live = self.live, new
        self.history = [(*each[:3], True) for each in self.history]

    @precondition(lambda self: self.previous)
    @rule()
    def rollback(self):
        self.data_set.rollback()
        self.live, self.previous = self.previous, self.live
        # A generation gets what it has missed. Only a build since can leave that in doubt.
        stored = self.stored()[0]
        assert {each for each in self.pins if each in SHOPS} <= stored.prices.keys()
        assert {*self.live.prices, *self.live.said} <= {*stored.prices, *stored.said} | self.undone
        self.live = stored

    @rule(shop=shops, price=prices)
    def update_a_place(self, shop, price):
        id = self.stored()[1].get(shop) or f"new-{next(self.fresh_ids)}"
        counts = self.data_set.update([row(id, shop, price, self.drift_m(shop))], [])
        if shop in self.taken_down:
            assert counts == {"held back": 1}
        elif self.live.prices.get(shop) != price:
            self.history.append((shop, self.live.prices.get(shop), self.pins.get(shop), False))
            self.live.prices[shop] = self.pins[shop] = price

    @rule(saying=sayings)
    def add_a_review(self, saying):
        _, ids = self.stored()
        if saying[0] in ids and saying not in ids:
            given = review_row(f"new-{next(self.fresh_ids)}", ids[saying[0]], saying)
            counts = self.data_set.update([], [given])
            # A commonplace under a new id may be someone else's, and is let in.
            if counts == {"held back": 1}:
                assert saying in self.taken_down
                return
            assert saying not in self.taken_down or saying[1] == "Great!"
            self.data_set.undo() if saying in self.taken_down else self.remember_review(saying)

    def remember_review(self, saying):
        self.history.append((saying, None, None, False))
        self.live.said.add(saying)
        self.pins[saying] = True

    @rule(number=st.integers(0, 30))
    def delete(self, number):
        ids = self.stored()[1]
        if things := sorted((each for each in ids if each != ("Lantern", 700)), key=str):
            thing = things[number % len(things)]
            self.data_set.delete("places" if thing in SHOPS else "reviews", ids[thing])
            self.taken_down.add(thing)
            self.pins = {k: v for k, v in self.pins.items() if thing not in (k, k[0])}
            for world in filter(None, (self.live, self.previous)):
                world.drop(thing)

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        thing, price, was_pinned, built_since = self.history.pop()
        self.data_set.undo()
        if self.taken_down & {thing, thing[0]}:
            return
        is_pinned, stored = self.pins.pop(thing, None), self.stored()[0]
        if was_pinned and is_pinned:
            self.pins[thing] = was_pinned
        if price is None:
            self.undone |= {thing, *(each for each in self.live.said if each[0] == thing)}
            if self.previous:
                self.undone |= {each for each in self.previous.said if each[0] == thing}
            if is_pinned and not (built_since and thing in self.in_files_at_build):
                self.live.drop(thing)
        elif not built_since:
            self.live.prices[thing] = price
        elif thing in self.live.prices:
            # It has its earlier price, or the one that the files of a later build gave it.
            self.live.prices[thing] = stored.prices[thing]
            assert not (was_pinned and is_pinned) or stored.prices[thing] == was_pinned

    undone = frozenset()

    def drift_m(self, shop):
        places, _ = self.data_set.read()
        live = [each for each in places if shop_of(each) == shop]
        return round((live[0].lat - place("x").lat) * 111_195 - shop[1]) if live else 0

    def stored(self):
        """What is live in the model's terms, and the id of each thing."""
        places, reviews = self.data_set.read()
        owners = {each.id: shop_of(each) for each in places}
        who = {"2024-05-20": "ann", "2024-06-21": "bob"}
        said = {(owners[each.place_id], each.text, who[each.date]): each.id for each in reviews}
        assert (len({*owners.values()}), len(said)) == (len(places), len(reviews)), "doubled"
        world = World({shop_of(each): each.price for each in places}, set(said))
        return world, {shop: id for id, shop in owners.items()} | said

    @invariant()
    def nothing_is_lost_or_revived(self):
        stored = self.stored()[0]
        assert stored == self.live
        assert not self.taken_down & {*stored.prices, *stored.said}
        assert all(stored.prices[shop] == self.pins[shop] for shop in SHOPS & self.pins.keys())
