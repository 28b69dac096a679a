"""Creates indices, stored scripts and search templates from the files that define them."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import orjson
from elasticsearch import Elasticsearch

from indexer.engine.indices import create_index
from indexer.errors import InputError

Json = dict[str, Any]

_STORED_SCRIPTS = (
    "by_signal",
    "confirmed",
    "fame",
    "nearness",
    "paper_distance",
    "paper_match",
    "paper_term",
    "track_record",
    "tuned_place",
)
# Where each scripted similarity's sources go. The engine takes these inline only.
_SIMILARITY_SCRIPTS = {
    ("paper", "weight_script"): "paper_term_weight",
    ("paper", "script"): "paper_similarity",
    ("name", "script"): "name_similarity",
    ("review", "script"): "review_similarity",
}
# The engine's stemmer for each language that --language takes, or None where it has none.
_STEMMERS = orjson.loads((files("es_mappings") / "stemmers.json").read_bytes())
LANGUAGES = tuple(sorted(_STEMMERS))


def check_language(language: str) -> None:
    if language not in _STEMMERS:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}, not '{language}'.")


def create_indices(
    client: Elasticsearch,
    places_index: str,
    reviews_index: str,
    *,
    language: str,
    shards: int,
    replicas: int | None,
    meta: Json,
) -> None:
    """Two empty indices that analyse words alike. `replicas=None` means one if there is room."""
    places, reviews = _definition("places"), _definition("reviews")
    for (similarity, role), script in _SIMILARITY_SCRIPTS.items():
        places["settings"]["index"]["similarity"][similarity][role]["source"] = script_text(script)
    analysis = _analysis(places["settings"]["analysis"], language)
    reviews["mappings"]["properties"]["text"]["analyzer"] = "words"
    for index, body in ((places_index, places), (reviews_index, reviews)):
        own = body.get("settings", {}).get("index", {})
        settings = {"index": {**own, "number_of_shards": shards}} | analysis
        create_index(client, index, settings, body["mappings"] | {"_meta": meta}, replicas=replicas)


def install_scripts(client: Elasticsearch) -> None:
    """Store the ranking scripts under ids that carry their hash, and the analysts' templates."""
    for name in _STORED_SCRIPTS:
        _store(client, script_id(name), "painless", script_text(name))
    for name, file in _templates().items():
        template = re.sub(
            r'"id": "worthwalk-(\w+)"',
            lambda reference: f'"id": "{script_id(reference[1])}"',
            file.read_text(encoding="utf-8"),
        )
        _store(client, name, "mustache", template)


def _store(client: Elasticsearch, id: str, lang: str, source: str) -> None:
    """Storing compiles the script and changes the cluster's state, even if it is the same."""
    stored = client.options(ignore_status=404).get_script(id=id).body
    if stored.get("script", {}).get("source") != source:
        client.put_script(id=id, script={"lang": lang, "source": source})


def stored_script_ids() -> list[str]:
    return [*map(script_id, _STORED_SCRIPTS), *_templates()]


@cache
def script_id(name: str) -> str:
    """Changes with the script's text, so two releases can share a cluster."""
    return f"worthwalk-{name}-{hashlib.sha256(script_text(name).encode()).hexdigest()[:10]}"


def script_text(name: str) -> str:
    """A script's source. Painless has no imports, so `// include NAME` pastes in a file."""
    text = (files("painless_scripts") / f"{name}.painless").read_text(encoding="utf-8")
    return re.sub(r"(?m)^// include (\w+)$", lambda line: script_text(line[1]), text)


def _templates() -> dict[str, Traversable]:
    folder = files("es_mappings") / "templates"
    return {file.name.removesuffix(".mustache"): file for file in folder.iterdir()}


def _definition(name: str) -> Json:
    definition: Json = orjson.loads((files("es_mappings") / f"{name}.json").read_bytes())
    return definition


def _analysis(analysis: Json, language: str) -> Json:
    check_language(language)
    if stemmer := _STEMMERS[language]:
        analysis["filter"]["stem"]["language"] = stemmer
    else:
        for analyzer in analysis["analyzer"].values():
            analyzer["filter"] = [each for each in analyzer["filter"] if each != "stem"]
    return {"analysis": analysis}
