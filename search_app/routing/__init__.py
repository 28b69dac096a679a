"""Distances, routes and outlines over the street graph."""

from typing import Literal

Algorithm = Literal["dijkstra", "astar", "yen"]
