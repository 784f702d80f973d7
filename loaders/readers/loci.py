"""The genes that genome-wide association studies implicate in diseases."""

import re
from collections.abc import Callable

import pandas as pd

from kg.loaders.formats.gwas_catalog import GENOME_WIDE_SIGNIFICANCE, gwas_genes
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import by_value, exact_date, numbers, text_or_none
from kg.loaders.reading.report import InputError, Parsed, Report
from kg.loaders.reading.source import Source

COLUMNS = ["trait", "mapped_trait", "trait_uri", "mapped", "p_value", "date", "publication", "study", "region"]


def read_loci(source: Source, genes: GeneIndex, find_disease: Callable[[str], str | None]) -> Parsed:
    """A row per `gene` and `disease`: the `dates` of its publications, `since` when, its best `p_value` and `locus`.

    The genes are those that the Catalog maps, as the ones that authors report lean toward known disease genes.
    """
    rows, report = significant_associations(source)
    rows = rows.assign(disease=_diseases(rows, find_disease))
    rows = report.skip(rows, rows["disease"].isna(), "the trait is not one disease of Mondo's")
    listed = rows.assign(symbol=by_value(rows["mapped"], gwas_genes)).explode("symbol")
    report.rows += len(listed) - len(rows)
    rows = genes.attach(report.skip(listed, listed["symbol"].isna(), "no mapped gene"), report, may_add=False)
    report.excuse_unknown_genes()
    pair = ["id", "disease"]
    rows = report.without_repeats(rows.sort_values(["p_value", "region"]), [*pair, "publication", "date"])
    report.check()
    links = rows.groupby(pair, as_index=False).agg(
        since=("date", "min"),
        p_value=("p_value", "first"),
        locus=("region", "first"),
        dates=("date", lambda dates: tuple(sorted(dates))),
    )
    links = links.assign(locus=by_value(links["locus"], text_or_none)).rename(columns={"id": "gene"})
    return Parsed(links, report, "GWAS Catalog", rows["date"].max())


def significant_associations(source: Source) -> tuple[pd.DataFrame, Report]:
    """The Catalog's dated rows with p ≤ 5e-8."""
    table = open_table(source, "loci")
    if "date" not in table.columns:
        raise InputError(f"{source.name} has no column DATE: give the Catalog's full download of associations.")
    report, cells = table.report, table.read().reindex(columns=[*COLUMNS, "reported"], fill_value="")
    rows = cells.assign(p_value=numbers(cells["p_value"], source.name), date=by_value(cells["date"], _day))
    rows = report.lose(
        rows, rows["p_value"].isna() | rows["date"].isna(), "no p-value or no date as YYYY-MM-DD", cells["trait"]
    )
    return report.skip(rows, rows["p_value"] > GENOME_WIDE_SIGNIFICANCE, "not genome-wide significant"), report


def _day(cell: str) -> str | None:
    """A spreadsheet's 03/02/2021 may be in either order, and its year alone would date the finding too early."""
    return (
        exact_date(re.split("[ T]", cell)[0]) if re.match(r"\d{4}[-/]\d\d?[-/]\d|\d\d?\.\d\d?\.\d{4}", cell) else None
    )


def _diseases(rows: pd.DataFrame, find_disease: Callable[[str], str | None]) -> "pd.Series[str]":
    """A study of several traits, such as the response to a drug in asthma, says little of any one of them."""
    has_one_trait = ~rows["trait_uri"].str.contains(",")
    by_uri = by_value(rows["trait_uri"], lambda uri: find_disease(uri.rpartition("/")[2]))
    by_mapping = by_uri.fillna(by_value(rows["mapped_trait"], find_disease)).where(has_one_trait)
    return by_mapping.fillna(by_value(rows["trait"], find_disease))
