"""From a record's cells, as people type them, to our values."""
