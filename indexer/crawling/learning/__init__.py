"""What saved pages say of places."""
