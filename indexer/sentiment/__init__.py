"""What reviews say: code tables that label them, and what follows for a place."""
