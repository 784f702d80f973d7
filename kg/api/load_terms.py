"""Loads of ontologies, and of the functions of genes."""

import pandas as pd

from kg.api.load_record import Load, checked_name, content_of
from kg.api.operation import File, operation, source_of
from kg.errors import KgError
from kg.loaders.readers.functions import read_functions
from kg.loaders.readers.ontology import read_ontology
from kg.loaders.reading.cells import by_value
from kg.store import contributions
from kg.store.database import Transaction
from kg.store.members import Turnover, set_members
from kg.store.nodes import NodeChanges
from kg.store.schema import FUNCTION_PARENT, GENE_FUNCTION, TERM_PARENT
from kg.store.store import Store

UNDATED = "0000"  # sorts before every date


@operation
def load_ontology(store: Store, /, file: File, *, replace: bool = False) -> pd.DataFrame:
    """Add a version of HPO, which lives beside the others, or of GO, which takes the place of an older one."""
    with store.writing() as snapshot:
        source = source_of(file)
        parsed = read_ontology(source)
        if parsed.source == "MONDO":
            raise KgError(f"{source.name} is Mondo: give it to `kg load mappings`.")
        terms, version, is_hpo = parsed.frame.drop(columns="equivalents"), parsed.date or UNDATED, parsed.source == "HP"
        load = Load(snapshot, "ontology", source, f"HP {version}" if is_hpo else "GO")
        link, stored = TERM_PARENT if is_hpo else FUNCTION_PARENT, snapshot.catalog.ontologies.get(load.name)
        content = content_of(terms.astype(str))
        supersedes = stored is not None and stored["version"] < version
        if load.is_repeat(stored and stored["content"], content, replace or supersedes, "ontology"):
            return load.report(parsed, changed=False)
        is_newest = not is_hpo or version >= max(snapshot.catalog.hpo_versions(), default="")
        nodes = NodeChanges(snapshot, link.source)
        for term in terms.drop(columns="parents").to_dict("records"):
            properties = {str(name): value or None for name, value in term.items()}
            # A term that the newest version lacks was merged or removed.
            if is_newest or term["id"] not in nodes:
                nodes.set(term["id"], {**properties, "obsolete": term["obsolete"] or not is_newest})
            nodes.said[term["id"]] = {**properties, "obsolete": term["obsolete"]}
        for dropped in set(snapshot.nodes(link.source)["id"]) - set(terms["id"]) if is_newest else ():
            if dropped.startswith(f"{parsed.source}:"):
                nodes.set(dropped, {"obsolete": True})

        def write(transaction: Transaction) -> None:
            nodes.write(transaction)
            if is_hpo:
                contributions.record(transaction, load.kind, load.name, nodes, dated=version)
            pairs = (
                (term, parent)
                for term, parents in zip(terms["id"], terms["parents"], strict=True)
                for parent in parents
            )
            set_members(transaction, link, version if is_hpo else "GO", pairs)
            properties = {"prefix": parsed.source, "version": version, "content": content}
            transaction.rows("graph.save", {"label": "GenekgOntology"}, name=load.name, properties=properties)

        load.publish(parsed, write)
        return load.report(parsed, changed=True)


@operation
def load_functions(
    store: Store, /, file: File, *, collection: str | None = None, replace: bool = False
) -> pd.DataFrame:
    """Add a collection of gene functions. Its name defaults to GO, Reactome or HGNC, or else the file's."""
    with store.writing() as snapshot:
        if not snapshot.genes.position:
            raise KgError("Functions belong to genes, and the graph has none yet: run `kg load genes` first.")
        source = source_of(file)
        parsed = read_functions(source, snapshot.genes)
        load = Load(snapshot, "functions", source, checked_name(collection or parsed.source, "collection"))
        rows, stored = parsed.frame, snapshot.catalog.collections.get(load.name)
        content = content_of(rows)
        if load.is_repeat(stored and stored["content"], content, replace, "collection"):
            return load.report(parsed, changed=False)
        named = rows.drop_duplicates("function")
        nodes = NodeChanges(snapshot, "Function").name(named["function"], named["name"])
        is_go = bool(by_value(rows["function"], lambda function: function.startswith("GO:"), bool).all())
        kind = "GO" if is_go else "groups" if parsed.source == "HGNC" else "pathways"

        def write(transaction: Transaction) -> Turnover:
            nodes.write(transaction)
            properties = {"kind": kind, "date": parsed.date, "content": content, "links": len(rows)}
            transaction.rows("graph.save", {"label": "GenekgCollection"}, name=load.name, properties=properties)
            return set_members(transaction, GENE_FUNCTION, load.name, zip(rows["gene"], rows["function"], strict=True))

        return load.report(parsed, True, load.publish(parsed, write))
