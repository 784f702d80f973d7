"""The gene sets that users query with: lists, tables, GMT, and the files of GWAS, GISTIC and expression studies."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from loaders import layouts
from loaders.cells import BLANKS, by_value, matches, numbers
from loaders.functions import gmt_members
from loaders.gene_index import GeneIndex
from loaders.gene_lists import check_size, read_gene_list
from loaders.ids import Resolution
from loaders.report import InputError, Report
from loaders.source import Source
from loaders.table import Table

MAX_SETS = 50_000
DEFAULT_CUTOFFS = {layouts.GWAS_CATALOG: 5e-8, layouts.GISTIC: 0.25, layouts.EXPRESSION: 0.05}
NO_GENE = re.compile(r"(?i)intergenic|NR|no mapped genes?|pseudogene|genes?|unknown|desert|other genes")


@dataclass
class GeneSet:
    """`weights` by gene id, and what became of each id given."""

    name: str
    weights: dict[str, float] = field(default_factory=dict)
    fates: list[Resolution] = field(default_factory=list)


def read_gene_sets(
    source: Source, genes: GeneIndex, traits: Iterable[str] = (), cutoff: float | None = None
) -> tuple[list[GeneSet], list[str]]:
    """The file's sets, and notes on how it was read. `traits` picks sets by name; `cutoff` is the largest p or q."""
    table = Table.recognise(source, "gene sets")
    traits = list(traits)
    if table is None or _starts_with_gene(table, genes):
        rows, report = read_gene_list(source, genes)
    else:
        cutoff = DEFAULT_CUTOFFS.get(table.layout, 1.0) if cutoff is None else cutoff
        rows, report = _rows(table, traits, cutoff), table.report
    if "set" in rows and traits and not (table and table.layout is layouts.GWAS_CATALOG):
        rows = pd.concat(_of_trait(rows, trait, ["set"], source.name) for trait in traits)
    sets = gene_sets(rows, genes, report)
    if not sets:
        reasons = [f"{count:,} rows: {reason}" for reason, count in (report.skipped + report.lost).most_common(1)]
        raise InputError(f"{source.name} has no genes to query with{''.join(f' ({reason})' for reason in reasons)}.")
    lost = [f"{count:,} rows left out: {reason} ({report.examples[reason]})" for reason, count in report.lost.items()]
    return sets, [*report.notes, *lost]


def _starts_with_gene(table: Table, genes: GeneIndex) -> bool:
    """In `TP53 tumor protein`, the last word is no header of a column of proteins."""
    if table.layout is not layouts.GENE_SET_TABLE or "set" in table.columns:
        return False
    header = table.preamble.rpartition("\n")[2]
    return genes.resolve(re.split(r"[\s,;|]", header)[0]).status == "used"


def gene_sets(rows: pd.DataFrame, genes: GeneIndex, report: Report) -> list[GeneSet]:
    """Resolve rows with gene columns, and optionally `set` and `weight`. A gene given twice has its larger weight."""
    genes.check_ids_match_symbols(rows, report.file)
    columns = [column for column in layouts.GENE if column in rows]
    rows = report.lose(rows, rows[columns].isin(BLANKS).all(axis=1), "no gene is named", rows[columns[0]])
    rows = _with_weights(rows, report)
    if "set" in rows and (rows["set"] != "").any():
        rows = report.lose(rows, rows["set"] == "", "no set is named", rows.iloc[:, 0])
    names = rows["set"].tolist() if "set" in rows else [report.file.split(".")[0]] * len(rows)
    sizes = pd.Series(names).value_counts()
    check_size(max(sizes, default=0), report.file)
    if len(sizes) > MAX_SETS:
        raise InputError(f"{report.file} has more than the limit of {MAX_SETS:,} sets in a call.")
    spellings = Counter(re.sub(r"[\s.]", "", str(name)).casefold() for name in sizes.index)
    if alike := [name for name, count in spellings.items() if count > 1]:
        report.note(f"sets whose names differ only in case, spaces or points are kept apart, such as {alike[0]!r}")
    sets: dict[str, GeneSet] = {}
    fates: dict[tuple[str, ...], Resolution] = {}
    for name, weight, cells in zip(
        names, rows["weight"].tolist(), map(tuple, rows[columns].to_numpy().tolist()), strict=True
    ):
        if cells not in fates:
            fates[cells] = genes.resolve_first(dict(zip(columns, cells, strict=True)))
        fate = fates[cells]
        gene_set = sets.get(name) or sets.setdefault(name, GeneSet(name))
        gene_set.fates.append(fate)
        if fate.id:
            gene_set.weights[fate.id] = max(weight, gene_set.weights.get(fate.id, 0))
    for gene_set in sets.values():
        gene_set.fates = list(dict.fromkeys(gene_set.fates))
    return list(sets.values())


