"""Where genes lie."""

from kg.errors import KgError
from kg.loaders.ids.forms import assembly_name
from kg.store.schema import POSITIONS
from kg.store.snapshot import Snapshot


def chosen_assembly(snapshot: Snapshot, assembly: str | None = None) -> str:
    """What to call the assembly that the user named, or else the graph's default one."""
    if assembly is None:
        return str(snapshot.catalog.settings.get("assembly") or "the assembly of the loaded positions")
    if (name := assembly_name(assembly)) is None:
        raise KgError(f"There is no assembly {assembly!r}: choose from {', '.join(POSITIONS)}.")
    return name


def gene_places(snapshot: Snapshot, assembly: str | None = None) -> dict[str, tuple[str, int, int]]:
    """The chromosome, start and end of the genes that have them."""
    starts, ends = ("start", "end") if assembly is None else POSITIONS[chosen_assembly(snapshot, assembly)]

    def make() -> dict[str, tuple[str, int, int]]:
        genes = snapshot.nodes("Gene")
        rows = zip(genes["id"], genes["chromosome"], genes[starts], genes[ends], strict=True)
        return {gene: (name, start, end or start) for gene, name, start, end in rows if name and start}

    return snapshot.keep(("places", starts), make)
