"""The classifiers that an experiment compares, each as a function that trains it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from indexer.arrays import Array
from indexer.sentiment.mdl import MdlModel
from indexer.sentiment.model import SentimentModel
from indexer.sentiment.paper import PaperModel, truncated
from indexer.sentiment.training import METHODS, train
from indexer.text.tokens import FULL_STOP, PAUSE, tokenize

MAX_KERNEL_ROWS = 3_000  # an RBF SVM's time grows with the square of its training rows
UNTRAINED = ("mdl", "vader")  # these need no training rows
_RIVALS = ("naive-bayes", "linear-svm", "rbf-svm", "decision-tree")  # those of the paper
DEFAULT_METHODS = (*METHODS, "majority", *_RIVALS)


@dataclass(frozen=True, slots=True)
class Trained:
    # Takes texts and a truncation. Gives labels (1, -1 or 0) and, from code tables, margins.
    label: Callable[[Sequence[str], float], tuple[Array, Array | None]]
    model: SentimentModel | None = None


Trainer = Callable[[Sequence[str], Array, str], Trained]


def truncate_texts(texts: Sequence[str], delta: float) -> Sequence[str]:
    """Truncation for methods that read text: the words that it drops are blanked out."""
    if not delta:
        return texts
    tokens = tokenize(texts)
    characters = list(tokens.text)
    shortened = []
    for first, end in zip(tokens.text_starts[:-1], tokens.text_starts[1:], strict=True):
        words = {
            at: tokens.spell(at, at + 1)
            for at in range(first, end)
            if tokens.kinds[at] not in (PAUSE, FULL_STOP)
        }
        kept = set(truncated(list(words.values()), delta))
        for at in (at for at, word in words.items() if word not in kept):
            begin, stop = tokens.begins[at], tokens.ends[at]
            characters[begin:stop] = " " * (stop - begin)
        span = characters[tokens.begins[first] : tokens.ends[end - 1]] if end > first else []
        shortened.append("".join(span))
    return shortened


def _code_tables(method: str, texts: Sequence[str], labels: Array, language: str) -> Trained:
    model = train(texts, labels, method=method, language=language)
    if isinstance(model, PaperModel):
        return Trained(model.label, model)
    return Trained(lambda texts, delta: model.label(truncate_texts(texts, delta)), model)


def _on_text(predict: Callable[[Sequence[str]], Any]) -> Trained:
    return Trained(lambda texts, delta: (np.asarray(predict(truncate_texts(texts, delta))), None))


def _majority(texts: Sequence[str], labels: Array, language: str) -> Trained:
    winner = 1 if labels.sum() >= 0 else -1
    return Trained(lambda texts, delta: (np.full(len(texts), winner), None))


def pipeline_of(method: str) -> Any:
    """scikit-learn's defaults, except that both classes count equally, as they do in `mdl`."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC, LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    word: dict[str, Any] = {"token_pattern": r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u9fff]+"}
    balanced: dict[str, Any] = {"class_weight": "balanced", "random_state": 0}
    tf_idf = functools.partial(TfidfVectorizer, sublinear_tf=True)
    steps = {
        "naive-bayes": (CountVectorizer(**word), MultinomialNB(fit_prior=False)),
        "linear-svm": (tf_idf(ngram_range=(1, 2), **word), LinearSVC(**balanced)),
        "rbf-svm": (tf_idf(**word), SVC(**balanced)),
        "decision-tree": (
            CountVectorizer(**word),
            DecisionTreeClassifier(criterion="entropy", **balanced),
        ),
        "character-svm": (tf_idf(analyzer="char", ngram_range=(1, 3)), LinearSVC(**balanced)),
    }
    return make_pipeline(*steps[method])


def _scikit(method: str, texts: Sequence[str], labels: Array, language: str) -> Trained:
    rows = MAX_KERNEL_ROWS if method == "rbf-svm" else None
    try:
        return _on_text(pipeline_of(method).fit(texts[:rows], labels[:rows]).predict)
    except ValueError:  # no words at all, or only one class among the rows that it may use
        return _majority(texts, labels, language)


def _svm_on_our_features(texts: Sequence[str], labels: Array, language: str) -> Trained:
    """Our codes and their weights, and the lexicon's margin: all that `mdl` is given."""
    from scipy import sparse
    from sklearn.svm import LinearSVC

    from indexer.sentiment.fitting import encode_all

    model, prior = train(texts, labels, language=language), train([], [], language=language)
    assert isinstance(model, MdlModel)

    def features(texts: Sequence[str]) -> Any:
        shares, _ = encode_all(model.codebook, texts, np.zeros(len(texts), bool))
        lexicon = sparse.csr_array(prior.label(texts)[1][:, None])
        matrix = sparse.hstack([shares, lexicon], format="csr")
        matrix.sum_duplicates()
        cells = (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
        return sparse.csr_array(cells, shape=matrix.shape)

    svm = LinearSVC(C=0.1, class_weight="balanced", max_iter=10_000, random_state=0)
    svm.fit(features(texts), labels)
    return _on_text(lambda texts: svm.predict(features(texts)))


def _vader(texts: Sequence[str], labels: Array, language: str) -> Trained:
    """A compound score of 0 counts as negative, which serves VADER better than no label."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    scores = SentimentIntensityAnalyzer().polarity_scores
    return _on_text(lambda texts: [1 if scores(text)["compound"] > 0 else -1 for text in texts])


TRAINERS: dict[str, Trainer] = {
    **{name: functools.partial(_code_tables, name) for name in METHODS},
    "majority": _majority,
    **{name: functools.partial(_scikit, name) for name in (*_RIVALS, "character-svm")},
    "own-features-svm": _svm_on_our_features,
    "vader": _vader,
}
