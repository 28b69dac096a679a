"""Distances, routes and outlines: along the streets, or in straight lines."""
