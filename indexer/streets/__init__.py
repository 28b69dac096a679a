"""From OpenStreetMap to the arrays that routing reads."""
