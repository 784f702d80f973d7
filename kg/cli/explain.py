"""kg explain, kg modules."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import kg
from kg.analytics.methods import GeneRanker, Method
from kg.cli.common import Format, FormatOption, say, show
from kg.cli.options import GENE_SET, SELECTION, SYMPTOMS, scoring, typed_or_file
from kg.output import printable

ExplanationFormat = StrEnum("ExplanationFormat", ["table", "tsv", "json", "cypher", "svg"])
FIGURES = ("score", "rank", "overlap", "p_value", "fdr", "links", "expected", "fold_enrichment", "z_score")


@scoring(Method, *GENE_SET, *SYMPTOMS, "like", "only", "hide_known", *SELECTION)
def explain(
    subjects: Annotated[list[str] | None, typer.Argument(metavar="PHENOTYPE GENE...", show_default=False)] = None,
    picture: Annotated[Path | None, typer.Option(help="Draw it in this .html or .svg file.")] = None,
    as_set: Annotated[bool, typer.Option("--as-set", help="Explain a single gene as a gene set.")] = False,
    form: Annotated[
        ExplanationFormat, typer.Option("--format", help="cypher is for Neo4j Browser.")
    ] = ExplanationFormat.table,
    **options: Any,
) -> None:
    """Show why a gene or a gene set scores for a phenotype.

    For one gene: the associations, similar phenotypes and interactions that carry its score. For several: the
    genes that the disease has too, and then the method's own reasons.
    For a patient, give one gene or one disease, or neither for the likeliest disease. With --like, give one gene.
    """
    words = subjects or []
    options["like"] = typed_or_file(options["like"])
    has_no_phenotype = any(options[name] for name in (*SYMPTOMS, "like"))
    with kg.connect() as graph:
        named = (None, " ".join(words) or None) if has_no_phenotype else (next(iter(words), None), words[1:])
        frame = graph.explain(*named, picture=picture, as_set=as_set, **options)
    if form in ("cypher", "svg"):
        print(frame.attrs[form])
    elif form == ExplanationFormat.table:
        print(printable(frame.attrs["summary"]), end="\n\n")
        show(
            frame.assign(share=frame["share"].map("{:6.1%}".format, na_action="ignore")) if "share" in frame else frame,
            form,
        )
    else:
        say(frame.attrs["summary"])
        show(
            frame.assign(**{name: frame.attrs[name] for name in FIGURES if name in frame.attrs and name not in frame}),
            form,
        )


@scoring(GeneRanker, "collection", *SELECTION)
def modules(
    phenotype: Annotated[list[str], typer.Argument(metavar="PHENOTYPE", show_default=False)],
    min_size: Annotated[int, typer.Option(help="The fewest genes in a module.")] = 5,
    max_size: Annotated[int, typer.Option(help="The most.")] = 20,
    max_rank: Annotated[
        int, typer.Option(help="Drop modules whose genes' median rank is worse (0: keep all).", min=0)
    ] = 0,
    save: Annotated[
        bool, typer.Option(help="Store them in the graph, in place of the phenotype's earlier ones.")
    ] = True,
    form: FormatOption = Format.table,
    **options: Any,
) -> None:
    with kg.connect() as graph:
        show(
            graph.modules(
                " ".join(phenotype), min_size=min_size, max_size=max_size, max_rank=max_rank, save=save, **options
            ),
            form,
        )
