"""The HTTP API and the page: a thin layer over the Python API."""
