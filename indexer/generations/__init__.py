"""What a build stores, in the cluster and on disk, and how a host finds the live one."""

from indexer.generations.generation import Generation, live_generation

__all__ = ["Generation", "live_generation"]
