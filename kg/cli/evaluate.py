"""kg evaluate."""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import kg
from kg.analytics.methods import GeneRanker, Method, PhenotypeRanker
from kg.cli.common import Format, FormatOption, group, show
from kg.cli.options import scoring
from kg.output import with_intervals

SHARED = ("network", "similarity", "all_kinds", "grid", "seed", "ranks", "report")

evaluate = group()


@evaluate.command()
@scoring(PhenotypeRanker, "release", *SHARED, several_methods=True)
def leave_one_out(form: FormatOption = Format.table, **options: Any) -> None:
    """Gene set → phenotype: query each disease with its genes, their associations removed."""
    with kg.connect() as graph:
        _show(graph.leave_one_out(**options), form)


@evaluate.command()
@scoring(GeneRanker, "release", "control", "control_size", *SHARED, several_methods=True)
def cross_validate(
    folds: Annotated[int, typer.Option(help="How many folds.")] = 10,
    noise: Annotated[
        float, typer.Option(help="Also measure with Gaussian noise of this deviation on both networks.")
    ] = 0.0,
    rank_known: Annotated[
        bool, typer.Option("--rank-known", help="Let the disease's other known genes compete.")
    ] = False,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Phenotype → gene: hide a fold of the associations at a time."""
    with kg.connect() as graph:
        _show(graph.cross_validate(folds=folds, noise=noise, rank_known=rank_known, **options), form)


@evaluate.command()
@scoring(Method, "control", "control_size", *SHARED, several_methods=True)
def time_split(
    old: str,
    new: str,
    direction: Annotated[str | None, typer.Option(help="What is ranked: phenotypes or genes. Default: both.")] = None,
    all_phenotypes: Annotated[bool, typer.Option("--all-phenotypes", help="Orphanet's pairs are cases too.")] = False,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Both directions: know only release OLD, and find what NEW added."""
    with kg.connect() as graph:
        _show(graph.time_split(old, new, direction=direction, all_phenotypes=all_phenotypes, **options), form)


@evaluate.command()
@scoring(GeneRanker, "release", *SHARED, several_methods=True)
def cases(
    file: Path,
    cited: Annotated[
        bool, typer.Option("--cited", help="Keep the patients whose papers HPO's annotations cite.")
    ] = False,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Solved patients: phenopackets, or a table with case_id, gene, hpo_terms and optionally decoy_genes."""
    with kg.connect() as graph:
        _show(graph.evaluate_cases(file, cited=cited, **options), form)


@evaluate.command()
@scoring(PhenotypeRanker, "release", *SHARED, several_methods=True)
def gene_sets(
    file: Path,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="DATE", help="Test the GWAS Catalog's studies from this date on, knowing only earlier loci."
        ),
    ] = None,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Gene set → disease: sets that are named after their disease. By default with enrichment and fisher."""
    with kg.connect() as graph:
        _show(graph.evaluate_gene_sets(file, since=since, **options), form)


@evaluate.command()
def null(
    file: Annotated[
        Path | None, typer.Argument(metavar="[TABLE]", help="A whole table of results, to shuffle.")
    ] = None,
    sets: Annotated[int, typer.Option(help="How many sets of each kind.")] = 100,
    method: Annotated[str | None, typer.Option(help="Default: that of `kg rank`.")] = None,
    functions: Annotated[bool, typer.Option("--functions", help="Rank functions in place of diseases.")] = False,
    seed: Annotated[int, typer.Option(help="The seed of the draws.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Random gene sets: how often is anything significant, and is there a stock answer?"""
    with kg.connect() as graph:
        show(graph.evaluate_null(file, sets=sets, method=method, functions=functions, seed=seed), form)


def _show(summary: pd.DataFrame, form: Format) -> None:
    show(with_intervals(summary) if form == Format.table else summary, form)
