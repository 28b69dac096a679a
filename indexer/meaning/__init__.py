"""What words mean: the sentence model, what it is asked about, and what reviews vouch for."""
