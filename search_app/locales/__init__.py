"""Sentences in the visitor's language, units and clock."""
