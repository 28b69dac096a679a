"""What reviews say of many places at once: by group, by year and by map cell."""
