import random

import numpy as np
import pytest

from indexer.errors import InputError
from indexer.sentiment.evaluation.experiments import Design, evaluate
from indexer.sentiment.evaluation.measures import Measures
from indexer.sentiment.evaluation.methods import TRAINERS, truncate_texts
from tests.support.opinions import INVENTED, opinions


def run(texts, labels, **plan):
    return evaluate(texts, np.array(labels), Design(**plan))


def test_measures_count_no_label_as_an_error():
    truth, labels = np.array([1, 1, 1, 1, -1, -1]), np.array([1, 1, 1, 0, -1, 1])
    assert Measures.of(truth, labels) == Measures(
        4 / 6, 5 / 8, 3 / 4, 3 / 4, 3 / 4, 1 / 2, 4 / 6, 1 / 6
    )


def test_every_method_runs_and_each_row_is_tested_once():
    texts, labels = opinions(100, INVENTED)
    outcomes = run([*texts, "neutral"], [*labels, 0], methods=list(TRAINERS), folds=[2])
    for outcome in outcomes:
        assert sorted(outcome.rows) == list(range(100))
        learns = outcome.method not in ("majority", "vader")
        assert outcome.measures.accuracy > 0.9 if learns else outcome.measures.accuracy == 0.5


def test_unseen_rows_are_unseen():
    chance = random.Random(0)
    texts = [f"w{chance.getrandbits(40)}" for _ in range(100)]
    unseen, seen = run(texts, [1, -1] * 50, methods=["mdl"], seen=True)
    assert (unseen.measures.unlabelled, seen.measures.accuracy) == (1, 1)


def test_the_train_size_is_exact_and_holds_both_classes():
    texts = opinions(100)[0]
    (outcome,) = run(texts, [-1] * 5 + [1] * 95, methods=["paper"], train_size=6)
    assert [table.transactions for table in outcome.code_tables] == [1, 5]


def test_truncation_keeps_the_words_that_sort_first():
    assert truncate_texts(["Dill, cod, Ale. Bun", ""], 0.5) == ["    ,    , Ale. Bun", ""]


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"methods": ["magic"]}, "no method"),
        ({"folds": [11]}, "11 rows of each class"),
        ({"train_size": 17}, "only 16 rows"),
        ({"train_size": 0, "methods": ["paper"]}, "at least 2"),
    ],
)
def test_an_impossible_plan_says_why(plan, message):
    with pytest.raises(InputError, match=message):
        run(*opinions(20), **plan)
