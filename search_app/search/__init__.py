"""Finding places: searches, completions, one place in full, and the sentiment map."""
