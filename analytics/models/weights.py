"""The weights of the discovery and diagnosis models, as data that is checked against their features."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kg.analytics.errors import AnalysisError
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.features import Feature
from kg.analytics.models.fitted import FittedWeights, check_names, finite

ABSENT_SIGNS = "absent signs"
SIGN_FEATURES = (
    "signs",
    "signs of look-alikes",
    "exact signs",
    "exact signs of the family",
    "frequency of signs",
    "breadth",
    "breadth, by the number of signs",
)
PATIENT_FEATURES = (ABSENT_SIGNS, "onset", "X-linked recessive, in a female")
PREVALENCE_FEATURES = ("in OMIM", "recently described", "synonyms", "dominant", "number of genes")
GENE_FEATURES = (
    "signs of the gene and its partners",
    "evidence as a new gene",
    "number of diseases",
    "not among OMIM's genes",
    "number of such genes",
    "listed twice",
)
KNOWN_FEATURES = ("known: constant", "known: fit of all pairs", "known: number of signs")
DIAGNOSIS_FEATURES = (*SIGN_FEATURES, *PATIENT_FEATURES, *PREVALENCE_FEATURES, *GENE_FEATURES, *KNOWN_FEATURES)


def features_of(kinds: Collection[str]) -> list[Feature]:
    """All the features that these kinds of evidence can give."""
    return [feature for kind in KINDS.values() for feature in kind.features if feature.kinds <= set(kinds)]


@dataclass(frozen=True)
class DiscoveryWeights(FittedWeights):
    """A weight for every feature of the kinds of evidence that they were fitted with."""

    genes: dict[Feature, tuple[float, float]]  # for a gene without a known disease, and for one with
    gene_sets: dict[Feature, float]
    damping: float = 0.0  # how far a disease's high probabilities are taken down

    @classmethod
    def from_data(cls, data: Any, is_shipped: bool = False) -> "DiscoveryWeights":
        """From parsed JSON. Names that do not match the features are an error."""
        features = features_of({feature.kind for feature in features_of(KINDS) if feature.name in data["genes"]})
        for_gene_sets = [feature for feature in features if feature.is_for_gene_sets]
        check_names(data["genes"], [feature.name for feature in features])
        check_names(data["phenotypes"], [feature.name for feature in for_gene_sets])
        pairs = {name: (finite(without), finite(with_)) for name, (without, with_) in data["genes"].items()}
        genes = {feature: pairs[feature.name] for feature in features}
        gene_sets = {feature: finite(data["phenotypes"][feature.name]) for feature in for_gene_sets}
        return cls(
            str(data["through"]), int(data["cases"]), is_shipped, genes, gene_sets, finite(data.get("damping", 0))
        )

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds of evidence that they expect."""
        return list(dict.fromkeys(feature.kind for feature in self.genes))

    def by_name(self) -> dict[str, Any]:
        return {
            "genes": {feature.name: pair for feature, pair in self.genes.items()},
            "phenotypes": {feature.name: weight for feature, weight in self.gene_sets.items()},
            "damping": self.damping,
        }


@dataclass(frozen=True)
class DiagnosisWeights(FittedWeights):
    """They say how terms are matched, and nothing of particular genes."""

    features: dict[str, float]

    @classmethod
    def from_data(cls, data: Any, is_shipped: bool = False) -> "DiagnosisWeights":
        """From parsed JSON. Names that do not match the features are an error."""
        check_names(data["weights"], DIAGNOSIS_FEATURES)
        features = {name: finite(data["weights"][name]) for name in DIAGNOSIS_FEATURES}
        if features[ABSENT_SIGNS] < 0:
            raise AnalysisError("absent signs would count for a disease")
        return cls(str(data["through"]), int(data["cases"]), is_shipped, features)

    def by_name(self) -> dict[str, Any]:
        return {"weights": self.features}
