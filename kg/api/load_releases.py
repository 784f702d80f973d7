"""Loads of a release's associations and annotations."""

import datetime
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from analytics.arrays import sparse
from analytics.terms import Annotations, nearest_neighbours
from kg.api.load_networks import phenotypes_for_load
from kg.api.load_record import Load, checked_date, checked_name, content_of
from kg.api.operation import File, operation, source_of
from kg.errors import KgError
from kg.store.catalog import Release, derived_network_name
from kg.store.database import Transaction
from kg.store.members import refresh_releases, set_members
from kg.store.model import ANNOTATION, ASSOCIATION, TERM_PARENT
from kg.store.networks import write_network
from kg.store.nodes import NodeChanges
from kg.store.snapshot import Snapshot
from kg.store.store import Store
from kg.store.terms import closure
from loaders.annotations import read_annotations
from loaders.associations import read_associations
from loaders.cells import date_in
from loaders.ids import term_id
from loaders.report import Parsed


@operation
def load_associations(
    store: Store,
    /,
    file: File,
    release: str,
    *,
    source: str | None = None,
    date: str | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Add one version of one source's associations. Each source's newest release is current."""
    with store.writing() as snapshot:
        options = (source, checked_date(date))
        load = Load(snapshot, "associations", source_of(file), checked_name(release, "release"), options)
        parsed = read_associations(load.source, snapshot.genes, phenotypes_for_load(snapshot))
        pairs = parsed.frame[["gene", "phenotype", *ASSOCIATION.properties]]
        stored, content = snapshot.catalog.releases.get(load.name), content_of(pairs)
        if load.is_repeat(stored.content if stored else None, content, replace, "release"):
            return load.report(parsed, changed=False)
        genes = NodeChanges(snapshot, "Gene").name(pairs["gene"], parsed.frame["symbol"], "symbol")
        phenotypes = NodeChanges(snapshot, "Phenotype").name(pairs["phenotype"], parsed.frame["name"])
        # `omim` and `OMIM` are one source.
        known = {other.source.casefold(): other.source for other in snapshot.catalog.releases.values()}
        publisher = checked_name(source, "source") if source else parsed.source
        properties = {
            "source": known.get(publisher.casefold(), publisher),
            "date": _date(load, parsed, stored, date),
            "checksum": load.checksum,
            "content": content,
            "associations": len(pairs),
        }

        def write(transaction: Transaction) -> None:
            genes.write(transaction)
            phenotypes.write(transaction)
            set_members(transaction, ASSOCIATION, load.name, pairs.itertuples(index=False, name=None))
            _save(transaction, load, properties)

        load.publish(parsed, write)
        return load.report(parsed, changed=True)


@operation
def load_annotations(
    store: Store, /, file: File, release: str, *, date: str | None = None, replace: bool = False
) -> pd.DataFrame:
    """Add a release's HPO annotations, and the phenotype similarity that follows from them."""
    with store.writing() as snapshot:
        load = Load(snapshot, "annotations", source_of(file), checked_name(release, "release"), (checked_date(date),))
        catalog, network = snapshot.catalog, derived_network_name(load.name)
        if not catalog.hpo_versions():
            raise KgError("Annotations need their ontology: run `kg load ontology hp.obo` first.")
        if network in catalog.networks["similarity"] and not catalog.networks["similarity"][network].release:
            raise KgError(f"The similarity network {network} is in the way of this release's own: choose another name.")
        stored = catalog.releases.get(load.name)
        given = checked_date(date) or (stored.date if stored else None) or date_in(load.name)
        parsed = read_annotations(
            load.source, lambda stated: _term_finder(snapshot, _ontology(snapshot, stated or given))
        )
        rows, version = parsed.frame, _ontology(snapshot, parsed.version or given)
        if parsed.version and parsed.version != version:
            parsed.report.note(f"it was made with HPO {parsed.version}, and is read with the loaded {version}")
        links = rows[["phenotype", "term", *ANNOTATION.properties]]
        content = content_of(links)
        if load.is_repeat(stored.annotations if stored else None, content, replace, "release"):
            return load.report(parsed, changed=False)
        properties = {"date": _date(load, parsed, stored, date), "annotations": content, "ontology": version}
        properties |= {} if stored else {"source": parsed.source, "checksum": load.checksum}
        newest, named = catalog.annotations_as_of(None), rows.drop_duplicates("phenotype")
        is_newest = newest is None or newest.date <= properties["date"]
        nodes = NodeChanges(snapshot, "Phenotype").name(named["phenotype"], named["name"], overwrite=is_newest)

        def publish(transaction: Transaction) -> None:
            stated = links.astype({"frequency": object}).where(links.notna(), None)
            set_members(transaction, ANNOTATION, load.name, stated.itertuples(index=False, name=None))
            _save(transaction, load, properties)
            load.record(transaction, parsed)

        write_network(
            snapshot,
            "similarity",
            network,
            _similarity(snapshot, rows, version),
            nodes,
            {"release": load.name},
            publish,
        )
        return load.report(parsed, changed=True)


def _date(load: Load, parsed: Parsed, stored: Release | None, given: str | None) -> str:
    date = (
        checked_date(given)
        or (stored.date if stored else None)
        or date_in(load.name)
        or parsed.date
        or date_in(load.source.name)
    )
    if not date:
        date = datetime.date.today().isoformat()
        parsed.report.note(f"neither the name nor the file states a date, so the release is dated {date}")
    return date


def _save(transaction: Transaction, load: Load, properties: dict[str, Any]) -> None:
    transaction.rows("graph.save_release", name=load.name, properties=properties)
    refresh_releases(transaction)


def _ontology(snapshot: Snapshot, date: str | None) -> str:
    """The newest loaded version of HPO that is not later than the annotations."""
    versions = snapshot.catalog.hpo_versions()
    return max((version for version in versions if date is None or version <= date), default=versions[0])


def _term_finder(snapshot: Snapshot, version: str) -> Callable[[str], str | None]:
    """A term that its own version had stays as it is, though it may be obsolete now."""
    terms, has_parent = snapshot.terms, np.diff(snapshot.links(TERM_PARENT, version).indptr) > 0

    def find(text: str) -> str | None:
        position = terms.position.get(term_id(text) or "")
        return term_id(text) if position is not None and has_parent[position] else terms.resolve(text).id

    return find


def _similarity(snapshot: Snapshot, rows: pd.DataFrame, version: str) -> pd.DataFrame:
    """The edges to each phenotype's nearest. One that resembles no other has a self-loop, which keeps it ranked."""
    codes, ids = pd.factorize(rows["phenotype"], sort=True)
    phenotypic = (rows["aspect"] == "P").to_numpy()
    terms = rows["term"].map(snapshot.terms.position).to_numpy()
    direct = sparse(codes[phenotypic], terms[phenotypic], 1, (len(ids), snapshot.count("Term")))
    similar = nearest_neighbours(Annotations(direct, closure(snapshot, version)).vectors)
    edges = sp.csr_array(sp.triu(similar) + sp.diags_array((np.diff(similar.indptr) == 0).astype(float))).tocoo()
    ends = {end: pd.Categorical.from_codes(codes, ids) for end, codes in (("a", edges.row), ("b", edges.col))}
    return pd.DataFrame({**ends, "weight": edges.data.astype(float).round(6)})
