import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.records import Review
from indexer.sentiment import reasons
from indexer.sentiment.reasons import Reason, reasons_of_places
from indexer.sentiment.training import train
from tests.support.opinions import opinions

MODEL = train([], [])


def reviews(*texts, **fields):
    return [Review(id="", place_id="", text=text, **fields) for text in texts]


def reasons_of(written, model=MODEL):
    labels, _ = model.label([review.text for review in written])
    return reasons_of_places([written], [labels], model)[0]


def phrases(found):
    return [[(reason.phrase, reason.count) for reason in side] for side in found]


def test_phrases_are_counted_by_review_and_quoted():
    praise, complaints = reasons_of(
        reviews(
            "We came by bike. Friendly staff! Friendly staff, I say.",
            "Such friendly staff, and the dumplings are wonderful.",
            "I love the dumplings.",
            "It was a Tuesday. The rice was not very fresh. We left.",
        )
    )
    assert phrases([praise]) == [[("friendly staff", 2), ("dumplings", 2)]]
    assert complaints == [Reason("not very fresh", 1, "The rice was not very fresh.")]


def test_a_bare_verdict_or_a_passing_topic_is_no_reason():
    assert reasons_of(reviews("Great place! Will be back.", "My uncle loved it.")) == ([], [])


def test_a_hedge_is_no_complaint():
    found = reasons_of(
        reviews(*["Not sure why it is so awful. I have had better. Rude staff."] * 2)
    )
    assert phrases(found) == [[], [("rude staff", 2)]]


def test_stars_overrule_sarcasm():
    assert reasons_of(reviews("What delicious soup, ha.", stars=1)) == ([], [])


def test_a_topic_goes_to_the_side_that_names_it_more():
    written = reviews(*["The noodles were great."] * 3, *["The noodles were awful."] * 2)
    assert phrases(reasons_of(written)) == [[("noodles", 3)], []]


def test_only_the_newest_reviews_of_a_busy_place_are_read(monkeypatch):
    monkeypatch.setattr(reasons, "MAX_REVIEWS", 3)
    written = reviews(*["Tasty pie."] * 3, date="2024-01-01")
    written += reviews(*["Stale pie."] * 9, date="2020-01-01")
    assert phrases(reasons_of(written)) == [[("tasty pie", 3)], []]


def test_chinese_has_reasons():
    texts = ["味道很好，送得很快", "太难吃了，送得太慢"] * 20
    praise, complaints = reasons_of(reviews(*texts), train(texts, [1, -1] * 20))
    assert praise[0].phrase in texts[0]
    assert complaints[0].phrase in texts[1]


def test_the_papers_model_gives_reasons_too():
    model = train(*opinions(100), method="paper")
    assert phrases(reasons_of(reviews("The pie was delicious."), model)) == [[("delicious", 1)], []]


@pytest.mark.parametrize("padding", ["and then some more ", "x", "长"])
def test_a_quotation_is_short_and_holds_its_phrase(padding):
    (reason,), _ = reasons_of(reviews(f"{padding * 200}, crispy waffles, {padding * 200}"))
    assert len(reason.quotation) <= reasons.MAX_QUOTATION_CHARACTERS
    assert reason.phrase in reason.quotation


words = st.sampled_from(["tasty", "stale", "pie", "tea", "not", "the", "great", ".", ",", "😍"])


@settings(deadline=None)
@given(st.lists(st.lists(st.lists(words).map(" ".join), max_size=4), max_size=4))
def test_places_do_not_affect_each_other(places):
    written = [reviews(*texts) for texts in places]
    labels = [MODEL.label(texts)[0] for texts in places]
    assert reasons_of_places(written, labels, MODEL) == [reasons_of(own) for own in written]
