"""Routing: agreement with OSRM, and speed beside routingkit-cch, networkx, scipy and OSMnx.

python -m benchmarks.routing --data FOLDER [--only quality|speed|build] [--osrm-ends FOLDER]
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.routing_quality import report_agreement
from benchmarks.routing_speed import report_building, report_speed

PARTS: dict[str, Callable[[Path], None]] = {
    "quality": report_agreement,
    "speed": report_speed,
    "build": report_building,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds osm/")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--osrm-ends", type=Path, help="as routing_osrm_ends.py records them")
    options = parser.parse_args()
    parts = PARTS | {"quality": lambda folder: report_agreement(folder, options.osrm_ends)}
    for name, report in parts.items():
        if options.only in (None, name):
            report(options.data / "osm")


if __name__ == "__main__":
    main()
