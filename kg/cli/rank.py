"""kg rank, kg predict."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import kg
from kg.analytics.methods import GeneRanker, PhenotypeRanker
from kg.assembly.functions import MAX_SIZE, MIN_SIZE
from kg.cli.common import Format, FormatOption, Parts, group, say, show, show_one
from kg.cli.known_genes import show_known_then_candidates
from kg.cli.options import CANDIDATES, GENE_SET, SELECTION, SYMPTOMS, scoring, typed_or_file
from kg.cli.patients import show_patients
from kg.output import printable, records, write_tsv

GenesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[GENE]...", help="Symbols, aliases or ids.", show_default=False)
]
IdsOption = Annotated[Path | None, typer.Option(help="Write what became of each id to this TSV file.")]
ReportOption = Annotated[
    Path | None, typer.Option(help="Write the query, the rows and their provenance to this HTML file.")
]
FILTERS = ("top", "threshold", "hide_known", "significance", "max_fdr")

rank = group()


@rank.command()
@scoring(PhenotypeRanker, *GENE_SET, *SYMPTOMS, *CANDIDATES, *SELECTION, *FILTERS, "keep")
def phenotypes(
    genes: GenesArgument = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Store the set and its ranking in the graph.")
    ] = None,
    ids: IdsOption = None,
    report: ReportOption = None,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Which diseases does this gene set point to, or which may this patient have?"""
    with kg.connect() as graph:
        _show_as_it_comes(partial(graph.rank_phenotypes, genes, save=save, report=report, **options), form, ids)


@rank.command()
@scoring(GeneRanker, "like", "trait", *SYMPTOMS, *CANDIDATES, "gene_column", "p_column", "cutoff", *SELECTION, "top")
def genes(
    phenotype: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PHENOTYPE]", help="A name, or an id of OMIM, Orphanet or Mondo.", show_default=False),
    ] = None,
    region: Annotated[str | None, typer.Option(help="Rank only the genes in a region, such as chr17:41M-44M.")] = None,
    assembly: Annotated[str | None, typer.Option(help="The region's: GRCh38 or GRCh37. Default: the graph's.")] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Leave out the genes known for the disease or its family.")
    ] = False,
    ids: IdsOption = None,
    report: ReportOption = None,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Which genes may cause this disease or these symptoms, or are like these genes?"""
    options |= {"like": typed_or_file(options["like"]), "region": region, "assembly": assembly, "new": new}
    with kg.connect() as graph:
        frame = graph.rank_genes(" ".join(phenotype or ()) or None, report=report, **options)
    show_ranking(frame, form, ids, is_narrowed=bool(region or options["candidates"]))


@rank.command()
@scoring(PhenotypeRanker, *GENE_SET, "collection", "network", *FILTERS)
def functions(
    genes: GenesArgument = None,
    min_size: Annotated[int, typer.Option(help="The fewest genes that a function may have.")] = MIN_SIZE,
    max_size: Annotated[int, typer.Option(help="The most.")] = MAX_SIZE,
    ids: IdsOption = None,
    report: ReportOption = None,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Which GO terms or pathways does this gene set point to?"""
    with kg.connect() as graph:
        options |= {"min_size": min_size, "max_size": max_size}
        _show_as_it_comes(partial(graph.rank_functions, genes, report=report, **options), form, ids)


@scoring(GeneRanker, *SELECTION, "keep")
def predict(
    top: Annotated[int, typer.Option(help="How many new genes to store for each disease (0: all).")] = 100,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    with kg.connect() as graph:
        show_one(records(graph.predict(top=top, **options))[0], form)


def _show_as_it_comes(ranked: Callable[..., pd.DataFrame], form: str, ids: Path | None) -> None:
    parts = Parts(form)
    frame = ranked(stream=parts.add)
    if parts.latest is not None:
        parts.latest.attrs, frame = frame.attrs, parts.latest
    show_ranking(frame, form, ids, has_begun=parts.has_begun)


def show_ranking(
    frame: pd.DataFrame,
    form: str = Format.table,
    ids: Path | None = None,
    is_narrowed: bool = False,
    has_begun: bool = False,
) -> None:
    """Print a ranking, after a line that says what it was made with."""
    if ids:
        with ids.open("w", encoding="utf-8", newline="") as file:
            write_tsv(pd.DataFrame(frame.attrs["ids"]), file)
    made_with = (
        f"{name} {frame.attrs[name]}"
        for name in ("method", "network", "similarity", "release", "weights", "run")
        if frame.attrs.get(name)
    )
    say(f"With {', '.join(made_with)}:")
    if verdict := frame.attrs["verdict"]:
        print(printable(verdict), file=sys.stdout if form == Format.table and not has_begun else sys.stderr)
    if form == Format.table and "patients" in frame.attrs:
        show_patients(frame)
    elif form == Format.table and "known_for" in frame and not is_narrowed:
        show_known_then_candidates(frame)
    else:
        show(frame, form, is_first=not has_begun)
