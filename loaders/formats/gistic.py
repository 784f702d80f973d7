"""GISTIC's tables of copy-number peaks."""

from kg.loaders.reading.layout import Layout

GISTIC = Layout("GISTIC's gene table", ("gene sets",), "GISTIC", row=r"(cytoband|q value|wide peak boundaries)\t.+")
GISTIC_LESIONS = Layout(
    "GISTIC's all_lesions, which names no genes (use amp_genes or del_genes)",
    (),
    "GISTIC",
    {"name": "uniquename", "limits": "widepeaklimits"},
    ("name", "limits"),
)
