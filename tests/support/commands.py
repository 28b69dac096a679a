"""Running `worthwalk` as a user does: in a process of its own."""

import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

WORTHWALK = Path(sys.executable).with_name("worthwalk")


def environment_for(settings):
    """This process's environment, with exactly these settings in its WORTHWALK_* variables."""
    inherited = {key: value for key, value in os.environ.items() if "WORTHWALK_" not in key}
    return inherited | {
        f"WORTHWALK_{each.name.upper()}": str(value)
        for each in fields(settings)
        if (value := getattr(settings, each.name)) is not None
    }


def run_worthwalk(settings, *arguments):
    return subprocess.run(
        [WORTHWALK, *map(str, arguments)],
        env=environment_for(settings),
        capture_output=True,
        text=True,
    )
