"""Record where OSRM snaps the ends of each pair, for `benchmarks.routing --osrm-ends`.

It needs only osrm-bindings 26.10, whose wheels are for Python 3.12 and later:

python3.12 benchmarks/routing_osrm_ends.py FOLDER/osm ENDS_FOLDER
"""

import argparse
import csv
import importlib
import subprocess
import tempfile
from pathlib import Path
from typing import Any

osrm: Any = importlib.import_module("osrm")
INSTALLED = Path(osrm.__file__).parent


def record_ends(pairs: Path, output: Path) -> None:
    town, profile = pairs.stem.split(".osrm-")
    with tempfile.TemporaryDirectory() as scratch:
        extract, base = Path(scratch) / "map.osm.pbf", f"{scratch}/map.osrm"
        extract.symlink_to(pairs.with_name(f"{town}.osm.pbf").resolve())
        rules = INSTALLED / "share" / "profiles" / f"{profile}.lua"
        for program, *arguments in (
            ("extract", "-p", str(rules), str(extract)),
            ("contract", base),
        ):
            command = [str(INSTALLED / "bin" / f"osrm-{program}"), *arguments]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        engine = osrm.OSRM(base)
        with pairs.open() as source, output.open("w", newline="") as target:
            header, *rows = csv.reader(source)
            writer = csv.writer(target)
            writer.writerow(header)
            for row in rows:
                lat, lon, to_lat, to_lon = map(float, row[:4])
                answer = engine.Route(
                    osrm.RouteParameters(coordinates=[(lon, lat), (to_lon, to_lat)])
                )
                ends = [each["location"][i] for each in answer["waypoints"] for i in (1, 0)]
                writer.writerow([*ends, answer["routes"][0]["distance"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("osm", type=Path, help="the folder of extracts and pairs")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    for pairs in options.osm.glob("*.osrm-*.csv"):
        record_ends(pairs, options.output / pairs.name)


if __name__ == "__main__":
    main()
