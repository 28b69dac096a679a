"""Every benchmark, each in a process of its own, as one Markdown report.

python -m benchmarks --data FOLDER [--large] [NAME...]
"""

import argparse
import subprocess
import sys
from pathlib import Path

USUAL = {
    "search": ["search"],
    "interfaces": ["interfaces"],
    "interfaces-small": ["interfaces", "--places", "1500", "--reviews", "10000"],
    "page": ["page"],
    "routing": ["routing"],
    "geocoding": ["geocoding"],
    "sentiment": ["sentiment"],
    "suggestions": ["suggestions"],
    "planning": ["planning", "--held-out"],
    "relevance": ["relevance"],
    "questions": ["questions"],
    "needs": ["needs"],
    "kinds": ["kinds"],
    "completion": ["completion"],
    "indexing": ["indexing", "--reviews", "100000", "1000000"],
}
LARGE = {
    "interfaces-large": ["interfaces", "--places", "1500000", "--rounds", "30"],
    "indexing-large": ["indexing", "--reviews", "7000000", "--no-bulk-load"],
    "country": ["country"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--large", action="store_true", help="add " + ", ".join(LARGE))
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(USUAL | LARGE))
    options = parser.parse_args()
    if unknown := set(options.names) - (USUAL | LARGE).keys():
        parser.error(f"there is no benchmark {min(unknown)}")
    failed = []
    for name in options.names or (USUAL | LARGE if options.large else USUAL):
        module, *arguments = (USUAL | LARGE)[name]
        print(f"## {name}\n", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{module}", "--data", options.data, *arguments]
        if subprocess.run(command).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
