"""kg load, kg build."""

from pathlib import Path
from typing import Annotated, Any

import typer

import kg
from kg.cli.common import Format, FormatOption, group, show

Network = Annotated[str, typer.Option(metavar="NAME", help="The network's name.")]
Release = Annotated[str, typer.Option(metavar="NAME", help="The release's name. A date in it is the release's date.")]
Date = Annotated[str | None, typer.Option(help="YYYY-MM-DD, if the name and the file do not tell.")]
MinScore = Annotated[
    float | None, typer.Option(help="Keep only edges with at least this score: 0.7, or STRING's 700.", min=0)
]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what this name holds.")]

load = group()


def _load(kind: str, file: Path, form: Format, **options: Any) -> None:
    with kg.connect() as graph:
        show(getattr(graph, f"load_{kind}")(file, **options), form)


@load.command()
def genes(file: Path, date: Date = None, form: FormatOption = Format.table) -> None:
    """HGNC's complete set, NCBI's gene_info, or a table of ids and symbols."""
    _load("genes", file, form, date=date)


@load.command()
def phenotypes(file: Path, form: FormatOption = Format.table) -> None:
    """OMIM's mimTitles, or a table of ids and names."""
    _load("phenotypes", file, form)


@load.command()
def mappings(file: Path, form: FormatOption = Format.table) -> None:
    """Mondo's OBO or SSSOM file, OMIM's mim2gene, STRING's protein.info or aliases, HPRD's id mappings."""
    _load("mappings", file, form)


@load.command()
def positions(
    file: Path,
    assembly: Annotated[str | None, typer.Option(help="GRCh38 or GRCh37, if the file does not tell.")] = None,
    keep_default: Annotated[
        bool, typer.Option("--keep-default", help="Let regions go on referring to the positions loaded before.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """A table of genes with chromosome, start and end; GTF or GFF3; BED; or OMIM's genemap2."""
    _load("positions", file, form, assembly=assembly, keep_default=keep_default)


@load.command()
def loci(
    file: Path,
    source: Annotated[str, typer.Option(metavar="NAME", help="Another name keeps both files.")] = "GWAS Catalog",
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """The GWAS Catalog's associations, as leads for Mondo's diseases."""
    _load("loci", file, form, source=source, replace=replace)


@load.command()
def cases(
    file: Annotated[Path, typer.Argument(metavar="FILE-OR-FOLDER")],
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose cases they join. Default: the file's name.")
    ] = None,
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """Solved cases: phenopackets in a file, a folder or an archive, or a table."""
    _load("cases", file, form, source=source, replace=replace)


@load.command()
def profiles(file: Path, replace: Replace = False, form: FormatOption = Format.table) -> None:
    """GTEx's median expression, gnomAD's constraint, or MGI's HMD_HumanPhenotype."""
    _load("profiles", file, form, replace=replace)


@load.command()
def literature(file: Path, replace: Replace = False, form: FormatOption = Format.table) -> None:
    """NCBI's gene2pubmed, of all species or of humans alone."""
    _load("literature", file, form, replace=replace)


@load.command()
def ontology(file: Path, replace: Replace = False, form: FormatOption = Format.table) -> None:
    """HPO, Mondo, GO or MP, as OBO."""
    _load("ontology", file, form, replace=replace)


@load.command()
def functions(
    file: Path,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: GO, Reactome, HGNC, MGI or the file's name.")
    ] = None,
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """GAF, gene2go, GMT, MGI_GenePheno.rpt, or the gene groups in HGNC's complete set."""
    _load("functions", file, form, collection=collection, replace=replace)


@load.command()
def interactions(
    file: Path,
    network: Network,
    min_score: MinScore = None,
    channels: Annotated[
        list[str] | None, typer.Option(help="STRING's, such as experiments,database; or BioGRID's physical,genetic.")
    ] = None,
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """STRING, BioGRID tab3, PSI-MITAB, HPRD, SIF, or an edge list by any known id."""
    _load("interactions", file, form, network=network, min_score=min_score, channels=channels or (), replace=replace)


@load.command()
def similarity(
    file: Path,
    network: Network,
    min_score: MinScore = None,
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """MimMiner's matrix, or a list of phenotype pairs."""
    _load("similarity", file, form, network=network, min_score=min_score, replace=replace)


@load.command()
def associations(
    file: Path,
    release: Release,
    source: Annotated[
        str | None, typer.Option(help="The source whose next release this is, or a new one. Default: its publisher.")
    ] = None,
    date: Date = None,
    replace: Replace = False,
    form: FormatOption = Format.table,
) -> None:
    """OMIM's, MedGen's, HPO's and Orphanet's files; GenCC, ClinGen, G2P, PanelApp; or a table of pairs."""
    _load("associations", file, form, release=release, source=source, date=date, replace=replace)


@load.command()
def annotations(
    file: Path, release: Release, date: Date = None, replace: Replace = False, form: FormatOption = Format.table
) -> None:
    """HPO's phenotype.hpoa, from which phenotype similarity is computed."""
    _load("annotations", file, form, release=release, date=date, replace=replace)


def build(dataset: Annotated[Path, typer.Argument(metavar="DATASET.toml")], form: FormatOption = Format.table) -> None:
    with kg.connect() as graph:
        show(graph.build(dataset), form)
