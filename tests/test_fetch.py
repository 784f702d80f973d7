"""`kg fetch`, against a local server that stands in for the publishers."""

import hashlib
import io
import json
import threading
import time
import tomllib
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import world
from tests.commands import Command
from tests.conftest import contents
from tests.loaders.test_patients import packet, solution

KEY = "a-secret-key"


class Publishers(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        body = self.server.files.get(name, b"")
        body = body.encode() if isinstance(body, str) else body
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        status = 404 if not body or ("omim.org" in self.path and KEY not in self.path) else 206 if start else 200
        status = 304 if self.headers.get("If-None-Match") == tag else status
        if name in self.server.busy:
            self.server.busy.remove(name)
            status = 429
        self.server.answers.append((name, status))
        self.server.asked.append((time.monotonic(), self.headers["User-Agent"]))
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) - start if status < 300 else 0))
        self.end_headers()
        if status < 300:
            self.wfile.write(body[start : len(body) // 2 if name in self.server.breaking and not start else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publishers():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Publishers)
    pairs = [(f"NCBIGene:{n}", "", "MENDELIAN", phenotype) for n, phenotype in world.pairs(world.NEW)]
    proteins = {symbol: f"9606.ENSP{n:011}" for symbol, n in world.GENES.items()}
    groups = (
        world.genes()
        .replace("entrez_id\n", "entrez_id\tgene_group\tgene_group_id\n")
        .replace("\t101\n", "\t101\tA group\t7\n")
    )
    server.files = {
        "hgnc_complete_set.txt": groups,
        "hp.obo": world.ontology(world.NEW) + "!\n" * 200_000,
        "phenotype.hpoa": world.annotations(world.NEW),
        "genes_to_phenotype.txt": world.table(
            ("ncbi_gene_id", "hpo_id", "disease_id"),
            *((gene, "HP:0000118", phenotype) for gene, _, _, phenotype in pairs),
        ),
        "genes_to_disease.txt": world.table(
            ("ncbi_gene_id", "gene_symbol", "association_type", "disease_id"),
            *pairs,
            *((f"NCBIGene:{n}", "", "MENDELIAN", f"OMIM:{610000 + n}") for n in (110, 210, 310)),
        ),
        "mondo.obo": world.mondo(),
        "gwas-catalog-associations_ontology-annotated-full.zip": world.gwas_catalog(),
        "go-basic.obo": "format-version: 1.2\n[Term]\nid: GO:9000001\nname: growth\n",
        "HUMAN-uniprot.gaf.gz": world.table(
            *(
                ("UniProtKB", "X", symbol, "", "GO:9000001", "", "IDA", "", "P", "", "", "", "taxon:9606", "2020")
                for symbol in ("FAMA1", "FAMA2")
            )
        ),
        "gencode.v49.basic.annotation.gtf.gz": world.table(
            *(("chr1", "HAVANA", "gene", n, n + 1, ".", "+", ".", f'gene_id "ENSG{n:011}.1";') for n in (101, 102))
        ),
        "GTEx_Analysis_v10_RNASeQCv2.4.2_gene_median_tpm.gct.gz": world.table(
            ("Name", "Description", "Adipose_Subcutaneous", "Liver"),
            *((f"ENSG{n:011}.1", symbol, n % 7, n % 5) for symbol, n in world.GENES.items()),
        ),
        "gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz": world.table(
            ("gene", "exp_mis", "pLI", "mis_z", "oe_lof_upper", "gene_id"),
            *(("OLD", n, n % 2, n % 3, n % 5, f"ENSG{n:011}") for n in world.GENES.values()),
        ),
        "HMD_HumanPhenotype.rpt": world.table(
            *((symbol, n, symbol.title(), f"MGI:{n}", f"MP:000{n % 3}") for symbol, n in world.GENES.items())
        ),
        "mp.obo": "format-version: 1.2\n[Term]\nid: MP:9000001\nname: short tail\n",
        "MGI_GenePheno.rpt": world.table(
            *(("a/a", "a", "MGI:1", "B6", "MP:9000001", 1, f"MGI:{n}", "MGI:2") for n in (101, 102))
        ),
        "gene2pubmed.gz": world.table(("#tax_id", "GeneID", "PubMed_ID"), (9606, 101, 7), (9606, 102, 7)),
        "9606.protein.info.v12.5.txt.gz": world.table(
            ("#string_protein_id", "preferred_name"), *((p, s) for s, p in proteins.items())
        ),
        "9606.protein.links.v12.5.txt.gz": "protein1 protein2 combined_score\n"
        + "{FAMA1} {FAMA11} 900\n{FAMA1} {FAMA12} 150\n".format(**proteins),
        "mimTitles.txt": "Number Sign\t600209\tDISEASE B9\n",
        "genemap2.txt": "# Generated: 2024-05-06\n"
        + world.table(
            (
                "# Chromosome",
                "Genomic Position Start",
                "Genomic Position End",
                "MIM Number",
                "Entrez Gene ID",
                "Phenotypes",
            ),
            ("chr1", 10, 20, 100001, 209, "Disease B9, 600209 (3)"),
        ),
    }
    server.answers, server.breaking, server.url = [], {"hp.obo"}, f"http://127.0.0.1:{server.server_port}"
    server.busy, server.asked = set(), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_fetch_then_build(publishers, empty, tmp_path):
    kg = Command(empty.home, KG_MIRROR=publishers.url, OMIM_API_KEY=KEY)
    first = kg("fetch", tmp_path, "--source", "hgnc,hpo,string,omim")
    assert ("hp.obo", 206) in publishers.answers
    kg("build", tmp_path / "DATASET.toml")
    assert list(empty.releases()["name"]) == [world.NEW, f"genes_to_disease-{world.NEW}", "omim-2024-05-06"]
    assert empty.networks()["edges"][0] == 1
    assert "FAMA11" in set(empty.rank_genes("600101", method="prince", top=12)["name"])
    written = [file.read_text() for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(KEY in text for text in (first.out, first.err, *written, *contents(empty)))
    publishers.answers.clear()
    kg("fetch", tmp_path, "--source", "hgnc,hpo,string,omim")
    assert {status for _, status in publishers.answers} == {304}


def test_a_fetched_graph_has_all_evidence_and_invents_no_discoveries(publishers, empty, tmp_path, write):
    sources = "hgnc,mondo,hpo,string,go,gencode,gtex,gnomad,mgi,literature,gwas"
    Command(empty.home, KG_MIRROR=publishers.url)("fetch", tmp_path, "--source", sources)
    empty.build(tmp_path / "DATASET.toml")
    ranking = empty.rank_genes("600101", region="chr1")
    assert ranking.attrs["method"] == "learned"
    assert ranking.attrs["notes"] == ["The region is chr1, on GRCh38."]
    assert len(empty.query("gwas-genes", phenotype="Crane disease")) == 6
    assert set(ranking["name"]) == {"FAMA1", "FAMA2"}
    older = world.table(
        ("ncbi_gene_id", "hpo_id", "disease_id"), *((n, "HP:1", p) for n, p in world.pairs(world.MIDDLE))
    )
    empty.load_associations(write("genes_to_phenotype.txt", older), world.MIDDLE)
    empty.load_annotations(write("older.hpoa", world.annotations(world.MIDDLE)), world.MIDDLE)
    assert empty.train().attrs["cases"] == len(world.pairs(world.NEW) - world.pairs(world.MIDDLE))


def test_the_phenopacket_store_is_fetched_and_loaded(publishers, fresh, tmp_path):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("0.1/FAMA1/one.json", json.dumps(packet("one", world.term(1, 1), **solution("FAMA1"))))
    publishers.files["all_phenopackets.zip"] = archive.getvalue()
    Command(fresh.home, KG_MIRROR=publishers.url)("fetch", tmp_path, "--source", "cases")
    fresh.build(tmp_path / "DATASET.toml")
    assert fresh.cases()[["source", "cases"]].to_numpy().tolist() == [["Phenopacket Store", 1]]
    assert fresh.cite().astype(str).stack().str.contains("Phenopacket").any()


def test_a_download_names_the_product_and_waits_when_told_to(publishers, tmp_path):
    publishers.busy.add("mondo.obo")
    Command(tmp_path / "home", KG_MIRROR=publishers.url)("fetch", tmp_path, "--source", "mondo")
    (refused, agent), (served, _) = publishers.asked
    assert publishers.answers == [("mondo.obo", 429), ("mondo.obo", 200)]
    assert agent.startswith("genekg/") and served - refused >= 1


def test_a_failed_source_keeps_its_earlier_files_and_never_shows_the_key(publishers, tmp_path):
    kg = Command(tmp_path / "home", KG_MIRROR=publishers.url, OMIM_API_KEY="a-wrong-key")
    kg("fetch", tmp_path, "--source", "hpo")
    listed = (tmp_path / "DATASET.toml").read_text()
    publishers.files["phenotype.hpoa"] = "<!DOCTYPE html><title>Try later</title>"
    result = kg("fetch", tmp_path, "--source", "hpo,omim", fails=True)
    assert "web page" in result.err
    assert "HTTP 404" in result.err
    assert "a-wrong-key" not in result.err
    assert (tmp_path / "DATASET.toml").read_text() == listed
    assert (tmp_path / tomllib.loads(listed)["annotations"][0]["file"]).read_text() == world.annotations(world.NEW)