def typed_rows(genes: Iterable[str | int] | Mapping[str, float]) -> pd.DataFrame:
    """Rows for genes given as arguments, each of which may list several."""
    given = genes.items() if isinstance(genes, Mapping | pd.Series) else ((gene, 1) for gene in genes)
    rows = [(token, str(weight)) for text, weight in given for token in re.split(r"[\s,;|]+", str(text)) if token]
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), columns=["gene", "weight"], dtype=object)


def _with_weights(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    if "weight" not in rows or (rows["weight"] == "").all():
        return rows.assign(weight=1.0)
    weights = numbers(rows["weight"], report.file)
    if (weights < 0).any():
        report.note("negative weights count by their size")
    unusable = ~(weights.abs() > 0)
    gene = next(rows[column] for column in layouts.GENE if column in rows)
    shown = gene + " " + rows["weight"]
    return report.lose(rows.assign(weight=weights.abs()), unusable, "the weight is 0 or no number", shown)


def _rows(table: Table, traits: list[str], cutoff: float) -> pd.DataFrame:
    if table.layout is layouts.GWAS_CATALOG:
        return _gwas(table, traits, cutoff)
    if table.layout is layouts.GISTIC:
        return _gistic(table, cutoff)
    if table.layout is layouts.EXPRESSION:
        return _expression(table, cutoff)
    if not table.columns:
        return gmt_members(table).rename(columns={"name": "set"})
    return _plain_table(table, cutoff)


def _plain_table(table: Table, cutoff: float) -> pd.DataFrame:
    report = table.report

    def prepare(chunk: pd.DataFrame) -> pd.DataFrame:
        if "p_value" in chunk and cutoff < 1:
            chunk = _significant(chunk, "p_value", cutoff, report)
        elif "p_value" in chunk:
            report.note("every row is used, whatever its p-value: give --cutoff to keep only the significant ones")
        if "set" not in chunk:
            check_size(report.kept, report.file)
        return chunk

    return table.read(prepare)


def _significant(rows: pd.DataFrame, column: str, cutoff: float, report: Report) -> pd.DataFrame:
    """Papers write small p-values as `<0.001` or `2 x 10-9`."""
    written = by_value(rows[column], lambda cell: re.sub(r" ?[x×] ?10\^?", "e", cell.lstrip("<≤ ")))
    return report.skip(rows, ~(numbers(written, report.file) <= cutoff), f"not significant at {cutoff:g}")


def _expression(table: Table, cutoff: float) -> pd.DataFrame:
    report, rows = table.report, _with_row_names(table.read(), table.source.name)
    tested = "adjusted" if "adjusted" in rows else "p_value"
    size = "statistic" if "statistic" in rows else "fold_change"
    rows = _significant(rows, tested, cutoff, report)
    p_value = "an adjusted p-value" if tested == "adjusted" else "a p-value"
    report.note(
        f"{len(rows):,} of {report.rows:,} rows have {p_value} ≤ {cutoff:g}; "
        f"each is weighted by the size of its {'test statistic' if size == 'statistic' else 'log fold change'}"
    )
    # GEO2R lists all the genes that a probe matches.
    firsts = {
        name: by_value(rows[name], lambda cell: cell.split("///")[0].strip()) for name in layouts.GENE if name in rows
    }
    return rows.assign(weight=by_value(rows[size], lambda cell: cell.strip("-−()")), **firsts)


def _with_row_names(rows: pd.DataFrame, file: str) -> pd.DataFrame:
    """Row names are the genes only where they must be: as row counts or probes, they would pass for Entrez ids."""
    if "row_name" not in rows:
        return rows
    if any(column in rows for column in layouts.GENE):
        is_ensembl = "ensembl" not in rows and matches(rows["row_name"], "^ENSG").all()
        return rows.rename(columns={"row_name": "ensembl"}) if is_ensembl else rows
    if rows["row_name"].isin([str(number) for number in range(len(rows) + 1)]).all():
        raise InputError(f"{file}, line 1: the rows are only numbered; name the column of genes `gene` or `symbol`.")
    return rows.rename(columns={"row_name": "gene"})


def _gistic(table: Table, cutoff: float) -> pd.DataFrame:
    """A column per peak. A gene in brackets is only the nearest to a peak that holds none."""
    rows = list(table.rows())
    labels = [cells[0].lower() for _, cells in rows]
    if "q value" not in labels or "genes in wide peak" not in labels:
        raise InputError(f"{table.source.name}, line 1: GISTIC's rows 'q value' and 'genes in wide peak' are missing.")
    q_values = dict(enumerate(rows[labels.index("q value")][1][1:]))
    members = [
        (line, q_values.get(peak, ""), cell.strip("[]").split("|")[0])
        for line, cells in rows[labels.index("genes in wide peak") :]
        for peak, cell in enumerate(cells[1:])
        if cell
    ]
    frame = pd.DataFrame(members, columns=["line", "q_value", "gene"], dtype=object).set_index("line")
    table.report.note(f"the genes of GISTIC's peaks with q ≤ {cutoff:g} are used")
    return _significant(frame, "q_value", cutoff, table.report)


def _gwas(table: Table, traits: list[str], cutoff: float) -> pd.DataFrame:
    """A set per trait, of the genes that the authors report or, where they name none, those that the Catalog maps."""
    report, rows = table.report, table.read()
    named = [column for column in ("trait", "mapped_trait") if column in rows]
    chosen = [_of_trait(rows, trait, named, report.file).assign(trait=trait) for trait in traits]
    rows = _significant(pd.concat(chosen) if chosen else rows, "p_value", cutoff, report)
    report.note(f"{len(rows):,} GWAS associations with p ≤ {cutoff:g} are used")
    mapped = by_value(rows["mapped"], _gwas_genes)
    reported = by_value(rows["reported"], _gwas_genes) if "reported" in rows else mapped
    listed = pd.DataFrame({"set": rows["trait"], "gene": reported.where(reported.map(bool).astype(bool), mapped)})
    return listed.explode("gene").dropna()


def _gwas_genes(cell: str) -> list[str]:
    names = (name.strip() for name in re.split(r"[,;]| - | x ", cell))
    return [name for name in names if name not in BLANKS and not NO_GENE.fullmatch(name)]


def _of_trait(rows: pd.DataFrame, trait: str, columns: list[str], file: str) -> pd.DataFrame:
    wanted = trait.strip().casefold()
    names = [by_value(rows[column], str.casefold) for column in columns]
    found = rows[pd.concat([column == wanted for column in names], axis=1).any(axis=1).to_numpy()]
    if not len(found):
        similar = [name for name in rows[columns[0]].value_counts().index if wanted in str(name).casefold()]
        hint = f"; did you mean {' or '.join(map(repr, similar[:5]))}?" if similar else "."
        raise InputError(f"{file} has no trait or set named {trait!r}{hint}")
    return found
