"""The query library, `kg query`, and py2neo's models."""

from xml.etree import ElementTree

import pytest

from kg import KgError, ogm
from kg.cypher.library import library
from tests import world
from tests.world import MIDDLE, NEW, OLD

A1, B2 = "OMIM:600101", "OMIM:600202"
GAINED = sorted(f"FAM{letter}{k}" for letter in world.FAMILIES for k in (5, 6))


def new_genes(graph, method, top):
    ranking = graph.rank_genes(B2, method=method, top=top)
    return list(ranking[~ranking["known"]]["name"])


# Each query's parameters, a column, and what it must hold.
EXPECTED = {
    "candidates": ({"phenotype": B2, "top": 3}, "symbol", lambda graph: new_genes(graph, "prince", 4)),
    "agreed-candidates": (
        {"phenotype": B2, "within": 5},
        "symbol",
        lambda graph: {*new_genes(graph, "guo", 5)} & {*new_genes(graph, "prince", 5)},
    ),
    "known-genes": ({"phenotype": world.TWIN}, "symbol", ["FAMA1", "FAMA9"]),
    "gene-diseases": ({"gene": "old612"}, "releases", [[OLD]]),
    "gene-predictions": ({"gene": "FAMB8", "top": 1}, "id", ["OMIM:600209"]),
    "gene-set-predictions": ({"name": "aortopathy", "top": 2}, "id", lambda graph: {A1, world.TWIN, "OMIM:600102"}),
    "prediction-paths": ({"gene": "FAMA2", "phenotype": A1}, "partner", lambda graph: {"FAMA1", "FAMA2"}),
    "disease-picture": ({"phenotype": B2, "top": 2}, "gene", lambda graph: ["FAMB2", *new_genes(graph, "prince", 3)]),
    "region-candidates": (
        {"phenotype": B2, "chromosome": "chr1", "start": 202400, "end": 204000},
        "symbol",
        {"FAMB2", "FAMB4"},
    ),
    "associations-as-of": ({"phenotype": A1, "release": OLD}, "symbol", ["FAMA1", "FAMF12"]),
    "release-changes": ({"old": OLD, "new": MIDDLE}, "symbol", [*GAINED, "FAMF12"]),
    "confirmed-predictions": ({"release": NEW}, "symbol", {f"FAM{letter}7" for letter in world.FAMILIES}),
    "shared-candidates": ({"phenotype": B2, "within": 3, "top": 2}, "id", {"OMIM:600201", "OMIM:600203"}),
    "search": ({"text": 'old101 "(~'}, "symbol", ["FAMA1"]),
    "gwas-genes": ({"phenotype": A1}, "symbol", []),  # without Mondo's hierarchy
    "subtypes": ({"phenotype": A1}, "id", []),
    "partners": ({"gene": "LONER"}, "symbol", []),
    "similar-diseases": ({"phenotype": "OMIM:600209", "top": 1}, "genes", [["FAMB8"]]),
    "disease-terms": ({"phenotype": B2}, "name", ["Sign B2", "Sign B3", "Sign B4"]),
    "term-diseases": ({"term": "Sign B2"}, "id", [B2, "OMIM:600201"]),
    "about-gene": ({"gene": "101"}, "start", [101000]),
    "about-disease": ({"phenotype": A1}, "other_ids", [[world.TWIN]]),
    "gene-sets": ({}, "genes", [["FAMA1", "FAMA2"]]),
    "gene-profile": ({"gene": "FAMD1"}, "measure", []),  # without profiles
    "gene-cases": ({"gene": "FAMD1"}, "id", []),
    "family-picture": ({"phenotype": A1}, "subtypes", []),
    "gene-functions": ({"gene": "FAMD1"}, "name", ["Pathway D"]),
    "disease-modules": (
        {"phenotype": A1},
        "functions",
        lambda graph: [["Pathway A"]] * len(graph.modules(A1, method="prince", save=False)),
    ),
}


@pytest.mark.parametrize("name", library())
def test_each_query_gives_its_answer(graph, name):
    parameters, column, expected = EXPECTED[name]
    expected = expected(graph) if callable(expected) else expected
    found = [value["symbol"] if isinstance(value, dict) else value for value in graph.query(name, parameters)[column]]
    assert set(found) >= expected if name == "prediction-paths" else type(expected)(found) == expected


