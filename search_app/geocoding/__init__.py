"""From words to positions and back: addresses, streets, areas and named places."""
