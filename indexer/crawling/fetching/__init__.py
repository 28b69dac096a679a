"""Asking strangers’ servers for pages, safely and politely."""
