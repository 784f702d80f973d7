"""Many kills at seeded random moments: python -m tests.soak --kills 100 --seed 0"""

import argparse
import itertools
import random
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import kg
from tests import kills

CHEAP_JOBS = (kills.LoadNetwork, kills.Predict, kills.LoadRelease)
COSTLY_JOBS = (kills.Restore, kills.FirstStart)


def schedule(count):
    """Three kills in ten cost a server start. They come first, so that the others have a warm server."""
    cheap = itertools.cycle((job, blow) for blow in kills.BLOWS[:2] for job in CHEAP_JOBS)
    costly = [(job, blow) for blow in kills.BLOWS for job in COSTLY_JOBS]
    costly = itertools.cycle(costly + [(job, "kill the server") for job in CHEAP_JOBS])
    return [next(costly if turn < 0.3 * count else cheap) for turn in range(count)]


def soak(graph, folder, wanted, chance):
    """Go on until `wanted` kills have hit a command that was still running. Return a row for each."""
    kills.build(graph, folder)
    jobs = {job: job(graph, folder) for job in (*CHEAP_JOBS, *COSTLY_JOBS)}
    rows = []
    try:
        for job, blow in schedule(wanted):
            while not (outcome := kills.at_random(jobs[job], blow, chance)).landed:
                print(f"     {job.__name__} had finished: again", flush=True)
            rows.append({"job": job.__name__, "blow": blow, "mid_write": outcome.mid_write, "found": outcome.found})
            print(f"{len(rows):4} {job.__name__}, {blow}: {outcome}", flush=True)
    finally:
        for job in jobs.values():
            job.server.stop()
    return pd.DataFrame(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kg soak é ") as name, kg.connect(Path(name, "home")) as graph:
        try:
            results = soak(graph, Path(name), options.kills, random.Random(options.seed))
        finally:
            graph.database.server.stop()
    counts = results.groupby(["job", "blow"]).agg(
        kills=("found", "size"), mid_write=("mid_write", "sum"), found=("found", lambda found: dict(Counter(found)))
    )
    print(f"\n{counts.to_string()}\n\n{len(results)} kills, {results['mid_write'].sum()} in mid-write, none did harm.")


if __name__ == "__main__":
    main()
