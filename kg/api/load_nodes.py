"""Loads that describe genes and phenotypes. Each is one transaction, and returns its report."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from kg.api.load_record import Load, checked_date, content_of
from kg.api.operation import File, operation, source_of
from kg.assembly.positions import chosen_assembly
from kg.loaders.readers.genes import read_genes
from kg.loaders.readers.literature import read_literature
from kg.loaders.readers.mappings import read_mappings
from kg.loaders.readers.phenotypes import read_phenotypes
from kg.loaders.readers.positions import read_positions
from kg.loaders.readers.profiles import read_profiles
from kg.loaders.reading.report import Parsed
from kg.store.contributions import make_permanent
from kg.store.database import Transaction
from kg.store.genes import gene_changes
from kg.store.members import refresh_known
from kg.store.mondo import MondoMapping
from kg.store.nodes import NodeChanges
from kg.store.schema import POSITIONS
from kg.store.snapshot import Snapshot
from kg.store.store import Store


@operation
def load_genes(store: Store, /, file: File, *, date: str | None = None) -> pd.DataFrame:
    """Add genes, and rename those that the graph has. Of two tables, the one with the later `date` decides."""
    with store.writing() as snapshot:
        load = Load(snapshot, "genes", source_of(file), options=(checked_date(date),))
        parsed = read_genes(load.source)
        changes = gene_changes(snapshot, parsed.frame, checked_date(date) or parsed.date)
        return _publish(load, parsed, changes, partial(make_permanent, label="Gene", ids=changes.said))


@operation
def load_phenotypes(store: Store, /, file: File) -> pd.DataFrame:
    """Add phenotypes, and name those that the graph has."""
    with store.writing() as snapshot:
        load = Load(snapshot, "phenotypes", source_of(file))
        parsed = read_phenotypes(load.source)
        changes = NodeChanges(snapshot, "Phenotype").name(parsed.frame["id"], parsed.frame["name"], overwrite=True)
        return _publish(load, parsed, changes, partial(make_permanent, label="Phenotype", ids=changes.said))


@operation
def load_positions(
    store: Store, /, file: File, *, assembly: str | None = None, keep_default: bool = False
) -> pd.DataFrame:
    """Give genes their chromosome, start and end. The `assembly` is by default the one that the file names.

    They become the positions that regions refer to, unless the graph has some and `keep_default` is set.
    """
    with store.writing() as snapshot:
        load = Load(snapshot, "positions", source_of(file), options=(assembly,) if assembly else ())
        parsed, changes = read_positions(load.source, snapshot.genes), NodeChanges(snapshot, "Gene")
        assembly = chosen_assembly(snapshot, assembly) if assembly else parsed.version
        table, default = snapshot.nodes("Gene"), snapshot.catalog.settings.get("assembly")
        is_default = not (keep_default and any(table["start"])) or (assembly is not None and assembly == default)
        columns = ([("start", "end")] if is_default else []) + ([POSITIONS[assembly]] if assembly else [])
        if is_default and assembly and default not in (None, assembly):  # two assemblies must not mix
            for gene in set(table["id"]) - set(parsed.frame["id"]):
                changes.set(gene, {"start": None, "end": None})
        for gene, chromosome, *ends in parsed.frame.to_numpy().tolist():
            changes.set(gene, {"chromosome": chromosome}, overwrite=is_default)
            for names in columns:
                changes.set(gene, dict(zip(names, ends, strict=True)))
        if assembly is None:
            parsed.report.note("it names no assembly, so results cannot either: give --assembly GRCh38 or GRCh37")

        def name_assembly(transaction: Transaction) -> None:
            transaction.rows("graph.publish", settings={"assembly": assembly} if is_default else {})

        return _publish(load, parsed, changes, name_assembly)


@operation
def load_profiles(store: Store, /, file: File, *, replace: bool = False) -> pd.DataFrame:
    """Give genes a list of numbers that `learned` uses: their `expression`, `constraint` or `mouse` phenotypes.

    MGI's table also lets mouse symbols stand for their human orthologues.
    """
    with store.writing() as snapshot:
        source = source_of(file)
        parsed = read_profiles(source, snapshot.genes)
        load, values = Load(snapshot, "profiles", source, parsed.source), parsed.frame
        stored, content = snapshot.catalog.profiles.get(load.name), content_of(values.reset_index())
        if load.is_repeat(stored and stored["content"], content, replace, "profile"):
            return load.report(parsed, changed=False)

        orthologues = NodeChanges(snapshot, "Gene")
        if parsed.orthologues is not None:
            orthologues = _with_xrefs(snapshot, parsed.orthologues)

        def write(transaction: Transaction) -> None:
            orthologues.write(transaction)
            words, properties = {"kind": load.name}, {"columns": list(values.columns), "content": content}
            if stored:
                transaction.rows("nodes.remove_profiles", words)
            transaction.rows("nodes.set_profiles", words, ids=list(values.index), rows=values.to_numpy().tolist())
            transaction.rows("graph.save", {"label": "GenekgProfile"}, name=load.name, properties=properties)

        load.publish(parsed, write)
        return load.report(parsed, changed=True)


@operation
def load_literature(store: Store, /, file: File, *, replace: bool = False) -> pd.DataFrame:
    """Give genes the `pubmed_ids` of their papers, from NCBI's gene2pubmed."""
    with store.writing() as snapshot:
        load = Load(snapshot, "literature", source_of(file), "literature")
        parsed = read_literature(load.source, snapshot.genes)
        stored, content = snapshot.catalog.profiles.get(load.name), content_of(parsed.frame)
        if load.is_repeat(stored and stored["content"], content, replace, "profile"):
            return load.report(parsed, changed=False)
        papers = {gene: sorted(own.tolist()) for gene, own in parsed.frame.groupby("gene")["paper"]}

        def write(transaction: Transaction) -> None:
            if stored:
                transaction.rows("nodes.remove_papers")
            transaction.rows("nodes.set_profiles", {"kind": "pubmed_ids"}, ids=list(papers), rows=list(papers.values()))
            transaction.rows("graph.save", {"label": "GenekgProfile"}, name=load.name, properties={"content": content})

        load.publish(parsed, write)
        return load.report(parsed, changed=True)


