import pytest

import indexer
from indexer import values
from indexer.errors import EngineError
from indexer.generations.names import secret_index
from tests.support.stored_bytes import holding
from tests.support.worlds import index_world, place, stored_world

REVIEW = {"place_id": "a", "text": "Fine soup.", "user_id": "1234"}


def test_reviewers_are_keyed_with_a_secret_that_readers_never_meet(client, settings, tmp_path):
    index_world(settings, [place("a")], [REVIEW])
    indexer.export_index(settings, export := tmp_path / "export.jsonl")
    (review,) = stored_world(client, settings)[1].values()
    secret = client.get(index=secret_index(settings.name), id="secret")["_source"]["value"]
    for hidden in (secret, values.digest("1234")):
        assert holding(client, settings, hidden) == []
        assert hidden not in export.read_text()
    assert export.stat().st_mode & 0o077 == 0

    index_world(settings, export, [REVIEW])
    assert list(stored_world(client, settings)[1].values()) == [review]

    client.indices.delete(index=secret_index(settings.name))
    with pytest.raises(EngineError, match=r"secret .* is lost"):
        indexer.update_index(settings, reviews=[REVIEW])
    assert "is lost" in indexer.diagnose(settings)[0].problem
    indexer.upgrade_index(settings, new_secret=True)
    index_world(settings, [place("a")], [REVIEW])
    (again,) = stored_world(client, settings)[1].values()
    assert again.id != review.id
    assert again.reviewer != review.reviewer
