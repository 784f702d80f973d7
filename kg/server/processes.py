"""Find and end a home's Java processes. Process ids are reused, so only a command line tells that one is ours."""

import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

STOP_SECONDS = 120


def is_java_with(pid: int, argument: str) -> bool:
    try:
        return pid > 0 and {"-cp", argument} <= set(psutil.Process(pid).cmdline())
    except psutil.Error:
        return False


def java_processes(argument: str) -> Iterator[psutil.Process]:
    """Those that were started with this argument."""
    return (process for process in psutil.process_iter() if is_java_with(process.pid, argument))


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def end(process: psutil.Process, at_once: bool) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while not has_ended(process):
            if at_once or time.monotonic() > deadline:
                process.kill()  # safe: Neo4j replays its transaction log at the next start
            time.sleep(0.05)
