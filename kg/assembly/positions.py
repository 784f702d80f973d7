"""Where genes lie."""

from kg.store.snapshot import Snapshot


def gene_places(snapshot: Snapshot) -> dict[str, tuple[str, int, int]]:
    """The chromosome, start and end of the genes that have them."""
    genes = snapshot.nodes("Gene")
    rows = zip(genes["id"], genes["chromosome"], genes["start"], genes["end"], strict=True)
    return snapshot.keep(
        "places", lambda: {gene: (name, start, end or start) for gene, name, start, end in rows if name and start}
    )