@operation
def load_mappings(store: Store, /, file: File) -> pd.DataFrame:
    """Teach the graph other ids: Mondo's, which join twin diseases, or STRING's, OMIM's and HPRD's for genes."""
    with store.writing() as snapshot:
        load = Load(snapshot, "mappings", source_of(file))
        parsed = read_mappings(load.source, snapshot.genes)
        return (
            _mondo(load, parsed)
            if "mondo" in parsed.frame
            else _publish(load, parsed, _with_xrefs(snapshot, parsed.frame))
        )


def _with_xrefs(snapshot: Snapshot, pairs: pd.DataFrame) -> NodeChanges:
    """The changes that give each gene `id` its `xref`."""
    changes, owners = NodeChanges(snapshot, "Gene"), set(pairs["xref"])
    added: dict[str, list[str]] = {}
    for gene, xref in pairs.to_numpy().tolist():
        added.setdefault(gene, []).append(xref)
    table = snapshot.nodes("Gene")
    for gene, joined, hprd in zip(table["id"], table["xrefs"], table["hprd"], strict=True):
        # An id that this file gives to another gene must not stay behind and become ambiguous.
        kept = [
            xref for xref in (joined.split("|") if joined else []) if xref not in owners or xref in added.get(gene, ())
        ]
        new = added.get(gene, [])
        hprd = hprd or next((xref.removeprefix("HPRD:") for xref in new if xref.startswith("HPRD:")), None)
        changes.set(
            gene, {"hprd": hprd, "xrefs": [xref for xref in dict.fromkeys(kept + new) if xref != f"HPRD:{hprd}"]}
        )
    return changes


def _mondo(load: Load, parsed: Parsed) -> pd.DataFrame:
    mapping = MondoMapping(load.snapshot, parsed.frame)

    def keep_mapping(transaction: Transaction) -> None:
        mapping.save(transaction)
        refresh_known(transaction)

    return _publish(load, parsed, mapping.phenotypes, keep_mapping)


def _publish(
    load: Load, parsed: Parsed, changes: NodeChanges, then: Callable[[Transaction], None] = lambda transaction: None
) -> pd.DataFrame:
    def write(transaction: Transaction) -> None:
        changes.write(transaction)
        then(transaction)

    if changed := bool(changes) or not load.was_done:
        load.publish(parsed, write)
    return load.report(parsed, changed)
