"""The one vocabulary of kinds of place."""
