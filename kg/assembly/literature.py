"""The literature as it stood at a date. gene2pubmed has no dates, but PubMed numbers its papers in order."""

import numpy as np

from kg.analytics.arrays import Array, sparse
from kg.analytics.evidence.facts import Papers
from kg.store.snapshot import Snapshot

# In millions, at the start of each year. Later years are taken to go on like the last.
PUBMED_IDS = {
    1950: 0.0,
    2000: 10.6,
    2005: 15.6,
    2010: 20.04,
    2014: 24.38,
    2016: 26.72,
    2018: 29.29,
    2019: 30.60,
    2020: 31.89,
    2021: 33.38,
    2022: 34.97,
    2023: 36.58,
    2024: 38.16,
    2025: 39.74,
    2125: 39.74 + 100 * 1.6,
}
# A gene's discovery is published some months before a release lists it, and must not be found through that paper.
MARGIN_IN_YEARS = 0.5


def last_pubmed_id(date: str) -> float:
    """The highest that counts for a release of this date, which may be a year alone. Without a date, all do."""
    if not date[:4].isdecimal():
        return np.inf
    year = np.datetime64(date, "D").astype(int) / 365.25 + 1970 - MARGIN_IN_YEARS
    return 1e6 * float(np.interp(year, list(PUBMED_IDS), list(PUBMED_IDS.values())))


def papers_until(snapshot: Snapshot, genes: Array, date: str) -> Papers:
    """Those of the genes at these positions."""
    links = snapshot.papers()
    kept = links["paper"] <= last_pubmed_id(date)
    pubmed_ids, papers = np.unique(links["paper"][kept], return_inverse=True)
    return Papers(sparse(links["gene"][kept], papers, 1, (snapshot.count("Gene"), len(pubmed_ids)))[genes], pubmed_ids)
