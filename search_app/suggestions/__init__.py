"""Suggestions: what this person should visit on this trip."""
