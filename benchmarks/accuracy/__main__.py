"""Measure how often the methods are right."""

import argparse
import logging
from functools import partial
from pathlib import Path

from benchmarks import graphs
from benchmarks.accuracy import gene_sets, learned, papers, patients
from kg.home import downloads_folder

parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
parser.add_argument(
    "parts",
    nargs="+",
    help="time-split, families, ablation, calibration, gene-sets, nulls, groups, patients; protocols, studies, modules",
)
parser.add_argument("--papers", type=Path, help="a folder with the papers' tables, for the last three parts")
parser.add_argument("--studies", type=Path, help="a folder with the studies' files")
parser.add_argument("--cases", type=Path, help="a folder with the two files of patients")
parser.add_argument("--more", type=Path, help="a DATASET.toml to add to the starter graph, as with literature")
parser.add_argument("--folder", type=Path, default=downloads_folder() / "benchmarks", help="where the graphs are kept")
options = parser.parse_args()
logging.getLogger("kg").setLevel(logging.ERROR)
ON_HISTORY = {
    "time-split": learned.time_split,
    "ablation": learned.ablation,
    "families": learned.families,
    "calibration": learned.calibration,
    "gene-sets": partial(gene_sets.named_sets, folder=options.studies),
    "nulls": partial(gene_sets.nulls, folder=options.studies),
    "groups": gene_sets.new_genes_of_groups,
    "patients": partial(patients.run, folder=options.cases),
}
ON_PAPERS = {
    "protocols": papers.protocols,
    "studies": partial(papers.studies, folder=options.studies),
    "modules": papers.modules,
}
GRAPHS = {
    "history": (ON_HISTORY, lambda graph: graph.load_starter(history=True)),
    "papers": (ON_PAPERS, lambda graph: graphs.load_papers(graph, options.papers)),
}
if unknown := set(options.parts) - {*ON_HISTORY, *ON_PAPERS}:
    parser.error(f"there is no part {min(unknown)}")

for name, (parts, load) in GRAPHS.items():
    if chosen := [parts[part] for part in options.parts if part in parts]:
        with graphs.opened(options.folder / name) as graph:
            load(graph)
            if options.more and name == "history":
                graph.build(options.more)
            for measure in chosen:
                measure(graph)
