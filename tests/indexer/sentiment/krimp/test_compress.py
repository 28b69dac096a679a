"""The bit-parallel search, against KRIMP written out plainly."""

import random
from collections import Counter
from itertools import combinations
from math import log2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.sentiment.krimp.bitmaps import Bitmaps
from indexer.sentiment.krimp.code_table import Coverer
from indexer.sentiment.krimp.compress import krimp
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.krimp.mining import TooManyCandidatesError, mine_candidates
from indexer.sentiment.krimp.selection import Selection
from indexer.sentiment.krimp.slim import slim

ITEMS = 7
itemsets = st.frozensets(st.integers(0, ITEMS - 1))
# Rows repeat, so that patterns pay and a database spans several blocks of 64.
databases = st.lists(st.tuples(itemsets, st.integers(1, 30)), max_size=12).map(
    lambda rows: [row for row, repeats in rows for _ in range(repeats)]
)
quick = settings(max_examples=60, deadline=None)


def support(rows, itemset):
    return sum(set(itemset) <= set(row) for row in rows)


def plain_cover(row, patterns):
    left, cover = set(row), []
    for pattern in patterns:
        if left >= set(pattern):
            left -= set(pattern)
            cover.append(pattern)
    return cover + [(item,) for item in sorted(left)]


def plain_usages(rows, patterns):
    ordered = sorted(patterns, key=lambda each: (-len(each), -support(rows, each), each))
    return Counter(code for row in rows for code in plain_cover(row, ordered))


def plain_bits(rows, patterns):
    usages, items = plain_usages(rows, patterns), Counter(item for row in rows for item in row)
    return sum(
        (usage + 1) * log2(usages.total() / usage)
        + sum(log2(items.total() / items[item]) for item in code)
        for code, usage in usages.items()
    )


def plain_candidates(rows, min_support, closed):
    every = [each for size in range(2, ITEMS + 1) for each in combinations(range(ITEMS), size)]
    supports = {each: count for each in every if (count := support(rows, each)) >= min_support}
    kept = [
        each
        for each, count in supports.items()
        if not closed or not any(set(each) < set(o) and n == count for o, n in supports.items())
    ]
    return sorted(kept, key=lambda each: (-supports[each], -len(each), each))


@quick
@given(databases, st.integers(1, 20), st.booleans())
def test_candidates_are_all_there_and_in_standard_order(rows, min_support, closed):
    bitmaps = Bitmaps.of(Itemsets.of(rows), ITEMS)
    found, order = mine_candidates(bitmaps, min_support=min_support, closed=closed)
    expected = plain_candidates(list(bitmaps.transactions), min_support, closed)
    assert list(found.take(order)) == expected


@quick
@given(databases)
def test_a_candidate_is_accepted_exactly_when_it_shortens_the_total(rows):
    bitmaps = Bitmaps.of(Itemsets.of(rows), ITEMS)
    rows, selection = list(bitmaps.transactions), Selection(bitmaps)
    for candidate in plain_candidates(rows, 1, closed=True):
        patterns = list(selection.table().patterns)
        before, with_it = plain_bits(rows, patterns), plain_bits(rows, [*patterns, candidate])
        accepted = selection.offer(Itemsets.of([candidate]), np.arange(1))
        assert accepted == (with_it < before - 1e-7)
        # Pruning can only shorten it further.
        assert selection.table().total_bits <= min(before, with_it) + 1e-6


@quick
@given(databases, st.sampled_from([krimp, slim]))
def test_the_sizes_of_a_finished_table_are_those_of_a_plain_cover(rows, search):
    # Numbered as the search numbers them, so that ties fall the same way.
    rows = list(Bitmaps.of(Itemsets.of(rows), ITEMS).transactions)
    table = search(Itemsets.of(rows), ITEMS)
    patterns, usages = list(table.patterns), plain_usages(rows, list(table.patterns))
    assert table.usages.tolist() == [usages[code] for code in [*zip(range(ITEMS)), *patterns]]
    assert table.total_bits == pytest.approx(plain_bits(rows, patterns))
    assert table.standard_bits == pytest.approx(plain_bits(rows, []))
    assert table.total_bits <= table.standard_bits + 1e-6


@quick
@given(
    st.lists(st.lists(st.integers(-1, ITEMS - 1), max_size=12), max_size=8),
    st.lists(itemsets.filter(lambda items: len(items) > 1), max_size=10, unique=True),
)
def test_a_cover_is_exact_disjoint_and_greedy(rows, patterns):
    patterns = Itemsets.of(patterns)
    starts = np.cumsum([0, *map(len, rows)])
    transactions = Itemsets(np.array([item for row in rows for item in row], np.int32), starts)
    codes = [*zip(range(ITEMS)), *patterns]
    for row, cover in zip(rows, Coverer(patterns, ITEMS).cover(transactions), strict=True):
        known = set(row) - {-1}
        assert sorted(item for code in cover for item in codes[code]) == sorted(known)
        assert sorted(codes[code] for code in cover) == sorted(plain_cover(known, patterns))


def test_pruning_drops_a_pattern_that_a_longer_one_has_replaced():
    rows = [(0, 1, 2)] * 30 + [(0, 1)] + [(0,), (1,), (3,)] * 10
    selection = Selection(Bitmaps.of(Itemsets.of(rows), 4))
    assert selection.offer(Itemsets.of([(0, 1), (0, 1, 2)]), np.arange(2)) == 2
    assert list(selection.table().patterns) == [(0, 1, 2)]


@pytest.mark.parametrize("search", [krimp, slim])
def test_a_table_outgrows_the_room_it_starts_with(search):
    chance = random.Random(0)
    planted = [tuple(range(3 * number, 3 * number + 3)) for number in range(400)]
    rows = [pattern for pattern in planted for _ in range(3)]
    rows += [sum(chance.sample(planted, 2), ()) for _ in range(100)]
    database = Itemsets.of(rows)
    table = search(database, 1200)
    assert set(planted) <= set(table.patterns)
    covered = np.bincount(table.coverer.cover(database).items, minlength=len(table.usages))
    assert covered.tolist() == table.usages.tolist()


def test_slim_copes_where_mining_blows_up():
    database = Itemsets.of([range(60)] * 5)
    with pytest.raises(TooManyCandidatesError, match="SLIM"):
        krimp(database, 60, closed=False, max_candidates=1_000)
    assert list(slim(database, 60).patterns) == [tuple(range(60))]


def test_a_database_past_the_memory_limit_is_refused():
    count = 150_000
    database = Itemsets(np.arange(count, dtype=np.int32), np.arange(count + 1))
    with pytest.raises(InputError, match="sample"):
        krimp(database, count)
