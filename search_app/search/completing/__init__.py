"""The sources of completions, and the one scale that they are scored on."""
