"""Which generation is live, asked without fetching its files."""

from indexer.generations.generation import live_manifest


def live_version(client, settings):
    manifest = live_manifest(client, settings.name)
    return manifest.id, manifest.revision
