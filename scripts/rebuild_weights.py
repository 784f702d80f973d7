"""Train the discovery weights that ship, for each set of evidence that a documented command gives.

Usage: python scripts/rebuild_weights.py

The graph in KG_HOME needs `kg quickstart --history`, `kg load literature` and MGI_GenePheno.rpt.
"""

import kg
from kg.analytics.evidence import KINDS
from kg.analytics.models.discovery import fit_discovery
from kg.analytics.models.weights import features_of
from kg.api.train import cases_of_step, training_steps
from kg.assembly.weights import SHIPPED

LEFT_OUT = {
    "kg fetch": (),
    "kg quickstart": ("literature", "models"),
    "the same, and --source literature": ("models",),
    "the same, and --source mgi": ("literature",),
    "kg fetch --source hgnc,hpo,string": (
        "literature",
        "models",
        "families",
        "functions",
        "constraint",
        "expression",
        "mouse",
    ),
}

models = []
with kg.connect() as graph:
    snapshot = graph.store.snapshot()
    for left_out in LEFT_OUT.values():
        kinds, gene_cases, set_cases = set(KINDS) - set(left_out), [], []
        # One model for each release, so that an evaluation as of that release has one that has seen nothing later.
        for old, new in training_steps(snapshot.catalog, None):
            of_genes, of_sets = cases_of_step(snapshot, old, new, features_of(kinds))
            gene_cases, set_cases = gene_cases + of_genes, set_cases + of_sets
            models.append(fit_discovery(gene_cases, set_cases, new.date))
            if lacking := kinds - set(models[-1].kinds):
                raise SystemExit(f"The graph lacks the evidence {', '.join(lacking)}.")
(SHIPPED / "discovery.json").write_text(
    "[\n" + ",\n".join(model.to_json() for model in models) + "\n]\n", encoding="utf-8"
)
