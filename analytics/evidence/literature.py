"""The papers that NCBI links to each gene."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.facts import GeneFacts, NamedSets, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.shared_sets import SharedSets, set_vectors
from kg.analytics.memo import Arrays

LARGEST_SHARED_PAPER = 100  # genes; a larger one is a screen
LARGEST_FOCUSED_PAPER = 9
RECENT_PAPERS = 3_000_000  # PubMed's ids of about two years


class Literature(SharedSets):
    """A gene is likelier if it is studied together with the seed genes, and if it has lately been studied at all."""

    name = "literature"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (papers := facts.papers()) is None:
            return None
        members, pubmed_ids = papers.members, papers.pubmed_ids
        is_focused = members.sum(axis=0) <= LARGEST_FOCUSED_PAPER
        is_recent = pubmed_ids > pubmed_ids.max(initial=0) - RECENT_PAPERS
        names = np.char.add("PMID:", pubmed_ids.astype(str)).tolist()
        counts: Array = members @ is_focused
        return {
            **set_vectors(NamedSets(members, names, names), LARGEST_SHARED_PAPER),
            "number": standardised(np.log1p(counts)),
            "recent": standardised(np.log1p(members @ (is_focused & is_recent))),
        }

    verb = "is in"
    features = (
        Lift(name, "shared", Reach.NEAR, SharedSets.shared),
        Lift(name, "shared", Reach.WIDE, SharedSets.shared),
        Trait(name, "number", lambda self: self.data["number"]),
        Trait(name, "recent", lambda self: self.data["recent"]),
    )
