"""The live generation, and every call to the engine."""