def test_partners_are_the_strongest_first(graph):
    edges = [row.split("\t") for row in world.interactions().splitlines()[1:]]
    weights = sorted((float(weight) for *ends, weight in edges if "101" in ends), reverse=True)
    assert list(graph.query("partners", gene="FAMA1", top=3)["weight"]) == weights[:3]


def scans(plan):
    """The operators that read all nodes of a large label, or all relationships of a type."""
    operator, details = plan["operatorType"], plan["args"].get("Details", "")
    is_scan = any(
        word in operator for word in ("AllNodesScan", "LabelScan", "RelationshipTypeScan", "AllRelationshipsScan")
    )
    is_small = any(f":{label}" in details for label in ("Genekg", "Release", "Network", "Run", "GeneSet"))
    return [f"{operator} {details}"] * (is_scan and not is_small) + [
        scan for child in plan.get("children", []) for scan in scans(child)
    ]


@pytest.mark.parametrize("name", library())
def test_each_query_starts_from_an_index(graph, name):
    with graph.database.session() as session:
        assert not scans(session.run(f"EXPLAIN {library()[name].example()}").consume().plan)


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE (:Mine)",
        "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS",
        "DROP INDEX genekg_symbol",
        "CREATE USER x SET PASSWORD 'abcdefgh'",
    ],
)
def test_a_query_is_read_only_unless_told_otherwise(graph, statement):
    with pytest.raises(KgError, match="--write"):
        graph.query(statement)


def test_the_server_reads_no_files(graph):
    with pytest.raises(KgError, match="Cannot load"):
        graph.query("LOAD CSV FROM 'file:///conf/neo4j.conf' AS row RETURN row")


def test_parameters_stay_text_and_results_export(cli):
    assert cli.json(
        "query",
        "MATCH (p:Phenotype {name: $name}) RETURN p.id AS id, $n + 1 AS n",
        "--param",
        f"name={world.ODD_NAME}",
        "-p",
        "n=1",
    ) == [{"id": "OMIM:600103", "n": 2}]
    root = ElementTree.fromstring(
        cli("query", "disease-picture", "--param", "phenotype=600103", "--format", "graphml").out
    )
    nodes, edges = root.findall(".//{*}node"), root.findall(".//{*}edge")
    assert len(nodes) == 10 and sum(data.text == "PREDICTED_FOR" for data in root.iterfind(".//{*}data")) == 8
    assert "INTERACTS_WITH" in [data.text for data in root.iterfind(".//{*}data")]
    assert {edge.get("source") for edge in edges} < {node.get("id") for node in nodes}
    assert world.ODD_NAME in [data.text for data in root.iterfind(".//{*}data")]
    assert "phenotype=…" in cli("query", "candidates", fails=True).err


def test_py2neo_models_follow_the_graph(graph):
    repository = ogm.repository(graph)
    gene = repository.match(ogm.Gene).where(symbol="FAMA1").first()
    (disease,) = gene.phenotypes
    assert (gene.id, disease.name, gene.phenotypes.get(disease, "since")) == ("NCBIGene:101", "Disease A1", OLD)
    assert "FAMA2" in {partner.symbol for partner in gene.partners}
    assert {parent.name for term in disease.terms for parent in term.parents} == {"Sign A0"}
    assert {member.symbol for member in repository.get(ogm.GeneSet, "aortopathy").genes} == {"FAMA1", "FAMA2"}
    assert repository.get(ogm.Release, NEW).source == "table"


def test_the_picture_of_a_disease_has_the_genes_of_its_twin(graph):
    drawn = graph.query("disease-picture", phenotype=world.TWIN, top=0)
    assert {gene["symbol"] for gene in drawn["gene"]} == {"FAMA1", "FAMA9"}


def test_queries_say_when_their_predictions_are_stale(fresh, write):
    def stale():
        """As Browser has it, and as `kg query` does."""
        text = library()["candidates"].example().replace("OMIM:154700", B2)
        return fresh.query(text)["stale"][0], fresh.query("candidates", phenotype=B2)["stale"][0]

    fresh.predict(method="prince", top=3)
    fresh.load_interactions(write("other.tsv", world.interactions(1)), "other")
    assert stale() == (False, False)
    fresh.load_associations(write("one.tsv", "gene\tdisease\nFAMB12\tOMIM:600203\n"), "2025", source="lab")
    assert stale() == (True, True)
    fresh.delete_release("2025")
    assert stale() == (False, False)
    fresh.query("MATCH (:Gene {symbol: 'FAMB1'})-[a:ASSOCIATED_WITH]->() DELETE a", write=True)
    assert stale() == (False, True)
