"""Train the weights that ship with the product, on the starter data and HPO's older releases, in a home of their own.

Usage: python scripts/rebuild_weights.py [HOME]
"""

import sys
import tempfile

import kg
from kg.api.train import fitted
from kg.assembly.weights import SHIPPED

with tempfile.TemporaryDirectory() as scratch, kg.connect(sys.argv[1] if sys.argv[1:] else scratch) as graph:
    try:
        graph.load_starter(history=True)
        # One model for each release, so that an evaluation as of that release has one that has seen nothing later.
        models = [fitted(graph.store.snapshot(), release, ()) for release in graph.releases()["name"][1:]]
    finally:
        if not sys.argv[1:]:
            graph.database.server.stop()
(SHIPPED / "discovery.json").write_text(
    "[\n" + ",\n".join(model.to_json() for model in models) + "\n]\n", encoding="utf-8"
)
