"""The method `learned`: its probabilities, its evidence, its training, and what it must not see."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from kg import KgError
from tests import world
from tests.commands import Command
from tests.world import GENES, MIDDLE, NEW, OLD, table

TISSUES = ("Adipose - Subcutaneous", *(f"Tissue {letter}" for letter in world.FAMILIES))
CONSTRAINT = ("gene", "canonical", "oe_lof_upper", "pLI", "mis_z", "exp_mis")


def chances(graph, *query, **options):
    return graph.rank_genes(*query, top=0, **options).set_index("name")


@pytest.fixture
def profiles(write):
    """Each family has its own tissue and mouse phenotype. LONER is in no pathway and has no partner, but is like B."""
    families = {**{symbol: symbol[3] for symbol in GENES}, "LONER": "B"}
    numbers = {**GENES, "LONER": 901}
    expression = [
        (f"ENSG{numbers[gene]:011}.3", gene, 1, *(80 if letter == family else 1 for letter in world.FAMILIES))
        for gene, family in families.items()
    ]
    constraint = [(gene, "true", 0.2 + n % 7 / 5, n % 2, n % 5, 300) for gene, n in numbers.items()]
    mouse = [(gene, n, gene.title(), f"MGI:{n}", f"MP:000{ord(families[gene])}") for gene, n in numbers.items()]
    return [
        write("gtex.gct", "#1.2\n73\t7\n" + table(("Name", "Description", *TISSUES), *expression)),
        write("gnomad.tsv", table(CONSTRAINT, *constraint, ("FAMA1", "false", 9, 9, 9, 9))),
        write("HMD_HumanPhenotype.rpt", table(*mouse)),
    ]


def test_it_is_the_default_where_its_weights_have_seen_nothing_later(graph):
    assert graph.rank_genes("600201").attrs["method"] == "learned"
    assert graph.rank_phenotypes("FAMB1", hide_known=True).attrs["method"] == "learned"
    assert graph.rank_genes("600201", release=MIDDLE).attrs["method"] == "prince"
    assert graph.rank_genes("600201", alpha=0.5).attrs["method"] == "prince"
    assert "learned" not in set(graph.time_split(OLD, NEW, direction="genes")["method"])


def test_scores_are_probabilities(graph):
    disease = chances(graph, "600101")
    assert dict(disease[disease["finding"] == "diagnosis"]["score"]) == {"FAMA1": 1, "FAMA9": 1}
    assert disease[disease["finding"] == "discovery"]["score"].sum() == pytest.approx(1, abs=1e-4)
    patient = chances(graph, terms="Sign C2, Sign C3, Sign C4")
    diseases = graph.rank_phenotypes(terms="Sign C2, Sign C3, Sign C4", top=0)
    assert patient["score"].sum() + diseases["score"][~diseases["known"]].sum() == pytest.approx(1, abs=1e-4)
    assert (patient.index[0], patient["finding"].iloc[0], patient.loc["FAMC11", "finding"]) == (
        "FAMC2",
        "diagnosis",
        "discovery",
    )
    assert graph.rank_phenotypes("FAMB11 FAMB12", method="learned", top=0)["score"].sum() == pytest.approx(
        1, abs=0.05
    )  # less the twin


def test_an_explanation_gives_each_kind_of_evidence_its_share(graph):
    reasons = graph.explain("600209", "FAMB11")
    kinds = reasons[reasons["part"] == "evidence"].set_index("name")["share"]
    assert kinds.abs().sum() == pytest.approx(1, abs=1e-4)
    assert kinds["functions"] > 0
    assert reasons[reasons["part"] == "association"]["name"].iloc[0].startswith("FAMB")
    assert graph.explain(None, "FAMC2", terms="Sign C2, Sign C3")["name"][0] == "its known diseases"


def test_profiles_reach_a_gene_that_nothing_else_does(fresh, profiles):
    def odds():
        return chances(fresh, "600209").loc["LONER", "score"] / chances(fresh, "600309").loc["LONER", "score"]

    fresh.predict(top=3)
    assert odds() == pytest.approx(1, rel=0.5)
    for file in profiles:
        assert fresh.load_profiles(file)["rows"][0] == 73
    assert odds() > 5
    assert fresh.runs()["stale"].all()
    assert fresh.query("MATCH (g:Gene {symbol: 'FAMA1'}) RETURN g.constraint AS c")["c"][0] == [0.8, 1, 1, 300]
    assert not fresh.load_profiles(profiles[0]).attrs["changed"]
    profiles[1].write_text(table(CONSTRAINT, ("FAMA2", "true", 1, 1, 1, 1)))
    with pytest.raises(KgError, match="--replace"):
        fresh.load_profiles(profiles[1])
    fresh.load_profiles(profiles[1], replace=True)
    assert fresh.query("MATCH (g:Gene) RETURN count(g.constraint) AS n")["n"][0] == 1
    assert np.isfinite(chances(fresh, "600209")["score"]).all()


def test_it_uses_the_networks_that_are_chosen(fresh, write):
    before = chances(fresh, "600209")
    fresh.load_interactions(write("more.tsv", table(*(("LONER", f"FAMB{k}") for k in range(5, 9)))), "more")
    assert chances(fresh, "600209").equals(before) and chances(fresh, "600209", network="ppi").equals(before)
    for network in ("more", "ppi,more"):
        ranking = chances(fresh, "600209", network=network)
        assert (ranking.attrs["method"], ranking.attrs["network"]) == ("learned", network)
        assert ranking.loc["LONER", "score"] > 1.1 * before.loc["LONER", "score"]


def test_a_ranking_names_the_evidence_that_its_weights_miss(fresh, profiles):
    def missing():
        notes = (fresh.rank_genes("600209").attrs["notes"], fresh.rank_phenotypes("FAMB1").attrs["notes"])
        return {re.search(r"lacks \((.*)\)", note)[1] for *_, note in notes}

    assert missing() == {"constraint, expression, families, groups, mouse"}
    for file in profiles:
        fresh.load_profiles(file)
    assert missing() == {"families, groups"}
    assert not fresh.rank_genes("600209", method="prince").attrs["notes"]
    assert {one["name"] for one in fresh.rank_phenotypes("Fama1 Famb1").attrs["ids"]} == {"FAMA1", "FAMB1"}
    assert fresh.rank_phenotypes("Fama1").attrs["ids"][0]["note"] == "the mouse orthologue"


def test_training_stores_data_and_sees_no_later_release(fresh):
    command, shipped = Command(fresh.home), chances(fresh, "600209")["score"]
    weights = pd.DataFrame(command.json("train", "--through", MIDDLE, "--without", "network")).set_index("feature")
    assert weights.loc["functions: shared, near", "gene_without_disease"] > 0
    assert not weights.index.str.startswith("network").any()
    stored = json.loads(fresh.query("MATCH (m:GenekgModel) RETURN m.weights AS weights")["weights"][0])
    assert (stored["through"], stored["cases"]) == (MIDDLE, 12)
    assert not chances(fresh, "600209")["score"].equals(shipped)
    assert fresh.rank_genes("600209").attrs["weights"] == f"trained here through {MIDDLE}"
    split = fresh.time_split(MIDDLE, NEW, method="learned,degree").set_index(["method", "direction"])["roc50"]
    assert (split["learned"] > split["degree"] + 0.1).all()
    command("train", "--forget", "--yes")
    assert chances(fresh, "600209")["score"].equals(shipped)
    fresh.delete_release(NEW)
    again = fresh.train(without="network").set_index("feature")
    assert again["gene_without_disease"].to_dict() == pytest.approx(weights["gene_without_disease"].to_dict(), abs=1e-3)
    fresh.delete_release(MIDDLE)
    assert fresh.query("MATCH (m:GenekgModel) RETURN m").empty
    with pytest.raises(KgError, match="two releases"):
        fresh.train()


def test_only_a_sources_own_later_pairs_are_discoveries(fresh, write):
    others = write("others.tsv", table(("entrez_id", "disease_id"), *((n, "OMIM:600101") for n in range(210, 213))))
    fresh.load_associations(others, "2023", source="other")
    fresh.load_associations(others, "2010", source="other")  # older than any annotations, so its step is left out
    assert fresh.time_split(MIDDLE, NEW, direction="genes", method="degree")["cases"][0] == 12
    assert fresh.train().attrs["cases"] == 24


def test_an_explanation_says_what_each_kind_of_evidence_found(fresh, profiles):
    for file in profiles:
        fresh.load_profiles(file)
    reasons = fresh.explain("600209", "FAMB11")
    details = reasons[reasons["part"] == "evidence"].set_index("name")["detail"]
    assert details["functions"].startswith("shares Pathway B with FAMB")
    assert details["expression"].startswith("is high in Tissue B with FAMB")
    assert "Tissue B" in reasons.attrs["svg"]
    assert details["constraint"].startswith(f"LOEUF {0.2 + 211 % 7 / 5:.2f}, and ")


def test_a_stated_mode_of_inheritance_favours_the_genes_that_suit_it(fresh, write):
    def on_x_against_others(*query, **options):
        scores = chances(fresh, *query, **options)["score"]
        return scores["FAMB11"] / scores["FAMB12"]

    modes = {"HP:0000006": "Autosomal dominant inheritance", "HP:0001417": "X-linked inheritance"}
    stanzas = "".join(f"\n[Term]\nid: {term}\nname: {name}\nis_a: HP:0000001\n" for term, name in modes.items())
    stated = table(("OMIM:600209", "Disease B9", "", "HP:0001417", "", "I"))
    fresh.load_positions(write("x.bed", table(("chrX", 10, 20, "FAMB11"))))
    unstated = on_x_against_others("600209")
    fresh.load_ontology(write("hp.obo", world.ontology(NEW) + stanzas), replace=True)
    fresh.load_annotations(write("new.hpoa", world.annotations(NEW) + stated), NEW, replace=True)
    assert on_x_against_others("600209") > 5 * unstated
    dominant, x_linked = (on_x_against_others(terms=["Sign B9", name], prior=0) for name in modes.values())
    assert x_linked > 5 * dominant


def test_stored_weights_that_name_no_feature_are_refused(fresh):
    fresh.train()
    fresh.query("MATCH (m:GenekgModel) SET m.weights = replace(m.weights, 'one step', 'a step')", write=True)
    with pytest.raises(KgError, match=r"'network: a step, near', which is no feature: run `kg train --forget`"):
        fresh.rank_genes("600209")
