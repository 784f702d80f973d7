"""Mondo's mapping to other ids of diseases."""

from kg.loaders.reading.layout import Layout

SSSOM = Layout(
    "Mondo's SSSOM mapping",
    ("mappings",),
    "Mondo",
    {"mondo": "subjectid", "predicate": "predicateid", "phenotype": "objectid", "negated": "predicatemodifier"},
    ("mondo", "predicate", "phenotype"),
)
