"""Time and peak memory, and the lines of the report."""

import statistics
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

ENOUGH_SECONDS = 1.5
MOST_RUNS = 25


@dataclass(frozen=True)
class Cost:
    seconds: float
    python_gb: float  # of the command or web tool that does the work, or else of this process
    total_gb: float  # with the server, at the same moment
    result: object


def commands():
    """The processes that this one has started, and theirs, without the server."""
    return [one for one in psutil.Process().children(recursive=True) if one.name() != "java"]


def once(work, graph=None):
    """Memory is the resident size, looked at 20 times a second."""
    server = graph and graph.database.server.status()["pid"]
    peaks, finished = [0, 0], threading.Event()

    def watch():
        while True:
            with suppress(psutil.Error):
                is_command = getattr(work, "func", None) is subprocess.run
                python = sum(one.memory_info().rss for one in commands() or [psutil.Process()] * (not is_command))
                total = python + (psutil.Process(server).memory_info().rss if server else 0)
                peaks[:] = max(peaks[0], python), max(peaks[1], total)
            if finished.wait(0.05):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        result, seconds = work(), time.perf_counter() - start
    finally:
        finished.set()
        watcher.join()
    return Cost(seconds, peaks[0] / 2**30, peaks[1] / 2**30, result)


def warm(work, graph=None, fewest=3):
    """The median of several runs after a first, which alone is watched for memory."""
    first, times = once(work, graph), []
    while len(times) < fewest or (sum(times) < ENOUGH_SECONDS and len(times) < MOST_RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times), first.python_gb, first.total_gb, first.result)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def report(work, cost):
    print(f"  {work:<58}{duration(cost.seconds):>9}{cost.python_gb:>7.2f} GB{cost.total_gb:>7.2f} GB", flush=True)


def compare(work, ours, peers, target):
    """`peers` maps each one's name to its cost. The fastest sets the bar."""
    report(f"{work}: genekg", ours)
    for name, cost in peers.items():
        report(f"{work}: {name}", cost)
    ratio = min(cost.seconds for cost in peers.values()) / ours.seconds
    print(f"    → {ratio:.2f} × as fast; the target is {target:.3g} ×: {'met' if ratio >= target else 'MISSED'}")
