"""Places from OpenStreetMap."""
