import json
from pathlib import Path

import pytest

from indexer.engine.schema import LANGUAGES, create_indices, script_text


def definition(kind):
    return json.loads(Path(f"es_mappings/{kind}.json").read_bytes())


@pytest.mark.parametrize("kind", ["places", "reviews"])
def test_a_definition_works_as_it_is(client, settings, kind):
    assert client.indices.create(index=settings.name, **definition(kind))["acknowledged"]


def test_the_similarities_in_the_definition_are_those_in_the_script_files():
    similarities = definition("places")["settings"]["index"]["similarity"]
    inline = {
        script["source"]
        for each in similarities.values()
        for role, script in each.items()
        if role != "type"
    }
    names = ("paper_term_weight", "paper_similarity", "name_similarity", "review_similarity")
    assert inline == {
        " ".join(line for line in script_text(name).splitlines() if not line.startswith("//"))
        for name in names
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_engine_knows_each_language(client, settings, language, monkeypatch):
    created = []
    started = {"shards_acknowledged": True}
    monkeypatch.setattr(client.indices, "create", lambda **body: created.append(body) or started)
    create_indices(client, "a", "b", language=language, shards=1, replicas=0, meta={})
    analysis = created[0]["settings"]["analysis"]
    chain = [analysis["filter"].get(each, each) for each in analysis["analyzer"]["words"]["filter"]]
    tokens = client.indices.analyze(tokenizer="standard", filter=chain, text="Pub")["tokens"]
    assert [each["token"] for each in tokens] == ["pub"]
