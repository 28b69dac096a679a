"""Named places from OpenStreetMap."""
