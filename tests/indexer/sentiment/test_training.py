import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.records import Review
from indexer.sentiment import training
from indexer.sentiment.loading import load_sentiment_model
from indexer.sentiment.paper import truncated
from indexer.sentiment.training import train, train_on_reviews
from tests.support.opinions import ENGLISH, INVENTED, TOPICS, opinions


@pytest.fixture(scope="module", params=["mdl", "paper"])
def model(request):
    return train(*opinions(200), method=request.param)


def labels_of(model, *texts):
    return model.label(texts)[0].tolist()


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Lovely terrace and friendly staff.", 1),
        ("The soup was not good.", -1),
        ("Not bad at all!", 1),
        ("Nice view, but the food was bland.", -1),
        ("Bland view, but the food was nice.", 1),
        ("I don't think we will go back.", -1),
        ("The pie is to die for.", 1),
        ("😍😍", 1),
        ("🤮", -1),
        ("", 0),
        ("🚲🚲 ?!", 0),
        ("It is on the corner.", 0),
        ("I ordered the soup.", 0),
        ("Die Suppe war da.", 0),
    ],
)
def test_with_no_training_the_lexicon_decides(text, label):
    assert labels_of(train_on_reviews([]), text) == [label]


def test_a_language_with_no_lexicon_or_stars_knows_only_emoji():
    model = train_on_reviews([], language="finnish")
    assert labels_of(model, "Vaikea päihittää", "Herkullista 😋") == [0, 1]


@pytest.mark.parametrize("stars", [None, 1, 3, 5])
def test_one_class_or_none_still_tells_good_from_bad(stars):
    reviews = [Review(id="", place_id="", text=text, stars=stars) for text in opinions(40)[0]]
    assert labels_of(train_on_reviews(reviews), "Great pie.", "Awful pie.", "Pie.") == [1, -1, 0]


def test_one_complaint_among_many_does_not_spoil_the_lexicon():
    texts = [text for text, side in zip(*opinions(600), strict=True) if side > 0]
    model = train([*texts, "The soup and the garden were awful."], [1] * len(texts) + [-1])
    assert labels_of(model, "Nice soup and a nice garden.", "The waiter was slow.") == [1, -1]


def test_stars_teach_words_that_no_lexicon_has():
    texts, sides = opinions(60, INVENTED)
    reviews = [
        Review(id="", place_id="", text=text, stars=3 + side * (1 + row % 3 // 2))
        for row, (text, side) in enumerate(zip(texts, sides, strict=True))
    ]
    assert labels_of(train_on_reviews(reviews), "so florpish", "so grundy", "so blip") == [1, -1, 0]


def test_enough_rows_overrule_the_lexicon():
    model = train(*opinions(200, {1: ["sick", "filthy"], -1: ["tame", "polite"]}))
    assert labels_of(model, "That was filthy.", "That was polite.") == [1, -1]


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_chinese_is_learnt_from_its_own_rows(language):
    texts = ["这家面很好吃", "送得很快，好吃", "这家面不好吃", "太慢了，不好吃"] * 10
    model = train(texts, [1, 1, -1, -1] * 10, language=language)
    assert labels_of(model, "饺子很好吃", "饺子不好吃") == [1, -1]


def test_a_pattern_says_what_its_items_do_not():
    texts = ["icy beer", "hot soup", "hot beer", "icy soup"] * 50
    model = train(texts, [1, 1, -1, -1] * 50)
    assert labels_of(model, *texts[:4]) == [1, 1, -1, -1]
    assert set(model.explain("icy soup")[0].items) == {"icy", "soup"}


def test_both_methods_label_unseen_rows(model):
    texts, labels = opinions(50, seed=1)
    assert labels_of(model, *texts) == labels


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([*TOPICS, *ENGLISH[1], *ENGLISH[-1], "but", ",", ".", "zz"])))
def test_the_reasons_add_up_to_the_margin(model, words):
    text = " ".join(words)
    assert sum(one.bits for one in model.explain(text)) == pytest.approx(model.label([text])[1][0])


def test_the_default_tables_are_prefix_codes():
    assert np.all(np.exp2(-train(*opinions(200)).code_bits).sum(axis=1) <= 1)


def test_odd_reviews_do_no_harm(model):
    megabyte = 1_000_000
    odd = ["", " ", "\0\ud800", "😀" * 1000, "a" * megabyte, "but x " * (megabyte // 6)]
    labels, margins = model.label([*odd, "The pie was awful. " * (megabyte // 19)])
    assert np.isfinite(margins).all()
    assert (labels[0], labels[1], labels[-1]) == (0, 0, -1)
    assert model.label([])[0].shape == (0,)


def test_threads_share_a_model(model):
    parts = [opinions(300, seed=seed)[0] for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda texts: model.label(texts)[1].tolist(), parts))
    assert together == [model.label(texts)[1].tolist() for texts in parts]


def test_training_reads_a_bounded_sample(monkeypatch):
    monkeypatch.setitem(training.MAX_ROWS, "mdl", 100)
    model = train(["florpish", "grundy"] * 5_000, [1, -1] * 5_000)
    assert model.usages.sum() == 100


def test_the_paper_method_is_algorithm_1():
    texts = ["red wine", "red wine and soup", "soup", "grey tea"]
    model = train(texts, [1, 1, -1, -1], method="paper")
    # Usages plus one: "red wine" has 1 of the negative table's 5, and 2 of the positive one's 6,
    # which includes {red wine, soup}. "jam" is new, and has 1 in both.
    assert model.label(["Red wine, and jam"])[1] == pytest.approx(np.log2(5 * 5 / (3 * 6)))
    assert truncated(["d", "b", "a", "c"], 0.5) == ["a", "b"]


def test_the_paper_method_survives_long_alike_reviews():
    chance, words = random.Random(0), [f"w{number}" for number in range(40)]
    texts = [", ".join([*chance.sample(words, 34), end]) for end in ["up1", "down1"] * 60]
    model = train(texts, [1, -1] * 60, method="paper")
    assert all(0 < table.candidates < 100_000 for table in model.tables())


def test_a_saved_model_labels_alike(model, tmp_path):
    model.save(tmp_path / "model.json")
    texts = opinions(30, seed=2)[0]
    loaded = load_sentiment_model(tmp_path / "model.json")
    assert loaded.label(texts)[1].tolist() == model.label(texts)[1].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer"),
        ({"format": "other"}, "not a whole"),
        ({"items": ["one"]}, "not a whole"),
        ({"tables": None}, "not a whole"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(model, tmp_path, change, message):
    path = tmp_path / "model.json"
    model.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        load_sentiment_model(path)
