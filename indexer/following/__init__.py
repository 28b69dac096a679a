"""Knowing a place or a review again under another id, from fingerprints that hold no text."""
