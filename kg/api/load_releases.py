"""Loads of a release's associations and annotations."""

import datetime
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from kg.analytics.arrays import sparse
from kg.analytics.terms import Annotations, nearest_neighbours
from kg.api.load_networks import phenotypes_for_load
from kg.api.load_record import Load, checked_date, checked_name, content_of
from kg.api.operation import File, operation, source_of
from kg.api.succession import Succession, implausible_shapes
from kg.assembly.terms import closure
from kg.errors import KgError
from kg.loaders.ids.forms import term_id
from kg.loaders.readers.annotations import read_annotations
from kg.loaders.readers.associations import read_associations
from kg.loaders.reading.cells import date_in
from kg.loaders.reading.report import Parsed
from kg.store import contributions
from kg.store.catalog import Release, derived_network_name
from kg.store.database import Transaction
from kg.store.members import Turnover, refresh_releases, set_members
from kg.store.networks import write_network
from kg.store.nodes import NodeChanges
from kg.store.schema import ANNOTATION, ASSOCIATION, TERM_PARENT
from kg.store.snapshot import Snapshot
from kg.store.store import Store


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
    """Add one version of one source's associations. Each source's newest release is current.

    A release that would retire most of its source's pairs is refused, unless `source` names that source.
    """
    with store.writing() as snapshot:
        options = (source, checked_date(date))
        load = Load(snapshot, "associations", source_of(file), checked_name(release, "release"), options)
        parsed = read_associations(load.source, snapshot.genes, phenotypes_for_load(snapshot))
        pairs = parsed.frame[["gene", "phenotype", *ASSOCIATION.properties]]
        stored, content = snapshot.catalog.releases.get(load.name), content_of(pairs.dropna(axis=1, how="all"))
        is_replacing = stored is not None and stored.content is not None
        if load.is_repeat(stored.content if stored else None, content, replace, "release"):
            _refuse_other_options(stored, checked_date(date), source)
            return load.report(parsed, changed=False)
        publisher = _source(snapshot, source or (stored.source if stored and is_replacing else parsed.source))
        properties = {
            "source": publisher,
            "date": (release_date := _date(load, parsed, stored, date)),
            "checksum": load.checksum,
            "content": content,
            "associations": len(pairs),
        }
        succession = Succession.of(snapshot, load.name, publisher, release_date, pairs)
        if source is None:
            succession.refuse_if_unrelated()
        parsed.report.notes += implausible_shapes(pairs)
        genes = NodeChanges(snapshot, "Gene").name(pairs["gene"], parsed.frame["symbol"], "symbol")
        phenotypes = NodeChanges(snapshot, "Phenotype").name(pairs["phenotype"], parsed.frame["name"])

        def write(transaction: Transaction) -> None:
            for nodes in (genes, phenotypes):
                nodes.write(transaction)
                contributions.record(transaction, load.kind, load.name, nodes)
            set_members(transaction, ASSOCIATION, load.name, _rows(pairs))
            _save(transaction, load, properties)

        load.publish(parsed, write)
        if is_replacing:
            load.withdraw_replaced(store)
        return load.report(parsed, True, succession)


def _source(snapshot: Snapshot, name: str) -> str:
    """`omim` and `OMIM` are one source."""
    known = {release.source.casefold(): release.source for release in snapshot.catalog.releases.values()}
    name = checked_name(name, "source")
    return known.get(name.casefold(), name)


def _refuse_other_options(stored: Release | None, date: str | None, source: str | None = None) -> None:
    """The same content changes nothing, so another date or source would be lost."""
    if stored and (date not in (None, stored.date) or (source or stored.source).casefold() != stored.source.casefold()):
        raise KgError(
            f"The release {stored.name} is dated {stored.date}, from the source {stored.source!r}: "
            "add --replace to change that."
        )


def _rows(links: pd.DataFrame) -> Iterable[tuple[Any, ...]]:
    """With None for what is not stated."""
    return links.astype(object).where(links.notna(), None).itertuples(index=False, name=None)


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
            _refuse_other_options(stored, checked_date(date))
            return load.report(parsed, changed=False)
        properties = {"date": _date(load, parsed, stored, date), "annotations": content, "ontology": version}
        properties |= {} if stored else {"source": parsed.source, "checksum": load.checksum}
        newest, named = catalog.annotations_as_of(None), rows.drop_duplicates("phenotype")
        is_newest = newest is None or newest.date <= properties["date"]
        nodes = NodeChanges(snapshot, "Phenotype").name(named["phenotype"], named["name"], overwrite=is_newest)

        turnover = _turnover(snapshot, newest if is_newest else None, rows)

        def publish(transaction: Transaction) -> None:
            set_members(transaction, ANNOTATION, load.name, _rows(links))
            contributions.record(transaction, load.kind, load.name, nodes, dated=properties["date"])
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
        if stored and stored.annotations:
            load.withdraw_replaced(store)
        return load.report(parsed, True, turnover)


def _turnover(snapshot: Snapshot, previous: Release | None, rows: pd.DataFrame) -> Turnover:
    """The signs that new annotations add to the current ones, and those that they retire."""
    signs = rows[rows["aspect"] == "P"]
    pairs, before = set(zip(signs["phenotype"], signs["term"], strict=True)), set()
    if previous:
        stored = snapshot.annotations(previous.name).tocoo()
        phenotypes, terms = snapshot.nodes("Phenotype")["id"], snapshot.nodes("Term")["id"]
        before = {(phenotypes[row], terms[column]) for row, column in zip(stored.row, stored.col, strict=True)}
    return Turnover(len(pairs - before), len(before - pairs))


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
