import pytest

from indexer.sentiment.training import train
from tests.support.opinions import INVENTED, opinions
from tests.support.worlds import index_world, place, reviews_of


@pytest.mark.parametrize("method", ["mdl", "paper"])
def test_a_build_labels_with_the_model_it_is_given(settings, client, tmp_path, method):
    train(*opinions(60, INVENTED), method=method).save(tmp_path / "model.json")
    reviews = [
        *reviews_of("liked", "It was florpish.", "Florpish! Tasty pie."),
        *reviews_of("disliked", "It was grundy."),
    ]
    places = [place("liked"), place("disliked", east_m=200), place("unknown", east_m=400)]
    index_world(settings, places, reviews, sentiment_model=tmp_path / "model.json")
    stored = {each.id: client.get(index=settings.name, id=each.id)["_source"] for each in places}
    assert [source.get("sentiment") for source in stored.values()] == ["positive", "negative", None]
    assert {"phrase": "tasty pie", "count": 1, "quotation": "Tasty pie."} in stored["liked"][
        "praise"
    ]
