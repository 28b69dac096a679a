"""A day out: stops chosen for one person, in an order that can be travelled."""
