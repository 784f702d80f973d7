"""The publishers' own files, where a copy lies beside the repository."""

from pathlib import Path

import pytest

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.readers.associations import read_associations
from kg.loaders.readers.interactions import read_interactions
from kg.loaders.readers.mappings import read_mappings
from kg.loaders.readers.phenotypes import read_phenotypes
from kg.loaders.reading.source import Source
from tests.loaders.readers import PHENOTYPES, columns_of, gene_index, gene_sets, parse

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="no ../shared/data")


@pytest.fixture(scope="module")
def hgnc():
    return gene_index(Source(DATA / "genes/hgnc_complete_set_2025-06.txt.gz"))


def test_symbols(hgnc):
    found = [hgnc.resolve(text).name for text in ("672", "P04637", "RAD1", "9-Sep", "QARS", "1-Mar")]
    assert found == ["BRCA1", "TP53", "RAD1", "SEPTIN9", None, None]


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("deseq2_GSE64810_huntington.csv.gz", 4908),
        ("limma_GSE15573_rheumatoid_arthritis.tsv", 571),
        ("gistic2_tcga_laml_amp_genes.conf_99.txt", 59),
    ],
)
def test_gene_sets(hgnc, name, size):
    (found,) = gene_sets(Source(DATA / "genesets" / name), hgnc).sets
    assert len(found.weights) == size


@pytest.mark.parametrize(
    ("name", "size"),
    [("omim/morbidmap-2016-02-24.txt", 5206), ("formats/genemap2.sample.txt", 240), ("genes/mim2gene_medgen.gz", 7624)],
)
def test_associations(hgnc, name, size):
    assert len(read_associations(Source(DATA / name), hgnc, PHENOTYPES).frame) == size


def test_annotations():
    assert parse("annotations", (DATA / "hpo/2025-01-16/phenotype.hpoa.gz").read_bytes()).report.kept == 268_453


def test_cipher_files_hold_the_papers_networks():
    papers = DATA / "papers-2011"
    genes = gene_index(Source(papers / "genes.tsv"), closed=True)
    phenotypes = PhenotypeIndex({"id": [], "name": [], "mondo": []})
    plain, original = (
        read_interactions(Source(papers / name), genes).frame for name in ("interactions.tsv", "original/inner_ppi.txt")
    )
    assert len(plain) == 34_364 and plain.equals(original)
    pairs = read_associations(Source(papers / "original/inner_phenotype_gene_relation.txt"), genes, phenotypes)
    assert len(pairs.frame) == 1428


@pytest.mark.parametrize(("mapped", "missing", "extra"), [(True, 0, 0), (False, 128, 12)])
def test_morbidmap_over_the_papers_networks(mapped, missing, extra):
    papers = DATA / "papers-2011"
    genes = gene_index(Source(papers / "genes.tsv"), closed=True)
    if mapped:
        numbers = read_mappings(Source(DATA / "omim/mim2gene-2016-02-24.txt"), genes).frame
        for gene, number in numbers.to_numpy():
            genes.genes["xrefs"][genes.position[gene]] += f"|{number}"
        genes = GeneIndex(genes.genes, closed=True)
    diseases = columns_of(read_phenotypes(Source(papers / "diseases.tsv")).frame.assign(mondo=None))
    pairs = read_associations(Source(DATA / "omim/morbidmap-2010.txt"), genes, PhenotypeIndex(diseases, closed=True))
    found = {
        f"{phenotype.removeprefix('OMIM:')}\t{genes.genes['hprd'][genes.position[gene]]}"
        for gene, phenotype in pairs.frame[["gene", "phenotype"]].to_numpy()
    }
    expected = set((papers / "associations-2010.tsv").read_text().splitlines()[1:])
    assert (len(expected - found), len(found - expected)) == (missing, extra)
