"""Time every feature, and race the peers."""

import argparse
import logging
import warnings
from pathlib import Path

from benchmarks import enrichment, features, graphs, scaling, solvers, transfers, writes
from kg.home import downloads_folder

GRAPHS = ["papers", "starter", "large"]
PARTS = ["features", "writes", "enrichment", "solvers", "transfers", "scaling"]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--graphs", nargs="+", choices=GRAPHS, default=GRAPHS)
parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--papers", type=Path, help="a folder with the papers' tables; without it, that graph is left out")
parser.add_argument("--folder", type=Path, default=downloads_folder() / "benchmarks", help="where the graphs are kept")
options = parser.parse_args()
logging.getLogger("kg").setLevel(logging.ERROR)
warnings.simplefilter("ignore", FutureWarning)  # MultiXrank's
LOADS = {
    "papers": options.papers and (lambda graph: graphs.load_papers(graph, options.papers)),
    "starter": lambda graph: graph.load_starter(),
    "large": lambda graph: graphs.load_generated(graph, graphs.write_generated(options.folder / "files", graphs.EDGES)),
}

print("Each line: the time, Python's peak memory, and the peak with the server where that takes part.")
for name in [name for name in options.graphs if LOADS[name] and options.parts != ["scaling"]]:
    print(f"\nThe {name} graph", flush=True)
    with graphs.opened(options.folder / name) as graph:
        LOADS[name](graph)
        if "features" in options.parts:
            features.run(graph)
        if "writes" in options.parts and name == "starter":
            writes.run(graph)
        if "enrichment" in options.parts and name == "starter":
            enrichment.run(graph)
        if "solvers" in options.parts:
            solvers.run(graph, name)
        if "transfers" in options.parts:
            transfers.run(graph, name)
if "scaling" in options.parts:
    print("\nScaling", flush=True)
    scaling.run(options.folder)
