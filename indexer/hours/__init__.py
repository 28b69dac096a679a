"""Opening hours in OpenStreetMap's syntax: `rules` checks them, and `open_times` reads them."""
