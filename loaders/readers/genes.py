"""Gene tables: HGNC, NCBI gene_info, HPRD, CIPHER and plain ones."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from kg.loaders.formats.ncbi import GENE_INFO
from kg.loaders.formats.omim import MIM2GENE
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import gene_id, uniprot_id
from kg.loaders.reading.cells import by_value, date_in, is_human, items, text_or_none
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source


def read_genes(source: Source) -> Parsed:
    """A row per gene, with the properties of a Gene node. `source` is "table" unless it is a whole nomenclature."""
    table = open_table(source, "genes")
    report = table.report

    def human_and_approved(chunk: pd.DataFrame) -> pd.DataFrame:
        if "taxon" in chunk:
            chunk = report.skip(chunk, ~is_human(chunk["taxon"]), "another species")
        if table.layout is GENE_INFO:
            chunk = report.skip(chunk, chunk["symbol"] == "NEWENTRY", "a placeholder")
        if "status" in chunk:
            chunk = report.skip(chunk, chunk["status"].str.contains("withdrawn", case=False), "withdrawn")
        return chunk

    cells = table.read(human_and_approved)
    if table.layout is MIM2GENE:
        cells = report.skip(cells, ~cells["type"].str.contains("gene"), "not a gene").rename(columns={"key": "omim"})
        cells = report.skip(cells, cells["entrez"] == "", "no Entrez id").drop(columns="type")
    rows = [_gene(dict(zip(cells.columns, row, strict=True))) for row in cells.to_numpy().tolist()]
    genes = pd.DataFrame(rows, index=cells.index, columns=list(_gene({})), dtype=object)
    genes = report.lose(genes, genes["id"].isna(), "no gene id", cells.iloc[:, 0])
    genes = _merge_repeats(genes)
    dates = by_value(cells["modified"], lambda cell: date_in(cell) or "") if "modified" in cells else pd.Series([""])
    return Parsed(report.without_repeats(genes, ["id"]), report, table.publisher, max(dates, default="") or None)


def _gene(cells: dict[str, str]) -> dict[str, Any]:
    def listed(column: str) -> list[str]:
        return items(cells.get(column, ""))

    ids = _present(
        [
            *(gene_id(cells.get(column, "")) for column in ("entrez", "gene")),
            gene_id(cells.get("hgnc", ""), "HGNC"),
            gene_id(cells.get("hprd", ""), "HPRD"),
            *(gene_id(text) for column in ("ensembl", "xrefs", "refseq") for text in listed(column)),
            *(gene_id(text, "OMIM") for text in listed("omim")),
            *map(uniprot_id, listed("uniprot")),
        ]
    )

    def first(prefix: str) -> str | None:
        return next((identifier for identifier in ids if identifier.startswith(prefix)), None)

    main = {prefix: first(prefix) for prefix in ("NCBIGene:", "HGNC:", "HPRD:", "ENSEMBL:ENSG")}
    other = cells.get("gene", "")
    own_id = other if re.fullmatch(r"[A-Za-z]\w*:\S+", other) else None
    symbol = text_or_none(cells.get("official", "")) or text_or_none(cells.get("symbol", ""))
    symbol = symbol or (text_or_none(other) if not own_id and not gene_id(other) else None)
    aliases = _present([*listed("previous"), *listed("aliases"), text_or_none(cells.get("symbol", ""))])
    chromosome = re.match(r"(?i)(?:chr)?(\d{1,2}|X|Y|MT|mitochondria)", cells.get("location", ""))
    kind = text_or_none(cells.get("type", ""))
    return {
        "id": next(filter(None, main.values()), own_id),
        "symbol": symbol,
        "name": text_or_none(cells.get("name", "")),
        "hgnc": main["HGNC:"],
        "ensembl": (main["ENSEMBL:ENSG"] or "").removeprefix("ENSEMBL:") or None,
        "hprd": (main["HPRD:"] or "").removeprefix("HPRD:") or None,
        "aliases": [alias for alias in aliases if alias != symbol],
        "previous": listed("previous"),
        "xrefs": [identifier for identifier in ids if identifier not in main.values()],
        "type": kind and kind.removesuffix(" gene"),
        "chromosome": chromosome and chromosome[1].upper().replace("MITOCHONDRIA", "MT"),
    }


def _present(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _merge_repeats(genes: pd.DataFrame) -> pd.DataFrame:
    """Where rows share an id, the first learns the ids and symbols of the others, so that these still resolve."""
    for _, rows in genes[genes.duplicated("id", keep=False)].groupby("id"):
        first, *others = rows.to_dict("records")
        xrefs, names = list(first["xrefs"]), list(first["aliases"])
        for other in others:
            xrefs += [*other["xrefs"], other["hgnc"], other["hprd"] and f"HPRD:{other['hprd']}"]
            xrefs.append(other["ensembl"] and gene_id(other["ensembl"]))
            names += [*other["aliases"], other["symbol"]]
        first["xrefs"][:] = _present(xrefs)
        first["aliases"][:] = [name for name in _present(names) if name != first["symbol"]]
    return genes
