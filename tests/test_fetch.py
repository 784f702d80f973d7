"""`kg fetch`, against a local server that stands in for the publishers."""

import hashlib
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import world
from tests.conftest import Command, contents

KEY = "a-secret-key"


class Publishers(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        body = self.server.files.get(name, "").encode()
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        status = 404 if not body or ("omim.org" in self.path and KEY not in self.path) else 206 if start else 200
        status = 304 if self.headers.get("If-None-Match") == tag else status
        self.server.answers.append((name, status))
        self.send_response(status)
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
        "genes_to_disease.txt": world.table(("ncbi_gene_id", "gene_symbol", "association_type", "disease_id"), *pairs),
        "9606.protein.info.v12.0.txt.gz": world.table(
            ("#string_protein_id", "preferred_name"), *((p, s) for s, p in proteins.items())
        ),
        "9606.protein.links.v12.0.txt.gz": "protein1 protein2 combined_score\n"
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
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_fetch_then_build(publishers, empty, tmp_path):
    kg = Command(empty.home, KG_MIRROR=publishers.url, OMIM_API_KEY=KEY)
    first = kg("fetch", tmp_path, "--source", "hgnc,hpo,string,omim")
    assert ("hp.obo", 206) in publishers.answers
    kg("build", tmp_path / "DATASET.toml")
    assert list(empty.releases()["name"]) == [world.NEW, "omim-2024-05-06"]
    assert empty.networks()["edges"][0] == 1
    assert "FAMA11" in set(empty.rank_genes("600101", method="prince", top=12)["name"])
    written = [file.read_text() for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(KEY in text for text in (first.out, first.err, *written, *contents(empty)))
    publishers.answers.clear()
    kg("fetch", tmp_path, "--source", "hgnc,hpo,string,omim")
    assert {status for _, status in publishers.answers} == {304}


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
