"""Updates and take-downs in the live generation."""
