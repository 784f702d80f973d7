"""STRING's tables of proteins. Its links are a plain table of pairs."""

from kg.loaders.reading.layout import Layout

STRING_INFO = Layout(
    "STRING's protein.info",
    ("mappings",),
    "STRING",
    {"key": "stringproteinid proteinexternalid", "symbol": "preferredname"},
    ("key", "symbol"),
)
STRING_ALIASES = Layout(
    "STRING's protein.aliases",
    ("mappings",),
    "STRING",
    {"key": "stringproteinid", "gene": "alias", "origin": "source"},
    ("key", "gene", "origin"),
)
