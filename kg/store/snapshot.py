"""The published graph at one moment, exported part by part as it is needed."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, TypeVar, cast

import neo4j
import numpy as np

from kg.analytics.arrays import Array, Sparse, digest, once, sparse
from kg.analytics.memo import Arrays
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.ids.term_index import TermIndex
from kg.store.cache import Cache
from kg.store.catalog import Catalog
from kg.store.database import Database
from kg.store.schema import INPUT_TYPES, LIST_PROPERTIES, NETWORK_WORDS, NUMBER_PROPERTIES, PROPERTIES, Link
from kg.store.state import State
from kg.store.versions import Versions

T = TypeVar("T")
EDGES_PER_READ = 150_000
KEPT_IN_MEMORY = 64


class GraphChanged(Exception):
    """A load was published during an export, which must start again."""


class Snapshot:
    """Nodes are numbered by their position among those of their label, in the order of their ids."""

    def __init__(self, database: Database, cache: Cache, state: State, versions: Versions) -> None:
        self.database, self.cache, self.state, self.versions = database, cache, state, versions
        self._kept: dict[Hashable, Any] = {}
        self._making: dict[Hashable, threading.Lock] = {}

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """Make something once for all threads, for as long as the graph stays as it is."""
        with self._making.setdefault(key, threading.Lock()):
            value = self._kept.pop(key) if key in self._kept else make()
            self._kept[key] = value
        for oldest in list(self._kept)[:-KEPT_IN_MEMORY]:
            self._kept.pop(oldest, None)
        return cast(T, value)

    def part(self, key: Hashable, export: Callable[[], Arrays], reads: Sequence[str] = INPUT_TYPES) -> Arrays:
        """The same, and on disk for other commands. It outlasts a change to any type but those that it `reads`."""

        def stored() -> Arrays:
            same_nodes = f"graph-{self.versions.nodes}"
            same_part = f"{same_nodes}-{digest(key)}"
            name = f"{same_part}-{self.versions.of(reads)}"

            def checked() -> Arrays:
                self.cache.forget("graph-", unless=same_nodes)
                self.cache.forget(same_part, unless=name)
                arrays = export()
                if State.read(self.database, self.state).revision != self.state.revision:
                    raise GraphChanged
                return arrays

            return self.cache.get(name, checked)

        return self.keep(("part", key), stored)

    def read(self, name: str, words: dict[str, str] | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        """The bookmark may name a write that is logged and not yet applied, so the read waits for it."""
        return self.database.read(name, words, self.state.bookmarks, **parameters)

    @once
    def catalog(self) -> Catalog:
        """What has been published."""
        return Catalog(self.part("catalog", lambda: self.read("graph.catalog")[0].data(), reads=()))

    @once
    def genes(self) -> GeneIndex:
        """The resolver of genes."""
        return GeneIndex(self.nodes("Gene"), self.catalog.is_closed("genes"))

    @once
    def phenotypes(self) -> PhenotypeIndex:
        """The resolver of phenotypes."""
        return PhenotypeIndex(self.nodes("Phenotype"))

    @once
    def terms(self) -> TermIndex:
        """The resolver of HPO terms."""
        return TermIndex(self.nodes("Term"), partial(self.part, "names of terms", reads=()))

    @once
    def functions(self) -> TermIndex:
        """The resolver of GO terms and pathways."""
        return TermIndex(self.nodes("Function"))

    def symbol(self, gene: str) -> str:
        """What to call the gene with this id."""
        return self.genes.label(self.genes.position[gene])

    def mondo(self) -> dict[str, str]:
        """Mondo's id for each id of OMIM and Orphanet that is mapped."""
        return {key: value for row in self.read("graph.mondo") for key, value in zip(*row, strict=True)}

    def nodes(self, label: str) -> Arrays:
        """A list per property, in which a node's own list is joined by `|`; and `node`, Neo4j's numbers."""

        def export() -> Arrays:
            properties = PROPERTIES[label]
            rows = sorted(
                self.read("nodes.export", {"label": label}, properties=properties)[0][0], key=lambda row: row[1]
            )
            columns = {name: _plain(name, [row[at] for row in rows]) for at, name in enumerate(properties, start=1)}
            return {**columns, "node": np.array([row[0] for row in rows], dtype=np.int64)}

        return self.part(("nodes", label), export, reads=())

    def count(self, label: str) -> int:
        """The number of our nodes with this label."""
        return len(self.nodes(label)["node"])

    def network(self, kind: str, name: str) -> Arrays:
        """The arrays `a`, `b` and `weight` of a network's edges."""
        words, tags = NETWORK_WORDS[kind], self.catalog.network(kind, name).tags or [name]

        def read(nodes: list[int]) -> tuple[Array, Array, Array]:
            a, b, weights = self.read("networks.export", words, nodes=nodes, tags=tags)[0]
            return self._linked(words["label"], a, words["label"], b, np.array(weights, dtype=float))

        def export() -> Arrays:
            batches = nodes_in_batches(self.read("networks.degrees", words)[0], EDGES_PER_READ)
            with ThreadPoolExecutor(2) as pool:
                a, b, weights = map(np.concatenate, zip(*pool.map(read, batches), strict=True))
            return {"a": a, "b": b, "weight": np.where(np.isfinite(weights), weights, 0)}

        return self.part((kind, name), export, reads=[words["type"]])

    def associations(self) -> Arrays:
        """Of all releases: arrays `gene`, `phenotype`, `weight`, `current`; lists `kind`, `grade`, `releases`."""

        def export() -> Arrays:
            rows = self.read("members.export_associations")[0][0]
            ends = [row[0] for row in rows], [row[1] for row in rows]
            genes, phenotypes, kept = self._linked("Gene", ends[0], "Phenotype", ends[1], np.arange(len(rows)))
            weights, kinds, current, releases, grades = ([rows[at][column] for at in kept] for column in range(2, 7))
            arrays = {"weight": np.nan_to_num(np.array(weights, float), posinf=0), "current": np.array(current, bool)}
            return {
                "gene": genes,
                "phenotype": phenotypes,
                "kind": kinds,
                "grade": grades,
                "releases": releases,
                **arrays,
            }

        return self.part("associations", export, reads=["ASSOCIATED_WITH"])

    def links(self, link: Link, holder: str) -> Sparse:
        """1 for each link that `holder` holds, or that a user added."""

        def export() -> Arrays:
            a, b = self.read("members.export_held", link.words, name=holder)[0]
            shape = self.count(link.source), self.count(link.target)
            return {"links": sparse(*self._linked(link.source, a, link.target, b, np.ones(len(a))), shape)}

        return cast(Sparse, self.part((link, holder), export, reads=[link.type])["links"])

    def annotations(self, release: str, aspect: str = "P") -> Sparse:
        """Phenotypes × terms: each frequency, or -1 if none is stated. Aspect P: signs; I: inheritance; C: course."""

        def export() -> Arrays:
            current = self.catalog.annotations_as_of(None) == self.catalog.release(release)
            a, b, frequencies = self.read("members.export_annotations", name=release, current=current, aspect=aspect)[0]
            rows, columns, values = self._linked("Phenotype", a, "Term", b, np.array(frequencies, float))
            kept, shape = values != 0, (self.count("Phenotype"), self.count("Term"))
            return {"direct": sparse(rows[kept], columns[kept], values[kept], shape)}

        return cast(Sparse, self.part(("annotations", release, aspect), export, reads=["HAS_TERM"])["direct"])

    def loci(self) -> Arrays:
        """A row for each publication that implicates a gene in a Disease: the arrays `gene`, `disease` and `date`."""

        def export() -> Arrays:
            a, b, dates = self.read("members.export_loci")[0]
            genes, diseases, dates = self._linked("Gene", a, "Disease", b, np.array(dates, dtype="U10"))
            return {"gene": genes, "disease": diseases, "date": dates}

        return self.part("loci", export, reads=["IMPLICATED_IN"])

    def cases(self) -> Arrays:
        """The solved ones: the lists `id`, `paper`, `gene` and `phenotype`, and the matrix of their `terms`."""

        def export() -> Arrays:
            rows = sorted(self.read("cases.export")[0][0], key=lambda row: row[:2])
            names = ("id", "source", "paper", "gene", "phenotype")
            positions = self._positions("Term", [term for row in rows for term in row[-1]])
            cases = np.repeat(np.arange(len(rows)), [len(row[-1]) for row in rows])
            terms = sparse(cases[positions >= 0], positions[positions >= 0], 1, (len(rows), self.count("Term")))
            return {"terms": terms, **{name: [row[at] for row in rows] for at, name in enumerate(names)}}

        return self.part("cases", export, reads=["HAS_TERM", "SOLVED_BY", "DIAGNOSED_WITH"])

    def profile(self, name: str) -> Array:
        """Genes × the profile's columns, with NaN for a gene that has none."""

        def export() -> Arrays:
            width = len(self.catalog.profiles[name]["columns"])
            ids, rows = self.read("nodes.export_profiles", {"kind": name}, size=width)[0]
            values = np.full((self.count("Gene"), width), np.nan, np.float32)
            values[[self.genes.position[gene] for gene in ids]] = np.array(rows, float).reshape(-1, width)
            return {"values": values}

        return np.asarray(self.part(("profile", name), export, reads=())["values"])

    def papers(self) -> Arrays:
        """A row for each link of a gene with a paper: the arrays `gene` and `paper`, a PubMed id."""

        def export() -> Arrays:
            nodes, lists = self.read("nodes.export_papers")[0]
            genes = np.repeat(self._positions("Gene", nodes), [len(papers) for papers in lists])
            return {"gene": genes, "paper": np.fromiter(chain.from_iterable(lists), np.int64, len(genes))}

        return self.part("papers", export, reads=())

    def _linked(
        self, source: str, a: list[int], target: str, b: list[int], values: Array
    ) -> tuple[Array, Array, Array]:
        """Both ends as positions, without the links to nodes that are not ours."""
        rows, columns = self._positions(source, a), self._positions(target, b)
        kept = (rows >= 0) & (columns >= 0)
        return rows[kept], columns[kept], values[kept]

    def _positions(self, label: str, nodes: list[int]) -> Array:
        import pandas as pd

        index = self.keep(("index", label), lambda: _built(pd.Index(self.nodes(label)["node"])))
        return np.asarray(index.get_indexer(np.array(nodes, dtype=np.int64)), dtype=np.int32)


def _built(index: Any) -> Any:
    """pandas builds an index's hash table at its first use, which two threads must not share."""
    index.get_indexer(index[:1])
    return index


def nodes_in_batches(degrees: neo4j.Record, edges: int) -> list[list[int]]:
    """Group nodes so that about this many edges start at each group."""
    batch = np.cumsum(degrees["degrees"]) // edges
    return [nodes.tolist() for nodes in np.split(np.array(degrees["nodes"]), np.flatnonzero(np.diff(batch)) + 1)]


def _plain(name: str, values: list[Any]) -> list[Any]:
    """Users' own edits may store any type."""
    if name in NUMBER_PROPERTIES:
        return [value if isinstance(value, int | float) else None for value in values]
    if name in LIST_PROPERTIES:
        values = ["|".join(map(str, value)) or None if type(value) is list else value for value in values]
    return [value if value is None or type(value) is str else str(value) for value in values]
