"""Everything that happens during a request."""
