"""Gene positions on the assembled chromosomes."""

from kg.loaders.formats.genome import BED
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import assembly_name, chromosome_name
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import by_value, whole_digits
from kg.loaders.reading.report import InputError, Parsed
from kg.loaders.reading.source import Source


def read_positions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `id`, `chromosome`, `start` and `end`: one-based, both ends included. `version` is the assembly."""
    table = open_table(source, "positions")
    if not {"chromosome", "start", "end"} <= set(table.columns):
        raise InputError(f"{source.name} lacks the columns of chromosome, start and end.")
    report = table.report
    cells = convert(table, genes) if (convert := table.layout.converters.get("positions")) else table.read()
    cells = cells.assign(chromosome=by_value(cells["chromosome"], chromosome_name))
    cells = report.skip(cells, cells["chromosome"].isna(), "not on an assembled chromosome")
    start, end = (
        by_value(cells[column], lambda cell: int(whole_digits(cell) or -1), int) for column in ("start", "end")
    )
    placed = cells.assign(start=start + (table.layout is BED), end=end)
    placed = report.lose(placed, (start < 0) | (end < start), "no start and end", cells["start"])
    placed = genes.attach(placed, report, may_add=False)
    report.excuse_unknown_genes()
    # One gene on both X and Y, or in several rows, gets the same place whatever their order.
    placed = placed.assign(how=genes.directness(placed)).sort_values(["how", "chromosome", "start", "end"])
    placed = report.without_repeats(placed, ["id"])
    assembly = assembly_name(source.name) or assembly_name(table.preamble)
    return Parsed(placed[["id", "chromosome", "start", "end"]], report, version=assembly)
