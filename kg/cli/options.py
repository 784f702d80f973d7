"""The options of commands that score. Those of the methods come from their registry."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from kg.analytics.methods import Method, methods_for
from kg.loaders.inputs.vcf import MAX_FREQUENCY

F = TypeVar("F", bound=Callable[..., None])


def option(kind: Any, default: Any, description: str, *flags: str, **settings: Any) -> tuple[Any, Any]:
    """An option's annotation and its default."""
    return Annotated[kind, typer.Option(*flags, help=description, show_default=bool(default), **settings)], default


OPTIONS = {
    "network": option(list[str] | None, None, "A gene network, or a weighted mix such as string=0.7,biogrid=0.3."),
    "similarity": option(str | None, None, "The phenotype similarity network."),
    "release": option(str | None, None, "Know only what this release knew. Default: the current one."),
    "all_kinds": option(bool, False, "Also score provisional and non-disease associations.", "--all-kinds"),
    "top": option(int | None, None, "How many rows (default 20; 0: all)."),
    "keep": option(bool, False, "Store as WAS_PREDICTED_FOR, which no later run replaces.", "--keep"),
    "file": option(Path | None, None, "A gene list, any tool's table of genes, GMT, a GWAS Catalog export or GISTIC."),
    "trait": option(list[str], [], "Use only this trait or set of the file. Can be repeated."),
    "only": option(str | None, None, "Only the set or the patient whose rows have this name."),
    "cutoff": option(float | None, None, "The largest p- or q-value used: GWAS 5e-8, GISTIC 0.25, others 0.05."),
    "gene_column": option(str | None, None, "The file's column of genes, by its header or its number."),
    "weight_column": option(str | None, None, "Its column of weights, or none."),
    "p_column": option(str | None, None, "Its column of p-values, or none."),
    "set_column": option(str | None, None, "Its column that names the sets, or none."),
    "background": option(
        Path | None,
        None,
        "The genes that the study could have found, or `genome`. Default: those that its table tested.",
    ),
    "threshold": option(float | None, None, "Select all with a score above this."),
    "hide_known": option(bool, False, "Remove the query genes' own associations first.", "--hide-known"),
    "significance": option(
        bool, False, "Add a p-value and an FDR, for a method that has none of its own.", "--significance"
    ),
    "max_fdr": option(float | None, None, "Keep only the rows with at most this FDR.", min=0, max=1),
    "terms": option(list[str] | None, None, "A patient's HPO terms, as ids or names, with commas between them."),
    "excluded": option(list[str] | None, None, "Terms that the patient was found not to have."),
    "phenopacket": option(
        list[Path] | None, None, "A GA4GH phenopacket or cohort, or a folder or archive of them. Can be repeated."
    ),
    "patients": option(list[Path] | None, None, "The same, or a table with a row for each patient."),
    "sex": option(str | None, None, "The patient's: female or male."),
    "onset": option(str | None, None, "The age at onset, such as '18 months', or a stage such as congenital."),
    "inheritance": option(str | None, None, "What the pedigree shows: dominant, recessive or x-linked."),
    "like": option(
        list[str] | None, None, "Rank genes like these: symbols or ids with commas between them, or a file."
    ),
    "candidates": option(
        Path | None,
        None,
        "Only these genes: a list, a table of variants, an annotated VCF, or a folder with one for each patient.",
    ),
    "sample": option(str | None, None, "The patient's name in that file, if it has several samples."),
    "max_af": option(
        float | None, None, f"The highest frequency of a VCF's variant in a population (default {MAX_FREQUENCY:g})."
    ),
    "consequence": option(
        list[str], [], "A VCF's consequences that count: protein-altering (default), any, or Sequence Ontology terms."
    ),
    "any_filter": option(bool, False, "Also keep a VCF's variants that failed a FILTER.", "--any-filter"),
    "collection": option(
        str | None, None, "Which collections of functions, such as GO or Reactome. Default: all but MGI."
    ),
    "grid": option(bool, False, "Choose parameters on one half of the cases, and report the other.", "--grid"),
    "seed": option(int, 0, "The seed of folds, controls and intervals."),
    "ranks": option(Path | None, None, "Write each case's rank to this TSV file."),
    "report": option(Path | None, None, "Write the tables and plots to this HTML file."),
    "control": option(
        list[str], ["genome"], "What a gene is ranked against: genome, random or linkage. Can be repeated."
    ),
    "control_size": option(int, 2000, "How many genes the random control has.", min=1),
}
SELECTION = ("network", "similarity", "release", "all_kinds")
GENE_SET = ("file", "trait", "cutoff", "gene_column", "weight_column", "p_column", "set_column", "background")
SYMPTOMS = ("terms", "excluded", "phenopacket", "patients", "sex", "onset", "inheritance")
CANDIDATES = ("candidates", "sample", "max_af", "consequence", "any_filter")


def scoring(direction: type[Method], *shared: str, several_methods: bool = False) -> Callable[[F], F]:
    """Give a command `--method`, the methods' parameters and the `shared` options. They arrive in `**options`."""
    methods = methods_for(direction)
    meanings: dict[str, tuple[str, list[str]]] = {}
    for method in methods.values():
        for name, parameter in method.parameters.items():
            default = "" if parameter.default is None else f" {parameter.default:g}"
            meanings.setdefault(name, (parameter.meaning, []))[1].append(method.name + default)
    added = {
        "method": option(list[str] | None, None, f"Any of {', '.join(methods)}. Default: all that apply.")
        if several_methods
        else option(str | None, None, f"One of {', '.join(methods)}."),
        **{name: OPTIONS[name] for name in shared},
        **{
            name: option(float | None, None, f"{meaning[0].upper()}{meaning[1:]} ({', '.join(users)}).")
            for name, (meaning, users) in meanings.items()
        },
    }

    def extend(command: F) -> F:
        *own, _ = inspect.signature(command).parameters.values()
        extra = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in added.items()
        ]
        command.__signature__ = inspect.Signature([*own, *extra])  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *extra)}
        return command

    return extend


def typed_or_file(given: list[str] | None) -> str | list[str] | None:
    """What an option that may be repeated holds. One word may name a file."""
    return given[0] if given and len(given) == 1 else given or None
