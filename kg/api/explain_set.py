"""Why a gene set points to a disease: first the genes that they share, and then the method's own reasons."""

import numpy as np

from kg.analytics.arrays import Array, in_blocks, indicator, row_indices
from kg.analytics.coherence import TOP, Coherence
from kg.analytics.methods import PhenotypeRanker
from kg.analytics.methods.base import CoherentRanker
from kg.analytics.methods.enrichment import SetTest
from kg.analytics.ranks import best_first
from kg.api.account import Account
from kg.api.queries import (
    disease_query,
    weight_columns,
)
from kg.api.set_rankings import NO_PATH
from kg.api.studies import Studies
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import KnownGenes
from kg.errors import NoEvidenceError
from kg.loaders.inputs.gene_sets import GeneSet
from kg.pages.picture import Picture

LISTED_GENES = 20
DRAWN_GENES = 15
MOST_GENES_WEIGHED = 192


class SetAccount(Account):
    """Each row is a gene or a phenotype, with what it is `associated` with."""

    def of_test(self, test: SetTest, disease: str, gene_set: GeneSet, studies: Studies) -> None:
        """The shared genes of either kind, and the related ones."""
        diseases, query, targets = diseases_of(self.snapshot), studies.query(gene_set), test.targets
        number, name = diseases.number(disease), diseases.name_of(disease)
        if number not in targets.numbers:
            raise NoEvidenceError(
                f"{name} is not tested: it has no genes or phenotypes, just those of one subtype, or too many genes."
            )
        target, scores = int(np.flatnonzero(targets.numbers == number)[0]), test.test(query)
        p_value, rate = (float(values[target]) for values in test.significance(scores))
        strengths, causes, related = (
            matrix[query.genes][:, [target]].toarray()[:, 0]
            for matrix in (targets.strengths, targets.causes, test.related)
        )
        overlap, mendelian = int(np.count_nonzero(strengths)), int(np.count_nonzero(causes))
        kinds = f" ({mendelian} Mendelian, {overlap - mendelian} from GWAS alone)" if overlap > mendelian else ""
        more = np.count_nonzero(related)
        others = f", and {more:,} more {'is' if more == 1 else 'are'} related to it" if more else ""
        summary = (
            f"{overlap:,} of the set's {len(query.genes):,} genes are among the {targets.sizes[target]:,} of {name}"
            f"{kinds}{others}: p {p_value:.2g}, FDR {rate:.2g}."
        )
        self.figures = {
            "summary": summary,
            "score": float(scores[target]),
            "overlap": overlap,
            "p_value": p_value,
            "fdr": rate,
        }
        self._start(disease, ["Related genes", "Shared genes", "Subtypes", "Disease"])
        order = best_first(strengths)
        associated = order[causes[order] > 0]
        self._shared(disease, query.genes[associated], strengths[associated], draw=True)
        for place in order[(strengths[order] > 0) & (causes[order] == 0)]:
            self._lead(test, disease, target, int(query.genes[place]), strengths[place])
        self._related(disease, query.genes, related, targets.strengths[:, [target]].nonzero()[0])

    def of_response(self, method: PhenotypeRanker, disease: str, gene_set: GeneSet, hide_known: bool) -> None:
        """For a method that sums over the set's genes: the share of each."""
        knowledge, weights = self.knowledge, weight_columns([gene_set], self.knowledge)
        members = disease_query(self.snapshot, method, disease).members.toarray()[:, 0]
        genes = best_first(weights[:, 0], min(len(gene_set.weights), MOST_GENES_WEIGHED))

        def of_block(block: Array) -> Array:
            alone = indicator(block, len(weights)) * weights
            return np.asarray(
                members @ method.response(alone, np.tile(weights > 0, len(block)) if hide_known else None)
            )

        parts = np.maximum(np.concatenate(list(in_blocks(of_block, genes))), 0)
        if not parts.any():
            raise NoEvidenceError(NO_PATH)
        shared, sentence = self._known_among(disease, weights, hide_known)
        leader = knowledge.symbol(genes[parts.argmax()])
        self.figures = {
            "summary": f"{sentence} With {method.name}, {leader} carries most of the score.",
            "overlap": len(shared),
        }
        self._start(disease, ["Other genes", "Shared genes", "Subtypes", "Disease"])
        shares = np.zeros(len(weights))
        shares[genes] = parts / parts.sum()
        self._shared(disease, shared, shares[shared], draw=True)
        shares[shared] = 0
        self._related(disease, genes, shares[genes], np.flatnonzero(knowledge.associations @ members))

    def of_coherence(self, method: CoherentRanker, phenotype: str, gene_set: GeneSet, hide_known: bool) -> None:
        """rcNet's subnetwork, and its fold enrichment."""
        if phenotype not in self.knowledge.phenotype_position:
            raise NoEvidenceError(
                f"The method {method.name} does not rank {phenotype}: give a phenotype of this release."
            )
        knowledge, target = self.knowledge, self.knowledge.phenotype_position[phenotype]
        genes = weight_columns([gene_set], knowledge)
        coherence = self.snapshot.keep(
            ("coherence", self.selection, method.name, str(method.settings)),
            lambda: Coherence(method),
        )
        found = coherence.subnetworks(genes, np.array([target]), genes > 0 if hide_known else None)[0]
        if not len(found.genes):
            raise NoEvidenceError(NO_PATH)
        shared, sentence = self._known_among(phenotype, genes, hide_known)
        self._shared(phenotype, shared, genes[shared, 0], draw=False)
        summary = (
            f"{sentence} "
            f"{found.links} known associations link the {len(found.genes)} disease genes nearest to the query with the "
            f"{len(found.phenotypes)} phenotypes nearest to {self._phenotype(target)[1]}, where {found.expected:.2f} "
            f"are expected: fold enrichment {found.fold_enrichment:.1f}, z-score {found.z_score:.1f}."
        )
        self.figures = {"summary": summary, "method": method.name, "links": found.links, "expected": found.expected}
        self.figures |= {"fold_enrichment": found.fold_enrichment, "z_score": found.z_score}
        self.picture = Picture(summary, ["Query genes", "Nearest disease genes", "Nearest phenotypes", "Phenotype"])
        self.picture.node(*self._phenotype(target), 3, "target")
        links = knowledge.associations[found.genes][:, found.phenotypes].toarray() > 0
        for gene, score, linked in zip(found.genes, found.relevance, links, strict=True):
            self._member(
                "gene", self._gene(gene), score, ["; ".join(self._phenotype(at)[1] for at in found.phenotypes[linked])]
            )
            self.picture.node(*self._gene(gene), 1, "query" if genes[gene, 0] else "gene")
        for at, score, linked in zip(found.phenotypes, found.closeness, links.T, strict=True):
            self._member("phenotype", self._phenotype(at), score, [self._gene(gene)[1] for gene in found.genes[linked]])
            self.picture.node(*self._phenotype(at), 2, "phenotype")
            if weight := knowledge.similarity.matrix[target, at]:
                self.picture.edge(knowledge.phenotypes[at], phenotype, "similarity", weight)
            for gene in found.genes[linked]:
                self.picture.edge(knowledge.genes[gene], knowledge.phenotypes[at], "association", 0.3)
        others = np.setdiff1d(np.flatnonzero(genes), found.genes)
        touching = knowledge.network.matrix[others][:, found.genes]
        for row in best_first(touching.sum(axis=1), TOP):
            for column in touching[[row]].indices:
                self.picture.node(*self._gene(others[row]), 0, "query")
                self.picture.edge(
                    knowledge.genes[others[row]], knowledge.genes[found.genes[column]], "interaction", 0.1
                )
        among = np.triu(knowledge.network.matrix[found.genes][:, found.genes].toarray())
        for first, second in found.genes[np.argwhere(among)]:
            if genes[first, 0] or genes[second, 0]:
                self.picture.edge(knowledge.genes[first], knowledge.genes[second], "interaction", 0.1)

    def _start(self, disease: str, headings: list[str]) -> None:
        self.picture = Picture(self.figures["summary"], headings)
        self.picture.node(*self._disease(disease), 3, "target")

    def _known_among(self, disease: str, weights: Array, hide_known: bool) -> tuple[Array, str]:
        """The set's genes that the disease has, and a sentence that counts them."""
        if hide_known:
            return np.array([], int), "The set's own associations are hidden."
        known = KnownGenes(self.snapshot, self.selection).of(np.array([diseases_of(self.snapshot).number(disease)]))
        genes = np.flatnonzero(weights)
        shared = genes[np.isin(self._in_graph(genes), known.indices)]
        return shared, f"{len(shared):,} of the set's {len(genes):,} genes are known for {self._disease(disease)[1]}."

    def _shared(self, disease: str, genes: Array, scores: Array, draw: bool) -> None:
        diseases = diseases_of(self.snapshot)
        number, ids = diseases.number(disease), self.snapshot.nodes("Phenotype")["id"]
        assert number is not None
        phenotypes_of = KnownGenes(self.snapshot, self.selection).phenotypes(number)
        known_for = [phenotypes_of.get(gene, []) for gene in self._in_graph(genes).tolist()]
        for place, (gene, score, phenotypes) in enumerate(zip(genes, scores, known_for, strict=True)):
            names = dict.fromkeys(diseases.label(subtype) for subtype in diseases.of_phenotype[phenotypes])
            self._member("shared gene", self._gene(gene), score, ["; ".join(names)])
            if draw and place < DRAWN_GENES:
                self.picture.node(*self._gene(gene), 1, "query")
                entry, subtype = ids[phenotypes[0]], int(diseases.of_phenotype[phenotypes[0]])
                if subtype != number:
                    self.picture.node(entry, diseases.label(subtype), 2, "phenotype")
                    self.picture.edge(entry, disease, "subtype", 0.3)
                self.picture.edge(
                    self.knowledge.genes[gene], disease if subtype == number else entry, "association", 0.3
                )

    def _lead(self, test: SetTest, disease: str, target: int, gene: int, strength: float) -> None:
        hierarchy, diseases = test.knowledge.hierarchy, diseases_of(self.snapshot)
        leads, wanted = hierarchy.leads[[gene]], test.targets.numbers[target]
        counted = [
            f"{diseases.label(subtype)} ({count:.0f} {'publications' if count > 1 else 'publication'})"
            for subtype, count in zip(leads.indices.tolist(), leads.data, strict=True)
            if wanted in row_indices(hierarchy.above, subtype)
        ]
        self._member("GWAS gene", self._gene(gene), strength, ["; ".join(counted)])
        if len(self.rows) <= DRAWN_GENES:
            self.picture.node(*self._gene(gene), 1, "query", "GWAS")
            self.picture.edge(self.knowledge.genes[gene], disease, "gwas", 0.05)

    def _related(self, disease: str, genes: Array, scores: Array, of_disease: Array) -> None:
        """The set's other genes that count most, each with its partners among the disease's genes."""
        network = self.knowledge.network.normalised
        for shown, place in enumerate(one for one in best_first(scores, LISTED_GENES) if scores[one] > 0):
            gene, closeness = genes[place], network[[genes[place]]][:, of_disease].toarray()[0]
            partners = [of_disease[one] for one in best_first(closeness, 3) if closeness[one]]
            how = (
                f"interacts with {', '.join(map(self.knowledge.symbol, partners))}"
                if partners
                else "like the genes of similar diseases"
            )
            self._member("related gene", self._gene(gene), scores[place], [how])
            if shown < DRAWN_GENES / 2:
                self.picture.node(*self._gene(gene), 0, "query")
                for partner in partners[:1]:
                    self.picture.node(*self._gene(partner), 1, "gene")
                    self.picture.edge(self.knowledge.genes[gene], self.knowledge.genes[partner], "interaction", 0.1)
                    if not any(row["id"] == self.knowledge.genes[partner] for row in self.rows):
                        self.picture.edge(self.knowledge.genes[partner], disease, "association", 0.05)

    def _in_graph(self, genes: Array) -> Array:
        return np.array([self.snapshot.genes.position[self.knowledge.genes[gene]] for gene in genes], int)

    def _member(self, part: str, named: tuple[str, str], score: float, linked: list[str]) -> None:
        self.rows.append(
            {"part": part, "id": named[0], "name": named[1], "score": float(score), "associated": ",".join(linked)}
        )
