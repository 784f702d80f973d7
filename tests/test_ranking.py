"""Both questions, through Python and the command line."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from kg import KgError, NoEvidenceError
from kg.analytics.methods import GeneRanker, PhenotypeRanker, methods_for
from kg.store.snapshot import GraphChanged
from tests import world


@pytest.mark.parametrize("method", sorted(set(methods_for(PhenotypeRanker)) - {"degree"}))
def test_a_family_of_genes_points_to_its_diseases(graph, method):
    ranking = graph.rank_phenotypes(["FAMB1", "FAMB2", "FAMB11"], method=method, top=2)
    assert ranking["name"].str.startswith("Disease B").all()
    assert list(ranking["rank"]) == [1, 2]
    assert ranking["score"].is_monotonic_decreasing


@pytest.mark.parametrize("method", sorted(set(methods_for(GeneRanker)) - {"degree"}))
def test_a_disease_and_its_symptoms_point_to_its_family(graph, method):
    assert graph.rank_genes("Disease C9", method=method, top=3)["name"].str.startswith("FAMC").all()
    assert graph.rank_genes(terms="Sign C2, Sign C3", method=method, top=3)["name"].str.startswith("FAMC").all()


def test_scores_are_the_formula_on_what_cypher_shows(graph):
    edges = graph.query("MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN a.id AS a, b.id AS b, r.weight AS w")
    ids = sorted({*edges["a"], *edges["b"]})
    network = pd.DataFrame(0.0, ids, ids)
    for a, b, weight in edges[edges["a"] != edges["b"]].to_numpy():
        network.loc[a, b] = network.loc[b, a] = weight
    scale = (network.sum() ** -0.5).replace(np.inf, 0)
    near = graph.query(
        "MATCH (t:Phenotype {id: 'OMIM:600209'})-[s:SIMILAR_TO {network: $n}]-(p) "
        "MATCH (p)<-[:ASSOCIATED_WITH {current: true}]-(g) RETURN g.id AS id, max(s.weight) AS s",
        n=f"hpo-{world.NEW}",
    ).set_index("id")["s"]
    prior = (1 / (1 + 9999 * np.exp(-15 * near))).reindex(ids, fill_value=0)
    expected = 0.7 * np.linalg.solve(np.eye(len(ids)) - 0.3 * network.mul(scale, axis=0).mul(scale), prior)
    ranking = graph.rank_genes("600209", method="prince", alpha=0.3, top=0).set_index("id")
    assert ranking.loc[ids, "score"].to_numpy() == pytest.approx(expected, abs=1e-9)


def test_the_user_learns_what_became_of_each_id(graph):
    ranking = graph.rank_phenotypes(["fama1", "101", "OLD102", "SHARED", "NOSUCH1", "ABSENT"], method="rcnet")
    assert {fate["given"]: fate["status"] for fate in ranking.attrs["ids"]} == {
        "fama1": "used",
        "101": "used",
        "OLD102": "renamed",
        "SHARED": "ambiguous",
        "NOSUCH1": "unknown",
        "ABSENT": "not in this network",
    }
    assert ranking.equals(graph.rank_phenotypes("FAMA1,FAMA2", method="rcnet"))


def test_twins_share_a_row_and_their_genes(graph):
    ranking = graph.rank_phenotypes(["FAMA9"], top=0)
    (row,) = ranking[ranking["id"].isin([world.TWIN, "OMIM:600101"])].itertuples()
    assert {row.id, row.twins} == {world.TWIN, "OMIM:600101"}
    assert row.known
    for phenotype in (world.TWIN, "OMIM:600101"):
        genes = graph.rank_genes(phenotype, top=0)
        assert set(genes[genes["known"]]["name"]) == {"FAMA1", "FAMA9"}


def test_weights_threshold_and_hiding(graph):
    for heavy, light in (("FAMB1", "FAMC1"), ("FAMC1", "FAMB1")):
        assert graph.rank_phenotypes({heavy: 9, light: 0.1}, method="rcnet")["genes"][0] == heavy
    every = graph.rank_phenotypes("FAMB1 FAMC1", method="rcnet", top=0)
    selected = graph.rank_phenotypes("FAMB1 FAMC1", method="rcnet", threshold=0.5)
    assert list(selected["id"]) == list(every[every["score"] > 0.5]["id"])
    assert set(selected["id"]) == {"OMIM:600201", "OMIM:600301"}
    assert not graph.rank_phenotypes("FAMB1", method="rcnet", hide_known=True)["known"][0]


def test_many_sets_in_one_call_equal_single_calls(graph, write):
    sets = {f"set {symbol}": [symbol, "FAMF1"] for symbol in list(world.GENES)[:40]}
    file = write("sets.gmt", world.table(*((name, "na", *genes) for name, genes in sets.items())))
    together = graph.rank_phenotypes(file=file, top=3)
    assert together.equals(graph.rank_phenotypes(sets, top=3))
    single = graph.rank_phenotypes(file=file, trait="SET famb2", top=3)
    assert list(together[together["set"] == "set FAMB2"]["score"]) == pytest.approx(list(single["score"]), rel=1e-4)


def test_a_ranking_as_of_a_release_knows_nothing_later(graph):
    assert graph.rank_genes("600205", release=world.MIDDLE)["known"].any()
    earlier = graph.rank_genes("600205", release=world.OLD)
    assert not earlier["known"].any()
    assert earlier.attrs["similarity"] == f"hpo-{world.OLD}"
    with pytest.raises(NoEvidenceError):
        graph.rank_genes("600208", release=world.OLD)
    with pytest.raises(KgError, match="newer than release"):
        graph.rank_genes("600201", release=world.OLD, similarity=f"hpo-{world.NEW}")


def test_symptoms_name_the_matching_disease_and_terms(graph, write):
    features = [{"type": {"id": world.term(2, k)}, "excluded": k == 7} for k in (3, 4, 5, 7)]
    packet = write("patient.json", json.dumps({"phenotypicFeatures": features}))
    best = graph.rank_genes(phenopacket=packet).iloc[0]
    assert (best["name"], best["known"], best["disease"]) == ("FAMB3", True, "Disease B3")
    assert set(best["terms"].split("; ")) == {"Sign B3", "Sign B4", "Sign B5"}
    assert graph.rank_genes(terms=["HP:9098000"]).attrs["ids"][0]["status"] == "renamed"
    assert set(graph.rank_genes(phenopacket=packet, candidates=write("few.txt", "FAMB4\nFAMC1\n"))["name"]) == {
        "FAMB4",
        "FAMC1",
    }
    assert set(graph.rank_genes(phenopacket=packet, region="chr1:202K-205K")["name"]) == {"FAMB2", "FAMB4"}


def test_functions_are_ranked_by_the_same_methods(graph):
    for method in ("rcnet", "rcnet-corr", "rcnet-lap"):
        assert graph.rank_functions("FAME1 FAME2", method=method)["name"][0] == "Pathway E"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["rank", "phenotypes", "NOSUCH1"], "None of the genes"),
        (["rank", "phenotypes", "LONER", "--method", "rcnet"], "no evidence"),
        (["rank", "phenotypes", "LONER"], "no evidence"),
        (["rank", "genes", world.WITHOUT_EVIDENCE], "no evidence"),
        (["rank", "genes", "disease"], "No one disease is named"),
        (["rank", "genes", "600101", "--method", "rcnet"], "choose from"),
        (["rank", "genes", "600101", "--alpha", "1.5"], "must lie between"),
        (["rank", "genes", "600101", "--release", "1999"], world.NEW),
        (["rank", "phenotypes", "--file", "missing.txt"], "no file"),
        (["releases", "delete", world.OLD], "Nothing was changed"),
    ],
)
def test_a_mistake_gets_one_sentence(cli, words, advice):
    result = cli(*words, fails=True)
    assert advice in result.err.splitlines()[-1]
    assert not result.out


def test_names_come_back_unchanged_and_stay_text(cli):
    words = ("rank", "phenotypes", "FAMA3", "--method", "rcnet", "--top", "1")
    assert (
        cli.json(*words)[0].items() >= {"rank": 1, "id": "OMIM:600103", "name": world.ODD_NAME, "known": True}.items()
    )
    assert world.ODD_NAME in cli(*words).out
    (row,) = csv.DictReader(io.StringIO(cli(*words, "--format", "tsv").out), delimiter="\t")
    assert row["name"] == f"'{world.ODD_NAME}"


def test_rows_that_are_out_are_never_repeated(graph):
    parts = []

    def interrupted(rows):
        parts.append(rows)
        raise GraphChanged

    with pytest.raises(KgError, match="these rows are not all"):
        graph.rank_phenotypes("FAMA1 FAMA2", stream=interrupted)
    assert len(parts) == 1


@pytest.mark.parametrize("form", ["tsv", "json"])
def test_a_long_result_is_printed_in_parts_that_read_as_one(graph, cli, write, form):
    sets = {f"set {number}": ["FAMA1", f"FAMB{number % 9 + 1}"] for number in range(1500)}
    file = write("sets.gmt", "".join("\t".join([name, "", *genes]) + "\n" for name, genes in sets.items()))
    parts = []
    assert graph.rank_phenotypes(sets, top=0, method="rwr", stream=parts.append).empty and len(parts) > 1
    printed = cli("rank", "phenotypes", "--file", file, "--top", 0, "--method", "rwr", "--format", form).out
    rows = pd.read_json(io.StringIO(printed)) if form == "json" else pd.read_csv(io.StringIO(printed), sep="\t")
    expected = pd.concat(parts, ignore_index=True)
    assert rows[["set", "rank", "id"]].equals(expected[["set", "rank", "id"]])
    assert expected.equals(graph.rank_phenotypes(sets, top=0, method="rwr"))
