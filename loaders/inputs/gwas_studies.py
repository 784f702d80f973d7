"""The studies of the GWAS Catalog as gene sets, to evaluate with."""

from kg.loaders.formats.gwas_catalog import gwas_genes
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs.gene_sets import GeneSet
from kg.loaders.readers.loci import significant_associations
from kg.loaders.reading.source import Source


def read_gwas_studies(source: Source, genes: GeneIndex, since: str) -> list[GeneSet]:
    """A set for each study that was published on or after a date, named by its trait.

    Its genes are those that the Catalog maps, as the ones that authors report lean toward known disease genes.
    """
    rows, _ = significant_associations(source)
    sets = []
    for (_, _, trait), study in rows[rows["date"] >= since].groupby(["publication", "study", "trait"]):
        ids = (genes.resolve(symbol).id for cell in study["mapped"].unique() for symbol in gwas_genes(cell))
        sets.append(GeneSet(str(trait), dict.fromkeys(filter(None, ids), 1.0)))
    return sets
