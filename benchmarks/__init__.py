"""Measurements of speed and quality. Each module is one command."""
