"""Which of the cluster's indices are this data set's, and which generation is live."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from elasticsearch import Elasticsearch

from indexer.generations.manifest import Manifest, is_marked, manifest_in
from indexer.generations.names import aliases, control_index, generation_id_in, index_name


@dataclass(frozen=True)
class Inventory:
    """An index is ours only if it is both named and marked as ours."""

    indices: Mapping[str, list[str]]  # by generation
    whole: Mapping[str, Manifest]  # the generations whose build finished
    alias_targets: Mapping[str, list[str]]
    taken: list[str]  # names that we need and someone else uses
    has_control: bool
    live: Manifest | None

    @property
    def fallback(self) -> Manifest | None:
        """Where a rollback goes: the one before, or the last one live if the alias is lost."""
        if self.live is not None:
            return self.whole.get(self.live.previous or "")
        published = [each for each in self.whole.values() if each.published_at]
        return max(published, key=lambda each: each.published_at, default=None)

    @property
    def current(self) -> Manifest | None:
        """The live generation, or the last one live if the alias is lost."""
        return self.live or self.fallback

    @property
    def leftovers(self) -> list[str]:
        """Generations that nothing will read again, or that a running build is writing."""
        kept = {each.id for each in (self.live, self.fallback) if each is not None}
        if self.live is None:
            kept |= self.whole.keys()
        return sorted(self.indices.keys() - kept)


def take_inventory(client: Elasticsearch, name: str) -> Inventory:
    found = client.indices.get(
        index=f"{name},{name}.*",
        ignore_unavailable=True,
        expand_wildcards="open,closed,hidden",
        # Every index has a uuid, so those with no mark and no alias are listed too.
        filter_path="*.aliases,*.mappings._meta,*.settings.index.uuid",
    ).body
    our_aliases = set(aliases(name).values())
    indices, alias_targets, whole = defaultdict(list), defaultdict(list), {}
    taken, has_control = set(), False
    for index, described in found.items():
        meta = described.get("mappings", {}).get("_meta", {})
        marked = is_marked(name, meta)
        generation_id = generation_id_in(name, index) if marked else None
        answers_to = {index, *described.get("aliases", ())}
        if generation_id is not None:
            indices[generation_id].append(index)
            for alias in answers_to & our_aliases:
                alias_targets[alias].append(index)
            if (manifest := manifest_in(name, meta)) and manifest.id == generation_id:
                whole[generation_id] = manifest
        elif marked and index == control_index(name):
            has_control = True
        else:
            taken |= answers_to & {*our_aliases, control_index(name)}
    live = next(
        (
            each
            for each in whole.values()
            if alias_targets.get(name) == [index_name(name, each.id, "places")]
        ),
        None,
    )
    return Inventory(dict(indices), whole, dict(alias_targets), sorted(taken), has_control, live)
