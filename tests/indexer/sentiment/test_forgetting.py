import pytest

from indexer.sentiment.forgetting import LearntItems
from indexer.sentiment.training import train

KEPT = ["Florp soup, blip tea", "Florp soup", "Smork soup, grubby cups", "Smork tea, grubby cups"]
GONE = "Quarzblat, smork tea"


@pytest.mark.parametrize("method", ["mdl", "paper"])
def test_a_model_forgets_a_word_and_labels_the_rest_as_before(method):
    model = train([*KEPT, GONE] * 12, [1, 1, -1, -1, -1] * 12, method=method)
    learnt = LearntItems(model)
    own = learnt.found_in([GONE]) - learnt.found_in(KEPT)
    assert own == {"quarzblat"}
    smaller = learnt.model_without(own)
    assert b"quarzblat" in model.as_bytes()
    assert b"quarzblat" not in smaller.as_bytes()
    assert smaller.label(KEPT)[0].tolist() == model.label(KEPT)[0].tolist() == [1, 1, -1, -1]
