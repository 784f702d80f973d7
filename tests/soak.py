"""Many kills at seeded random moments: python -m tests.soak --kills 1000 --seed 0"""

import argparse
import itertools
import logging
import random
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import kg
from tests import kills, small_writes, world
from tests.conftest import emptied

LARGE_JOBS = (kills.LoadNetwork, kills.Predict, kills.LoadRelease)
COSTLY_JOBS = (kills.Restore, kills.FirstStart)
# Shares of the kills. A costly one takes a start of the server, and a large one some seconds.
COSTLY, LARGE, OF_THE_SERVER = 0.01, 0.06, 0.011


def strike(name, job, blow, chance):
    """Go on until a blow hits a command that is still running."""
    while not (outcome := kills.at_random(job, blow, chance)).landed:
        pass
    print(f"{name}, {blow}: {outcome}", flush=True)
    return {"job": name, "blow": blow, "mid_write": outcome.mid_write, "found": outcome.found}


def large_writes(graph, folder, wanted, chance):
    kills.build(graph, folder)
    jobs = {job: job(graph, folder) for job in (*LARGE_JOBS, *COSTLY_JOBS)}
    costly = [*itertools.product(COSTLY_JOBS, kills.BLOWS), *itertools.product(LARGE_JOBS, kills.BLOWS[2:])]
    try:
        for pairs, share in ((costly, COSTLY), (itertools.product(LARGE_JOBS, kills.BLOWS[:2]), LARGE)):
            for job, blow in itertools.islice(itertools.cycle(pairs), round(share * wanted)):
                yield strike(job.__name__, jobs[job], blow, chance)
    finally:
        jobs[kills.FirstStart].server.stop()


def other_writes(graph, folder, wanted, chance):
    emptied(graph).build(world.write(folder))
    kinds = small_writes.kinds_of_write(folder)
    for number, (name, commands) in enumerate(kinds.items()):
        job = small_writes.Alternating(graph, folder, commands)
        job.learn_states()
        count = len(range(number, wanted, len(kinds)))
        for turn in range(count):
            is_of_the_server = turn >= count - round(OF_THE_SERVER * count)
            yield strike(name, job, kills.BLOWS[2 if is_of_the_server else turn % 2], chance)


def soak(graph, folder, wanted, chance):
    """A row for each kill."""
    rows = list(other_writes(graph, folder, wanted - round(COSTLY * wanted) - round(LARGE * wanted), chance))
    return pd.DataFrame([*rows, *large_writes(emptied(graph), folder, wanted, chance)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("kg").setLevel(logging.ERROR)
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
