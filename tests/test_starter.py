"""`kg quickstart` on today's human data, and then the examples of the docs, as a reader would run them."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kg.api.graph import Graph
from kg.cypher.guide import SLIDES
from kg.cypher.library import library
from tests.commands import Command
from tests.conftest import ROOT, SHARED, needs_shared, serving

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(re.findall(r"(?s)```(sh|python|cypher)\n(.*?)```", page.read_text()))
]


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    for graph in serving(tmp_path_factory.mktemp("starter")):
        # A command starts this server, with the product's own settings and Java's optimising compiler.
        command = Command(graph.home, JDK_JAVA_OPTIONS="-XX:+TieredCompilation")
        command("db", "start", cwd=graph.home)
        # Quickstart passes over what is there, and its own numbers of predictions would take minutes to store.
        graph.load_starter()
        graph.predict(method="prince", top=3)
        graph.predict(method="learned", top=10)
        graph.printed = command("quickstart", cwd=graph.home).out
        yield graph


def test_quickstart_answers_both_ways_and_does_nothing_twice(starter):
    assert all(text in starter.printed for text in ("Loeys-Dietz", "FBN2", starter.database.server.browser))
    again = Command(starter.home)("quickstart")
    assert again.out == starter.printed
    assert not re.search("Loading|Scoring|Downloading", again.err)


@pytest.mark.parametrize("method", [None, "learned"])
def test_aortic_genes_point_to_aortic_diseases(starter, method):
    names = starter.rank_phenotypes("FBN1 TGFBR1 TGFBR2 SMAD3", method=method, top=4)["name"]
    assert names.str.contains("Loeys-Dietz|aortic|Marfan").all()


def test_leukaemia_genes_point_to_leukaemia_before_ollier_disease(starter):
    names = list(starter.rank_phenotypes("FLT3 NPM1 DNMT3A IDH1 IDH2 RUNX1 CEBPA TET2")["name"])
    assert names.index("acute myeloid leukemia") < min(3, names.index("Ollier disease"))


def test_diseases_are_found_as_people_name_them(starter):
    meant = {
        "ALS": "MONDO:0004976",
        "Huntington's disease": "OMIM:143100",
        "PKU": "OMIM:261600",
        "Pompe": "OMIM:232300",
    }
    meant |= {"marfan": "OMIM:154700", "joubert syndrome": "MONDO:0018772"}
    assert {text: starter.rank_genes(text, top=1).attrs["query"] for text in meant} == meant
    assert starter.search("Crohn's disease")["id"][0] == "MONDO:0005011"
    assert [starter.search(text, kind="term")["name"][0] for text in ("epilepsy", "small head")] == [
        "Seizure",
        "Microcephaly",
    ]


def test_a_subtypes_gene_is_no_discovery(starter):
    brittle = starter.rank_genes("osteogenesis imperfecta", top=60).set_index("name")
    assert brittle.loc["COL1A1", "finding"] == "diagnosis"
    assert not {"CEP290", "AHI1", "TMEM67"} & set(starter.rank_genes("joubert syndrome", new=True)["name"])


@needs_shared
def test_real_studies_find_their_disease_or_nothing(starter):
    catalog = SHARED / "genesets/gwas_catalog_associations_v1.0.2_2018-09.tsv.gz"
    assert starter.rank_phenotypes(file=catalog, trait="Crohn's disease")["name"][0] == "Crohn disease"
    nulls = starter.evaluate_null(SHARED / "genesets/deseq2_GSE64810_huntington.csv.gz", sets=10)
    assert len(nulls) == 7 and nulls["with_a_hit"].mean() <= 0.07 * 10


def test_marfans_gene_is_known_under_both_its_ids(starter):
    stored = starter.query(
        """MATCH (:Gene {symbol: 'FBN1'})-[p:PREDICTED_FOR]->(t:Phenotype) WHERE t.id IN ['OMIM:154700', 'ORPHA:558']
           RETURN p.known AS known"""
    )
    assert list(stored["known"]) == [True] * 4  # two ids, two methods


def test_the_right_disease_of_a_gene_and_the_cause_before_its_modifiers(starter):
    first = starter.rank_genes(terms="cafe-au-lait spot, axillary freckling, lisch nodules").iloc[0]
    assert (first["name"], first["disease"]) == ("NF1", "neurofibromatosis type 1")
    signs = "elevated sweat chloride, exocrine pancreatic insufficiency, bronchiectasis, meconium ileus"
    names = list(starter.rank_genes(terms=signs)["name"])
    assert names.index("CFTR") < min(2, names.index("SLC26A9"))


@needs_shared
def test_published_patients_and_real_vcfs(starter):
    packets = SHARED / "cases/phenopackets"
    first = starter.rank_genes(phenopacket=packets, top=1).set_index("name")
    assert first.loc["FBN1", "disease"] == "Marfan syndrome" and first.loc["ACBD6", "finding"] == "diagnosis"
    vcf = SHARED / "variants/scout_trio_vep_snpeff.vcf.gz"
    rows = starter.rank_genes(terms="melanoma", candidates=vcf, sample="ADM1059A2")
    assert rows["name"][0] == "POT1" and "p.Gln301His het" in rows["variants"][0]


def test_new_genes_are_explained_in_a_biologists_words(starter):
    assert {"KCNQ3", "SCN8A"} <= set(starter.rank_genes(like="SCN1A,SCN2A,KCNQ2,STXBP1", top=5)["name"])
    svg = starter.explain("dilated cardiomyopathy", "NRAP").attrs["svg"]
    assert "Heart - Left Ventricle" in svg and "CSRP3" in svg


def test_regions_follow_real_positions_on_each_assembly(starter):
    def genes(region, assembly):
        return set(starter.rank_genes("OMIM:114480", region=region, assembly=assembly, top=0)["name"])

    assert genes("chr17:43.05M-43.1M", None) == genes("chr17:41.2M-41.25M", "GRCh37") == {"BRCA1"}


def test_the_guides_queries_have_answers(starter):
    for name in {name for names in SLIDES.values() for name in names} - {"gene-cases"}:
        assert len(starter.query(library()[name].example())), name
    assert "FBN1" in {gene["symbol"] for gene in starter.query("disease-picture", phenotype="ORPHA:558")["gene"]}
    assert starter.query("gene-profile", gene="FBN1").set_index("measure").loc["pli", "value"] == 1


def test_typical_patients_get_their_diagnosis(starter):
    assert starter.evaluate_cases(ROOT / "docs/examples/patients.tsv", method="learned")["top5"][0] == 2


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_each_example_runs(starter, language, code, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    line = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"], "cypher": ["kg", "query", "--format", "tsv"]}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = Command(starter.home, PATH=path).environment
    result = subprocess.run([*line[language], code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("\n") > (language == "cypher")


def test_the_docs_list_the_library_as_it_is():
    listed = re.findall(r"(?m)^\| \[`(\S+)`\]\(\S+\.cypher\) \| (.*) \| (.*) \|$", (ROOT / "docs/graph.md").read_text())
    usages = {name: " ".join(f"`{word}`" for word in query.usage()) for name, query in library().items()}
    assert listed == [(name, query.title, usages[name]) for name, query in library().items()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_reference_lists_each_call_with_its_arguments():
    page = (ROOT / "docs/python.md").read_text()
    groups = dict(re.findall(r"(?m)^\| \[?([A-Z]{4,})\b\S* \| (.*) \|$", page))
    calls = dict(re.findall(r"`(\w+)\(([^`]*)\)`", page))
    for name, verb in inspect.getmembers(Graph, inspect.isfunction):
        if not name.startswith(("_", "load_")):
            listed = calls[name]
            while groups.keys() & set(re.findall(r"\w+", listed)):
                listed = re.sub("[A-Z]{4,}", lambda group: groups[group[0]], listed)
            _, *arguments = inspect.signature(verb).parameters.values()
            named = {one.name for one in arguments if one.kind != one.VAR_KEYWORD}
            assert named <= set(re.findall(r"\w+", listed)), name
