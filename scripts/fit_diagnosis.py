"""Write the diagnosis's weights that ship, fitted on the graph in KG_HOME, which needs `kg quickstart --history`.

Usage: python -m scripts.fit_diagnosis FOLDER

The folder has the two files that `benchmarks.accuracy patients` reads, and the patients that it reports are left out.
"""

import json
import sys
from pathlib import Path

import kg
from benchmarks.accuracy.patients import split
from kg.api.patients.training import fitted_diagnosis
from kg.assembly.weights import SHIPPED

with kg.connect() as graph:
    snapshot = graph.store.snapshot()
    patients = [patient for fitted_to, _ in split(snapshot, Path(sys.argv[1])).values() for patient in fitted_to]
    weights = fitted_diagnosis(snapshot, patients, None)
(SHIPPED / "diagnosis.json").write_text(json.dumps(json.loads(weights.to_json()), indent=1) + "\n", encoding="utf-8")
