"""The map under the results: read from OpenStreetMap once, cut into tiles on request."""
