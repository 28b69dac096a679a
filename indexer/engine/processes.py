"""Finding and ending the engine's process. A pid alone is never trusted: pids are reused."""

import time
from contextlib import suppress

import psutil

POLL_S = 0.05
GRACE_S = 60


def carries(pid: int, argument: str) -> bool:
    """Whether that process is alive, and has this argument on its command line."""
    try:
        return argument in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def is_alive(process: psutil.Process) -> bool:
    try:
        # A killed JVM is a zombie already while its other threads still hold its port and locks.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def end_processes(argument: str) -> bool:
    """End each process that carries this argument, politely first. Returns whether any did."""
    found = False
    for pid in psutil.pids():
        if carries(pid, argument):
            found = True
            with suppress(psutil.NoSuchProcess):
                end_process(psutil.Process(pid))
    return found


def end_process(process: psutil.Process) -> None:
    for send_signal in (process.terminate, process.kill):
        send_signal()
        deadline = time.monotonic() + GRACE_S
        while time.monotonic() < deadline:
            if not is_alive(process):
                return
            time.sleep(POLL_S)
