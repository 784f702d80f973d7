"""Loads of ontologies, and of the functions of genes."""

import pandas as pd

from kg.analytics.arrays import sparse
from kg.analytics.terms import ancestors
from kg.api.load_record import Load, checked_name, content_of
from kg.api.operation import File, operation, source_of
from kg.assembly.diseases import diseases_of
from kg.errors import KgError
from kg.loaders.formats.mondo import equivalents
from kg.loaders.readers.functions import read_functions
from kg.loaders.readers.loci import read_loci
from kg.loaders.readers.ontology import read_ontology
from kg.loaders.reading.cells import by_value
from kg.loaders.reading.report import Parsed
from kg.store import contributions
from kg.store.database import Transaction
from kg.store.members import Turnover, refresh_known, set_members
from kg.store.mondo import MondoMapping
from kg.store.nodes import NodeChanges
from kg.store.schema import DISEASE_PARENT, FUNCTION_PARENT, GENE_FUNCTION, LOCUS, TERM_PARENT
from kg.store.store import Store

UNDATED = "0000"  # sorts before every date
PARENTS = {"HP": TERM_PARENT, "GO": FUNCTION_PARENT, "MP": FUNCTION_PARENT, "MONDO": DISEASE_PARENT}


@operation
def load_ontology(store: Store, /, file: File, *, replace: bool = False) -> pd.DataFrame:
    """Add a version of HPO, which lives beside the others, or of Mondo, GO or MP, which takes an older one's place."""
    with store.writing() as snapshot:
        source = source_of(file)
        parsed = read_ontology(source)
        terms, version, is_hpo = _stored_columns(parsed), parsed.date or UNDATED, parsed.source == "HP"
        load = Load(snapshot, "ontology", source, f"HP {version}" if is_hpo else parsed.source)
        link, stored = PARENTS[parsed.source], snapshot.catalog.ontologies.get(load.name)
        pairs = equivalents(parsed.frame)
        mapping = MondoMapping(snapshot, pairs) if len(pairs) else None
        content = content_of(terms.astype(str))
        supersedes = stored is not None and stored["version"] < version
        if load.is_repeat(stored and stored["content"], content, replace or supersedes, "ontology"):
            return load.report(parsed, changed=False)
        is_newest = not is_hpo or version >= max(snapshot.catalog.hpo_versions(), default="")
        nodes = NodeChanges(snapshot, link.source)
        for term in terms.drop(columns="parents").to_dict("records"):
            properties = {str(name): value if name == "subtypes" else value or None for name, value in term.items()}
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
            links = (
                (term, parent)
                for term, parents in zip(terms["id"], terms["parents"], strict=True)
                for parent in parents
            )
            set_members(transaction, link, version if is_hpo else parsed.source, links)
            if mapping:
                mapping.phenotypes.write(transaction)
                mapping.save(transaction)
            if link is DISEASE_PARENT:
                refresh_known(transaction)
            properties = {"prefix": parsed.source, "version": version, "content": content}
            transaction.rows("graph.save", {"label": "GenekgOntology"}, name=load.name, properties=properties)

        load.publish(parsed, write)
        return load.report(parsed, changed=True)


def _stored_columns(parsed: Parsed) -> pd.DataFrame:
    """A disease also has its number of `subtypes`, by which Cypher tells a family from a whole branch."""
    terms = parsed.frame.drop(columns="equivalents")
    if parsed.source in ("GO", "MP"):  # functions are not searched by name
        return terms.drop(columns="related_synonyms")
    if parsed.source != "MONDO":
        return terms
    links, number = terms[["id", "parents"]].explode("parents").dropna(), pd.Index(terms["id"]).get_indexer
    parents = sparse(number(pd.Index(links["id"])), number(pd.Index(links["parents"])), 1, (len(terms), len(terms)))
    return terms.assign(subtypes=ancestors(parents).sum(axis=0).astype(int) - 1)


@operation
def load_loci(store: Store, /, file: File, *, source: str = "GWAS Catalog", replace: bool = False) -> pd.DataFrame:
    """Add the genes that the GWAS Catalog maps to genome-wide significant variants, as leads for Mondo's diseases."""
    with store.writing() as snapshot:
        if "MONDO" not in snapshot.catalog.ontologies:
            raise KgError("Loci belong to Mondo's diseases: run `kg load ontology mondo.obo` first.")
        load = Load(snapshot, "loci", source_of(file), checked_name(source, "source"))
        parsed = read_loci(load.source, snapshot.genes, diseases_of(snapshot).mondo_id)
        rows, stored = parsed.frame.assign(source=load.name), snapshot.catalog.loci.get(load.name)
        content = content_of(rows.astype(str))
        if load.is_repeat(stored and stored["content"], content, replace, "source"):
            return load.report(parsed, changed=False)

        def write(transaction: Transaction) -> Turnover:
            transaction.rows("graph.save", {"label": "GenekgLoci"}, name=load.name, properties={"content": content})
            links = rows[["gene", "disease", *LOCUS.properties]].itertuples(index=False, name=None)
            return set_members(transaction, LOCUS, load.name, links)

        return load.report(parsed, True, load.publish(parsed, write))


@operation
def load_functions(
    store: Store, /, file: File, *, collection: str | None = None, replace: bool = False
) -> pd.DataFrame:
    """Add a collection of gene functions. Its name defaults to GO, Reactome, HGNC or MGI, or else the file's."""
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
        kind = "GO" if is_go else {"HGNC": "groups", "MGI": "mouse"}.get(parsed.source, "pathways")
        if kind == "mouse" and "MP" not in snapshot.catalog.ontologies:
            raise KgError("Mouse phenotypes need their ontology: run `kg load ontology mp.obo` first.")

        def write(transaction: Transaction) -> Turnover:
            nodes.write(transaction)
            properties = {"kind": kind, "date": parsed.date, "content": content, "links": len(rows)}
            transaction.rows("graph.save", {"label": "GenekgCollection"}, name=load.name, properties=properties)
            return set_members(transaction, GENE_FUNCTION, load.name, zip(rows["gene"], rows["function"], strict=True))

        return load.report(parsed, True, load.publish(parsed, write))
