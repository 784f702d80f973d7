"""Write the diagnosis's weights that ship, fitted to a file of patients on the graph in KG_HOME.

Usage: python scripts/tune_diagnosis.py CASES

Only the patients whose gene has an even Entrez id are used, so that the others can be reported. Their decoys are not
used at all: each gene competes with all disease genes.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import kg
from kg.analytics.arrays import softmax
from kg.analytics.models.diagnosis import Diagnosis
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.models.weights import DiagnosisWeights
from kg.api.queries import term_rows
from kg.assembly.knowledge import assembled
from kg.assembly.weights import SHIPPED
from kg.loaders.inputs.cases import read_cases
from kg.loaders.reading.source import Source

with kg.connect() as graph:
    snapshot = graph.store.snapshot()
    knowledge = assembled(snapshot, snapshot.catalog.select(), FullKnowledge)
    cases = read_cases(Source(Path(sys.argv[1])), snapshot.genes, snapshot.terms).frame
    row_of = {knowledge.genes[gene]: row for row, gene in enumerate(knowledge.disease_genes)}
    cases = cases[[gene in row_of and int(gene[-1]) % 2 == 0 for gene in cases["gene"]]]
    annotations = knowledge.terms.annotations
    diagnosis = Diagnosis(knowledge, annotations, knowledge.diagnosis_weights)
    groups = diagnosis.features(annotations.patients(term_rows(snapshot, [one.present for one in cases["symptoms"]])))

of_diseases, of_genes = ([values.astype(np.float32, order="C") for values in group.values()] for group in groups)
links = diagnosis.genes_of_diseases.astype(np.float32)
causal = cases["gene"].map(row_of).to_numpy(), np.arange(len(cases))
# A gene with many patients must not decide the weights.
counts = cases.groupby("gene")["gene"].transform("size").to_numpy(np.float32) ** -0.5
counts /= counts.sum()


def loss_and_gradient(weights):
    weights = weights.astype(np.float32)
    diseases = softmax(sum(map(np.multiply, weights, of_diseases))) + 1e-30
    sums = links @ diseases
    probabilities = softmax(np.log(sums) + sum(map(np.multiply, weights[len(of_diseases) :], of_genes)))
    loss = -counts @ np.log(probabilities[causal])
    probabilities[causal] -= 1
    by_gene = probabilities * counts
    by_disease = links.T @ (by_gene / sums) * diseases
    gradients = [(by_disease * x).sum(dtype=float) for x in of_diseases] + [
        (by_gene * x).sum(dtype=float) for x in of_genes
    ]
    return float(loss), np.array(gradients)


start = np.full(len(of_diseases) + len(of_genes), 0.1)
best = iter(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x)
diseases, genes = ({name: round(float(next(best)), 2) for name in group} for group in groups)
through = snapshot.catalog.annotations_as_of(None).date
(SHIPPED / "diagnosis.json").write_text(DiagnosisWeights(through, len(cases), True, diseases, genes).to_json() + "\n")
