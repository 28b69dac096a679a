"""What every writer shares: its turn, the models that describe places, and catching up."""
