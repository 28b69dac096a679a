"""Time, memory and silences of a build's stages, as Linux reports them."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from indexer.progress import Advance

BETWEEN = "Between stages"


def memory_mb(pid: int | str = "self") -> dict[str, float]:
    """VmRSS is what is resident, VmHWM its peak, and RssFile the part that is mapped files."""
    found = re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return {name: int(kilobytes) / 1024 for name, kilobytes in found}


def forget_peak(pid: int | str = "self") -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


@dataclass
class Cost:
    wall_s: float = 0
    cpu_s: float = 0
    peak_mb: float = 0
    silence_s: float = 0  # the longest time with no sign of progress


class StageMeter:
    """Is given to a build as its progress, and prints each stage as it ends."""

    def __init__(self) -> None:
        self.costs: dict[str, Cost] = {}
        self._stages = [BETWEEN]
        self._restart()

    @contextmanager
    def __call__(self, stage: str, total: int | None = None) -> Iterator[Advance]:
        self.book()
        self._stages.append(stage)
        yield self._hear
        self.book()
        cost = self.costs[self._stages.pop()]
        print(
            f"{stage}: {cost.wall_s:.0f} s, {cost.cpu_s:.0f} CPU s, {cost.peak_mb:.0f} MB",
            flush=True,
        )

    def book(self) -> None:
        """Charge all since the last booking to the stage that is running."""
        self._hear(0)
        cost = self.costs.setdefault(self._stages[-1], Cost())
        cost.wall_s += time.monotonic() - self._started
        cost.cpu_s += time.process_time() - self._started_cpu
        cost.peak_mb = max(cost.peak_mb, memory_mb()["VmHWM"])
        cost.silence_s = max(cost.silence_s, self._silence_s)
        self._restart()

    def _restart(self) -> None:
        forget_peak()
        self._started = self._heard = time.monotonic()
        self._started_cpu, self._silence_s = time.process_time(), 0.0

    def _hear(self, steps: int) -> None:
        now = time.monotonic()
        self._heard, self._silence_s = now, max(self._silence_s, now - self._heard)
