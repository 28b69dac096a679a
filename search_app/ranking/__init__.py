"""From words and a position to one request that the engine scores."""
