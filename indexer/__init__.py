"""Everything that happens before a request, and the formats it stores."""
