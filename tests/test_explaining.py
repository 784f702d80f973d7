"""Explanations, modules and evaluations on a loaded graph."""

import pandas as pd
import pytest

from kg import KgError
from kg.analytics.methods import GeneRanker, PhenotypeRanker, methods_for
from tests import world
from tests.world import MIDDLE, NEW, OLD, table


@pytest.mark.parametrize("method", ["prince", "guo", "rwr", "cipher-sp"])
def test_the_shares_of_a_genes_score_add_up(graph, method):
    reasons = graph.explain("600202", "FAMB11", method=method)
    associations = reasons[reasons["part"] == "association"]
    assert associations["share"].sum() == pytest.approx(1)
    assert associations["name"].iloc[0].startswith("FAMB")
    ranking = graph.rank_genes("600202", method=method, top=0).set_index("name")
    assert reasons.attrs["score"] == pytest.approx(ranking.loc["FAMB11", "score"])


def test_a_gene_sets_subnetwork_as_text_picture_and_cypher(graph, cli, page, tmp_path):
    words = ("explain", "600103", "FAMA1", "FAMA2", "FAMA11", "--method", "rcnet")
    assert "fold enrichment" in cli(*words, "--picture", tmp_path / "why.html").out
    page.goto((tmp_path / "why.html").as_uri())
    assert page.locator("svg .node", has_text="FAMA11").is_visible()
    assert page.locator("td", has_text=world.ODD_NAME).count() == 2
    assert page.locator("b").count() == 0
    drawn = graph.query(cli(*words, "--format", "cypher").out).attrs["graph"]
    assert len(drawn["nodes"]) == page.locator("svg .node").count()
    assert {link["_type"] for link in drawn["relationships"]} == {"INTERACTS_WITH", "ASSOCIATED_WITH", "SIMILAR_TO"}
    right, wrong = (
        graph.explain(phenotype, ["FAMA1", "FAMA2"], method="rcnet").attrs for phenotype in ("600103", "600503")
    )
    assert right["fold_enrichment"] > wrong["fold_enrichment"]


def test_a_module_is_mostly_the_genes_family_with_its_pathway(graph):
    (module,) = graph.modules("600301", max_size=12, save=False).itertuples()
    assert sum(gene.startswith("FAMC") for gene in module.genes.split(",")) > 0.75 * module.size
    assert module.functions.startswith("Pathway C")


def test_each_protocol_has_a_row_per_method_and_beats_the_baseline(graph, write):
    patients = [(n, n, ",".join(world.term(n // 100, n % 100 + k) for k in range(3))) for n in (101, 202, 303, 404)]
    cases = write("cases.tsv", table(("case_id", "causal_entrez", "hpo_terms"), *patients))
    for summary, direction, count in [
        (graph.leave_one_out(), PhenotypeRanker, 48),
        (graph.cross_validate(folds=5), GeneRanker, 49),
        (graph.time_split(MIDDLE, NEW, direction="phenotypes"), PhenotypeRanker, 12),
        (graph.time_split(MIDDLE, NEW, direction="genes"), GeneRanker, 12),
        (graph.evaluate_cases(cases), GeneRanker, 4),
    ]:
        rows = summary.set_index("method")
        assert set(rows.index) >= set(methods_for(direction)) - {"learned", "enrichment", "fisher"}
        assert set(rows["cases"]) == {count}
        assert rows["roc50"].drop("fisher", errors="ignore").idxmin() == "degree"  # overlap finds no new gene


def test_an_evaluation_is_repeatable_and_writes_its_cases_and_report(cli, page, tmp_path):
    words = (
        "evaluate",
        "cross-validate",
        "--method",
        "prince,degree",
        "--control",
        "genome,random,linkage",
        "--control-size",
        5,
    )
    words += ("--noise", 0.1, "--grid", "--seed", 3)
    summary = cli.json(*words, "--ranks", tmp_path / "ranks.tsv", "--report", tmp_path / "report.html")
    assert summary == cli.json(*words)
    ranks = pd.read_csv(tmp_path / "ranks.tsv", sep="\t").query("method == 'prince' and noise == 0")
    assert (ranks.query("control == 'genome'")["rank"] <= 10).sum() == next(
        row["top10"] for row in summary if row["method"] == "prince"
    )
    assert ranks.query("control == 'random'")["candidates"].max() == 6
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("figure svg").count() == 3 * 2 * 3


def test_a_time_split_sees_nothing_of_the_newer_release_but_the_querys_terms(fresh, write, tmp_path):
    def ranks(new):
        fresh.time_split(OLD, new, direction="genes", ranks=tmp_path / "ranks.tsv")
        return pd.read_csv(tmp_path / "ranks.tsv", sep="\t").set_index(["method", "phenotype", "gene"])["rank"]

    fresh.rank_genes("600206")  # fills the caches with the newest release
    before = ranks(MIDDLE)
    # A release with only two of the cases, whose other diseases are described quite differently.
    kept = [
        line
        for line in world.annotations(MIDDLE).splitlines(True)
        if line.startswith(("database", "OMIM:600205", "OMIM:600206"))
    ]
    fresh.load_annotations(
        write("other.hpoa", "".join(kept) + table(("OMIM:600301", "x", "", world.term(2, 6), "", "P"))), "2023"
    )
    pairs = [(205, "OMIM:600205"), (206, "OMIM:600206"), (109, "OMIM:600101")]  # the last is known for its twin
    fresh.load_associations(write("other.tsv", table(("entrez_id", "disease_id"), *pairs)), "2023")
    after = ranks("2023")
    assert set(after.index.get_level_values("phenotype")) == {"OMIM:600205", "OMIM:600206"}
    assert after.equals(before[after.index])
    with pytest.raises(KgError, match="older one first"):
        fresh.time_split(NEW, OLD)
