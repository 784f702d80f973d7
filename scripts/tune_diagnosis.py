"""Print the weights of analytics/learning/diagnosis.py, fitted to a file of patients on the graph in KG_HOME.

Usage: python scripts/tune_diagnosis.py CASES

Only the patients whose gene has an even Entrez id are used, so that the others can be reported. Their decoys are not
used at all: each gene competes with all disease genes.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import kg
from analytics.arrays import softmax
from analytics.learning.diagnosis import Diagnosis
from kg.api.queries import term_rows
from kg.store import matrices
from loaders.inputs.cases import read_cases
from loaders.source import Source

with kg.connect() as graph:
    snapshot = graph.snapshot()
    knowledge = matrices.knowledge(snapshot, snapshot.catalog.select(), wide=True)
    cases = read_cases(Source(Path(sys.argv[1])), snapshot.genes, snapshot.terms).frame
    row_of = {knowledge.genes[gene]: row for row, gene in enumerate(knowledge.disease_genes)}
    cases = cases[[gene in row_of and int(gene[-1]) % 2 == 0 for gene in cases["gene"]]]
    annotations = knowledge.evidence.annotations
    diagnosis = Diagnosis(knowledge, annotations)
    groups = diagnosis.features(annotations.queries(term_rows(snapshot, [one.present for one in cases["symptoms"]])))

of_diseases, of_genes = ([values.astype(np.float32, order="C") for values in group.values()] for group in groups)
links = diagnosis.genes_of_diseases.astype(np.float32)
causal = cases["gene"].map(row_of).to_numpy(), np.arange(len(cases))
# A gene with many patients must not decide the weights.
counts = cases.groupby("gene")["gene"].transform("size").to_numpy(np.float32) ** -0.5
counts /= counts.sum()


def loss_and_slope(weights):
    weights = weights.astype(np.float32)
    diseases = softmax(sum(map(np.multiply, weights, of_diseases))) + 1e-30
    sums = links @ diseases
    chances = softmax(np.log(sums) + sum(map(np.multiply, weights[len(of_diseases) :], of_genes)))
    loss = -counts @ np.log(chances[causal])
    chances[causal] -= 1
    by_gene = chances * counts
    by_disease = links.T @ (by_gene / sums) * diseases
    slopes = [(by_disease * x).sum(dtype=float) for x in of_diseases] + [
        (by_gene * x).sum(dtype=float) for x in of_genes
    ]
    return float(loss), np.array(slopes)


start = np.full(len(of_diseases) + len(of_genes), 0.1)
best = iter(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x)
for group in groups:
    print({name: round(float(next(best)), 2) for name in group})
