"""The TREC Contextual Suggestion track's collection, joined with saved answers and pages."""
