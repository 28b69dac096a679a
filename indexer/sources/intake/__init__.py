"""Gathering the places and reviews of every source into one catalog."""
