"""What `learned` knows of a gene and a phenotype. Both directions read the same pairs, by columns or by rows.

A *lift* is how much more of the query's seed weight reaches a gene than of the weight of all disease genes alike.
A *trait* belongs to the gene alone, and some traits count only with a mode of inheritance.
No feature says whether the phenotype is new, or has genes.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from analytics.arrays import Array, in_blocks, once, ratio
from analytics.evidence import Evidence
from analytics.knowledge import Knowledge, Queries
from analytics.learning import views
from analytics.learning.gene_data import PATTERNS, SETS
from analytics.learning.resemblance import Resemblance
from analytics.learning.views import View

# Which of MODES a trait counts with.
DOMINANT, RECESSIVE, X_LINKED, AUTOSOMAL = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)
AUTOSOMAL_MODES = {"dominant": DOMINANT, "recessive": RECESSIVE}
Inherited: TypeAlias = dict[str, tuple[Array, tuple[int, ...]]]


@dataclass(frozen=True)
class Lift:
    """(view(seeds) + floor) / expected. The floor keeps a gene that little reaches near 1."""

    view: View
    reach: str
    floor: float
    expected: Array  # n × 1

    @property
    def least(self) -> Array:
        return self.floor / 2 / self.expected

    def of(self, seeds: Array) -> Array:
        values = self.view(seeds) + np.float32(self.floor)
        np.maximum(values, self.floor / 2, out=values)  # a regression may predict less than nothing
        values /= self.expected
        return values


class Features:
    def __init__(self, knowledge: Knowledge, evidence: Evidence) -> None:
        self.knowledge, self._genes = knowledge, evidence.genes
        self.resemblance = Resemblance(knowledge, evidence)
        self.has_disease = np.diff(knowledge.associations.indptr) > 0

    def of_genes(self, queries: Queries, names: Collection[str]) -> tuple[Iterator[tuple[str, Array]], Array]:
        """The n × q logarithm of each named lift, and which queries have any seed."""
        seeds = {reach: self.resemblance.seeds(weights) for reach, weights in self.resemblance.of(queries).items()}
        lifts = ((name, lift.of(seeds[lift.reach])) for name, lift in self.lifts.items() if name in names)
        return ((name, np.log(values, out=values)) for name, values in lifts), np.asarray(seeds["wide"].any(axis=0))

    def trait_factors(self, queries: Queries) -> dict[str, tuple[Array, Array]]:
        """Each trait's n values, and the q by which the queries multiply them."""
        modes, always = self.resemblance.modes(queries), np.ones(len(queries), np.float32)
        traits = self.inherited | self._inherited_before
        inherited = {name: (values, (modes * which).max(axis=1)) for name, (values, which) in traits.items()}
        return {**{name: (values, always) for name, values in self.traits.items()}, **inherited}

    def of_phenotypes(self, genes: Array, hidden: Array | None, names: Collection[str]) -> Iterator[tuple[str, Array]]:
        """Each named lift and inherited trait, summed over the n × q weights of gene sets: m × q."""
        genes, resemblance = genes.astype(np.float32), self.resemblance
        visible, shares = None if hidden is None else (~hidden).astype(np.float32), resemblance.shares.T
        totals, wanted = resemblance.totals(visible), [name for name in self.lifts if name in names]

        def of_lift(block: Array) -> Array:
            lift = self.lifts[wanted[block[0]]]
            weighted = genes / lift.expected
            reached = lift.view(weighted) if visible is None else lift.view(weighted) * visible
            arriving = resemblance.of_all[lift.reach] @ (shares @ reached)
            return np.asarray(ratio(arriving, totals[lift.reach]) + lift.floor * weighted.sum(axis=0))

        yield from zip(wanted, in_blocks(of_lift, len(wanted), 1), strict=True)
        for name, (values, which) in self.inherited.items():
            if name in names:
                yield name, np.outer((resemblance.modes_of_all * which).max(axis=1), values @ genes)

    def of_set_means(self, genes: Array, hidden: Array | None, names: Collection[str]) -> Iterator[tuple[str, Array]]:
        """The same as means over each set, and the lifts as logarithms."""
        genes = ratio(genes, genes.sum(axis=0))
        for name, values in self.of_phenotypes(genes, hidden, names):
            if lift := self.lifts.get(name):
                values = np.log(np.maximum(values, np.maximum(lift.least.T @ genes, 1e-9), dtype=np.float32))
            yield name, values

    @property
    def names(self) -> list[str]:
        return [*self.lifts, *self.traits, *self.inherited, *self._inherited_before]

    @once
    def is_described(self) -> Array:
        """Which genes have a partner, a function or a profile that could relate them to others."""
        sizes = (abs(self._genes[kind]).sum(axis=1) for kind in (*SETS, *PATTERNS) if kind in self._genes)
        return np.asarray(sum(sizes, self.knowledge.network.degree) > 0)

    @once
    def lifts(self) -> dict[str, Lift]:
        found = {}
        everyone = (self.has_disease / self.has_disease.sum()).astype(np.float32)[:, None]

        def add(name: str, view: View, *reaches: str) -> None:
            background = np.maximum(view(everyone), 0)
            if floor := float(background.mean()):
                found.update({f"{name}, {reach}": Lift(view, reach, floor, background + floor) for reach in reaches})

        add("phenotype: own diseases", lambda seeds: seeds, "near", "wide")
        for steps, view in zip(("one step", "two steps"), views.over_network(self.knowledge.network), strict=True):
            add(f"network: {steps}", view, "near")
        for kind, view in self._set_views.items():
            add(f"{kind}: shared", view, *(("near", "wide") if kind == "functions" else ("wide",)))
        for kind in PATTERNS:
            if kind in self._genes:
                view = views.over_profiles(self._genes[kind], self.knowledge.disease_genes)
                floor = 2 * float(everyone.max())
                found[f"{kind}: pattern, wide"] = Lift(view, "wide", floor, np.full_like(everyone, floor))
        return found

    @once
    def traits(self) -> dict[str, Array]:
        marks = np.column_stack([self.has_disease, np.ones(len(self.has_disease))]).astype(np.float32)
        traits = {"gene: has a disease": marks[:, 0]}
        for kind, view in self._set_views.items():
            near = np.maximum(view(marks), 0)
            near = ratio(near, near.mean(axis=0)) + 0.3
            traits[f"{kind}: near disease genes"] = np.log(near[:, 0] / near[:, 1])
        return traits | {name: values for name, values in self._genes.items() if ":" in name}

    @once
    def inherited(self) -> Inherited:
        genes = self._genes
        traits = {"X-linked, on X": (genes["on X"], X_LINKED), "autosomal, on X": (genes["on X"], AUTOSOMAL)}
        for mode, which in AUTOSOMAL_MODES.items() if "pLI" in genes else ():
            traits[f"{mode}, loss-of-function constraint"] = genes["pLI"], which
            traits[f"{mode}, missense constraint"] = genes["constraint: missense"], which
        return {f"inheritance: {name}": trait for name, trait in traits.items()}

    @once
    def _inherited_before(self) -> Inherited:
        """Not for gene sets, where they would only tell which phenotypes state a mode at all."""
        has = (self.knowledge.associations @ self.resemblance.modes_of_all > 0).astype(np.float32)
        return {
            f"inheritance: {mode}, has a {own} disease": (has[:, at], which)
            for mode, which in AUTOSOMAL_MODES.items()
            for at, own in enumerate(AUTOSOMAL_MODES)
        }

    @once
    def _set_views(self) -> dict[str, View]:
        return {kind: views.over_sets(self._genes[kind]) for kind in SETS if kind in self._genes}
