import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV

from indexer.sentiment.estimator import ItemsetClassifier, SentimentClassifier
from tests.support.opinions import opinions


def test_it_works_in_a_grid_search():
    search = GridSearchCV(SentimentClassifier(), {"method": ["mdl", "paper"]}, cv=2)
    assert search.fit(*opinions(80)).cv_results_["mean_test_score"].min() > 0.9


@pytest.mark.parametrize(
    ("good", "bad"), [(1, 0), (True, False), ("positive", "negative"), ("good", "poor"), (5, 1)]
)
def test_the_lexicon_is_on_the_side_that_the_names_say(good, bad):
    classifier = SentimentClassifier().fit(["Tasty pie", "Stale pie"], [good, bad])
    texts = ["Wonderful tea", "Horrible tea"]
    assert classifier.predict(texts).tolist() == [good, bad]
    chances = classifier.predict_proba(texts)
    assert classifier.classes_[chances.argmax(axis=1)].tolist() == [good, bad]
    assert chances.sum(axis=1) == pytest.approx(np.ones(2))


def test_krimp_separates_any_number_of_classes_by_their_patterns():
    # Every class has every item equally often: only the patterns differ.
    rows = {"x": ["ab", "cd"], "y": ["ac", "bd"], "z": ["ad", "bc"]}
    transactions, classes = zip(*((row, name) for name in rows for row in rows[name]), strict=True)
    classifier = ItemsetClassifier().fit(transactions * 20, classes * 20)
    assert tuple(classifier.predict([f"{row}?" for row in transactions])) == classes
