"""Distances, routes and outlines over the street graph."""
