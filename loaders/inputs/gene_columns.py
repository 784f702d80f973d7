"""Which columns of a table name its genes."""

from dataclasses import dataclass

from kg.loaders.ids.forms import Resolution
from kg.loaders.inputs import headers
from kg.loaders.inputs.columns import Column, listed
from kg.loaders.inputs.gene_cells import GeneCells
from kg.loaders.reading.report import InputError

SHARE_OF_ENTREZ_IDS = 0.9
FEWEST_TO_TELL_IDS = 20


@dataclass(frozen=True)
class GeneColumns:
    """Columns that name the same gene in each row, best first, each with the reader of its cells."""

    columns: list[Column]
    readers: list[GeneCells]

    def read(self, cells: tuple[str, ...]) -> list[Resolution]:
        """The genes of a row. Where a column's cell is empty or unknown, the next stands in."""
        failures = []
        for reader, cell in zip(self.readers, cells, strict=True):
            found = reader.read(cell)
            if any(resolution.usable for resolution in found):
                return found
            failures += [found] if found else []
        # Of cells that all fail, an ambiguous one tells the most, and then a symbol.
        return min(reversed(failures), key=lambda found: found[0].status, default=[])


def find_gene_columns(columns: list[Column], file: str) -> GeneColumns:
    """The columns whose cells resolve as genes. It is an error if there is none, or two that name different genes."""
    candidates = [column for column in columns if _is_candidate(column)]
    if not candidates:
        return chosen_gene_column(_column_without_known_genes(columns, file))
    best = max(candidates, key=lambda column: (_is_headed_as_genes(column), column.gene_count))
    agreeing = [column for column in candidates if column is best or _agree(column, best)]
    rivals = [column for column in candidates if column not in agreeing and _is_rival(column)]
    if rivals:
        both = sorted([best, *rivals], key=lambda column: column.position)
        raise InputError(f"{file}: {listed(both)} name different genes, so say which to use with --gene-column.")
    agreeing.sort(key=_precedence)
    return GeneColumns(agreeing, [column.cells for column in agreeing])


def chosen_gene_column(column: Column) -> GeneColumns:
    """A column that is known to hold genes, so that its numbers are ids if most of its cells are numbers."""
    namespace = column.cells.namespace or ("NCBIGene" if column.is_numeric else None)
    return GeneColumns([column], [GeneCells(column.genes, column.distinct, namespace)])


def repeats_the_genes(numbers: Column, genes: GeneColumns) -> bool:
    """Whether a column of numbers, whatever its header, holds the Entrez ids of the rows' genes."""
    return numbers.has_whole_numbers and _agree(Column(0, "entrez", numbers.sample, numbers.genes), genes.columns[0])


def are_mostly_entrez_ids(column: Column) -> bool:
    """Under half of all small numbers are, so row numbers and probes do not pass."""
    known = sum(column.genes.resolve(cell).usable for cell in column.distinct)
    return known >= SHARE_OF_ENTREZ_IDS * len(column.distinct) and 2 * len(column.distinct) > len(column.filled)


def _is_headed_as_genes(column: Column) -> bool:
    return bool(headers.GENE_WORD.search(column.words)) and not headers.names_a_group(column.header)


def _is_candidate(column: Column) -> bool:
    if _is_headed_as_genes(column) or (column.position == 0 and not column.header):
        return column.gene_count > 0 and 10 * column.gene_count >= len(column.distinct)
    return column.holds_genes and not headers.names_a_group(column.header)


def _is_rival(column: Column) -> bool:
    """Short codes such as the inheritance `AR` happen to be genes, and so do words such as `impact`."""
    if _is_headed_as_genes(column) or headers.ROLE_WORD.search(column.words):
        return 2 * column.gene_count >= len(column.distinct)
    return column.holds_genes and any(
        len(cell) > 2 and not (cell.isalpha() and cell.islower()) for cell in column.distinct
    )


def _agree(first: Column, second: Column) -> bool:
    """Whether most rows in which both name genes name the same. Columns that never meet complete each other."""
    pairs = zip(first.sample, second.sample, strict=True)
    ids = [(_ids(first, one), _ids(second, other)) for one, other in pairs]
    shared = [bool(ours & theirs) for ours, theirs in ids if ours and theirs]
    return 2 * sum(shared) > len(shared) or (not shared and _is_headed_as_genes(first))


def _ids(column: Column, cell: str) -> set[str]:
    return {resolution.id for resolution in column.cells.read(cell) if resolution.id}


def _precedence(column: Column) -> tuple[int, int]:
    """A gene's id outlasts its symbol. Proteins and aliases may stand for several genes."""
    example = "".join(column.distinct[:1])
    if column.is_numeric or example.startswith(("ENSG", "HGNC:", "NCBIGene:")):
        return 0, column.cells.namespace != "NCBIGene"
    is_loose = any(word in column.words.lower() for word in ("protein", "uniprot", "alias", "synonym", "prev"))
    return 1 + is_loose, -column.exact_gene_count


def _column_without_known_genes(columns: list[Column], file: str) -> Column:
    """The one column of bare numbers that can only be ids; or else one whose header says that it holds genes."""
    others = [column for column in columns if column.filled and not column.numbers_the_rows]
    whole = [column for column in others if column.has_whole_numbers and not headers.meaning_of(column.header)]
    unnamed = [column for column in whole if headers.ROW_NAME.fullmatch(column.words)]
    if len(unnamed) == 1:
        is_only_candidate = len(whole) == 1 and len(others) == 2 and all(column.is_numeric for column in others)
        is_whole_file = len(others) == 1 or (is_only_candidate and not any(column.header for column in columns))
        if is_whole_file or (len(unnamed[0].distinct) >= FEWEST_TO_TELL_IDS and are_mostly_entrez_ids(unnamed[0])):
            return unnamed[0]
    if headed := [column for column in columns if _is_headed_as_genes(column) and not column.is_numeric]:
        return headed[0]
    if whole:
        raise InputError(
            f"{file}: no column names genes, and bare numbers may be weights or Entrez ids; "
            f"if {listed(whole, 4)} holds Entrez ids, say so with --gene-column."
        )
    numbered = " (its rows are only numbered)" if columns[0].numbers_the_rows else ""
    raise InputError(f"{file}: none of its columns holds genes that the graph knows{numbered}.")
