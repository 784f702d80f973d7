"""Diseases as people name them: Mondo's groups, the one search, leads from GWAS, and the default ranking."""

import json
import re

import pandas as pd
import pytest

from kg import KgError, NoEvidenceError
from kg.analytics.methods import GeneRanker, PhenotypeRanker, methods_for
from kg.cypher.library import library
from tests import world
from tests.commands import Command
from tests.conftest import emptied
from tests.world import COMMON, GENES, GROUP, LEADS, table

OF_THE_GROUP = [f"FAMB{k}" for k in range(1, 9)]


@pytest.fixture(scope="module")
def grouped(scratch_server, dataset, tmp_path_factory):
    """With Mondo and the Catalog. The genes lie far apart, but for family E's, which are neighbours."""
    graph, folder = emptied(scratch_server), tmp_path_factory.mktemp("mondo")
    graph.build(dataset)
    places = {gene: n * (1000 if gene[3] == "E" else 10**6) for gene, n in GENES.items()}
    files = {
        "mondo.obo": world.mondo(),
        "gwas.tsv": world.gwas_catalog(),
        "hg38.bed": table(*(("chr1", start, start + 500, gene) for gene, start in places.items())),
        "hg19.bed": table(("chr1", 5, 900, "FAMB11")),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    graph.load_ontology(folder / "mondo.obo")
    graph.loci_report = graph.load_loci(folder / "gwas.tsv")
    graph.load_positions(folder / "hg38.bed")
    graph.load_positions(folder / "hg19.bed", keep_default=True)
    graph.predict(top=2)
    graph.folder = folder
    return graph


def test_mondo_is_stored_without_the_diseases_of_animals(grouped):
    rows = grouped.query(
        "MATCH (p:Phenotype)-[:SAME_AS]->(:Disease)-[:IS_A]->(g:Disease) RETURN p.id, g.id, g.subtypes"
    )
    assert sorted(rows.to_numpy().tolist()) == [[f"OMIM:60020{k}", GROUP, 8] for k in range(1, 9)]
    assert grouped.query("MATCH (d:Disease) WHERE d.name CONTAINS 'dog' RETURN d").empty
    assert not grouped.load_ontology(grouped.folder / "mondo.obo").attrs["changed"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((text, GROUP) for text in ("Bjørn-Müller syndrome", "bjørn muller's", "Haemolytic tumour", "MONDO_9000100")),
        *(
            (text, "OMIM:600101")
            for text in ("ADX", "alder", "Alders disease", "alder pox", "disease a1", "MONDO:9000001")
        ),
        ("Bjørn-Müller syndrome, type IV", "OMIM:600204"),
        ("ORPHA:101", "ORPHA:101"),
    ],
)
def test_a_disease_is_found_however_it_is_written(grouped, text, meant):
    assert grouped.rank_genes(text, top=1).attrs["query"] == meant
    assert grouped.search(text)["id"][0] == meant.replace("ORPHA:101", "OMIM:600101")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("BMS", "No one disease.*Crane disease"),
        ("ALD", "No one disease.*Alder"),
        ("Aldre disease", "did you mean OMIM:600101"),
    ],
)
def test_a_doubtful_name_gets_suggestions_and_no_pick(grouped, text, message):
    with pytest.raises(KgError, match=message):
        grouped.rank_genes(text)


def test_a_misspelled_term_gets_a_suggestion(grouped):
    ids = grouped.rank_genes(terms=["Sign A1", "Uniqe sign"]).attrs["ids"]
    assert (ids[1]["status"], ids[1]["note"]) == ("unknown", "did you mean HP:9099000 Unique sign?")


@pytest.mark.parametrize("method", methods_for(GeneRanker))
def test_a_group_has_the_genes_of_its_subtypes(grouped, method):
    ranking = grouped.rank_genes(GROUP, method=method, top=0).set_index("name")
    assert sorted(ranking.index[ranking["known"]]) == OF_THE_GROUP
    assert ranking.loc["FAMB3", "known_for"] == "Bjørn-Müller syndrome 3"
    if method != "degree":
        assert grouped.rank_genes(GROUP, method=method, new=True)["name"][0][:4] == "FAMB"
        assert "for Bjørn-Müller syndrome," in grouped.explain(GROUP, "FAMB11", method=method).attrs["summary"]


def test_a_siblings_gene_is_not_called_new(grouped):
    ranking = grouped.rank_genes("OMIM:600201", top=0).set_index("name")
    assert list(ranking.loc[["FAMB1", "FAMB2", "FAMB11"], "finding"]) == ["diagnosis", "sibling", "discovery"]
    assert (ranking.loc["FAMB2", "known"], ranking.loc["FAMB2", "known_for"]) == (False, "Bjørn-Müller syndrome 2")
    for new in (
        grouped.rank_genes("600201", new=True)["name"],
        grouped.query("candidates", phenotype="600201")["symbol"],
    ):
        assert len(new) >= 2 and not set(new) & set(OF_THE_GROUP)


def test_twins_have_one_ranking(grouped):
    first, second = (grouped.rank_genes(twin, top=0) for twin in ("OMIM:600101", world.TWIN))
    assert first.equals(second)
    stored = [grouped.query("candidates", phenotype=twin) for twin in ("OMIM:600101", world.TWIN)]
    assert stored[0].equals(stored[1]) and list(stored[0]["symbol"]) == list(first[~first["known"]]["name"][:2])


@pytest.mark.parametrize("name", [name for name, query in library().items() if "phenotype" in query.parameters])
def test_the_library_answers_for_a_group(grouped, name):
    if name in ("disease-modules", "agreed-candidates"):
        grouped.modules(GROUP)
        grouped.predict(method="prince", top=4)
        grouped.predict(top=2)
    given = {"phenotype": "Crane disease" if name == "gwas-genes" else GROUP, "gene": "FAMB1"}
    given |= {"release": world.NEW, "chromosome": "1", "end": 10**9}
    assert len(grouped.query(name, {key: given[key] for key in library()[name].parameters if key in given}))


def test_loci_are_dated_leads_of_mapped_genes(grouped):
    leads = grouped.query("gwas-genes", phenotype="MONDO:9000300").set_index("symbol")
    assert sorted(leads.index) == sorted([*LEADS, "FAMA12"])
    assert list(leads.loc["FAMC10", ["since", "p_value", "locus", "publications"]]) == ["2015-05-05", 2e-12, "1p2", 2]
    assert list(grouped.loci_report["rows"]) == [10, 2, 1]
    assert not grouped.load_loci(grouped.folder / "gwas.tsv").attrs["changed"]
    with pytest.raises(NoEvidenceError, match="gwas-genes"):
        grouped.rank_genes("Crane disease")


def test_loci_with_a_spreadsheets_dates_are_refused(grouped, tmp_path):
    resaved = tmp_path / "resaved.tsv"
    resaved.write_text(re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1", world.gwas_catalog()), encoding="utf-8")
    with pytest.raises(KgError, match="YYYY-MM-DD"):
        grouped.load_loci(resaved)


def test_the_default_row_has_its_overlap_and_the_order_agrees_with_its_p_value(grouped):
    ranking = grouped.rank_phenotypes([*OF_THE_GROUP[1:], "FAMB11"], top=0)
    first = ranking.iloc[0]
    assert list(first[["id", "overlap", "size", "related_genes"]]) == [GROUP, 7, 8, "FAMB11"]
    assert first["genes"] == ",".join(OF_THE_GROUP[1:]) and first["fdr"] < 0.01 and not ranking.attrs["verdict"]
    assert ranking["p_value"].is_monotonic_increasing and ranking["fdr"].is_monotonic_increasing
    assert list(grouped.rank_phenotypes(OF_THE_GROUP, max_fdr=0.01)["id"]) == [GROUP]
    assert GROUP not in set(grouped.rank_phenotypes("FAMB2", top=0)["id"])


def test_leads_count_for_gene_sets_from_their_date_on(grouped):
    for release, size in (None, 6), (world.MIDDLE, 5):
        first = grouped.rank_phenotypes(LEADS[:4], release=release).iloc[0]
        assert list(first[["id", "size", "genes", "gwas_genes"]]) == [COMMON, size, "", ",".join(LEADS[:4])]


def test_when_nothing_is_significant_the_first_line_says_so(grouped, write):
    command = Command(grouped.home)
    assert command("rank", "phenotypes", "FAMA3", "FAMC4").out.startswith("Nothing is significant")
    as_json = command("rank", "functions", "FAMA3", "FAMC4", "--format", "json")
    assert "Nothing is significant" in as_json.err and {"overlap", "fdr"} <= set(json.loads(as_json.out)[0])


def test_neighbours_count_once(grouped):
    together, apart = (grouped.rank_functions([f"FAM{family}{k}" for k in range(1, 7)]) for family in "ED")
    assert apart["fdr"][0] < 0.01 and together["fdr"][0] > 0.05
    assert together.attrs["reading"] == [
        "The null: random sets of the whole genome; the 6 genes count as 1 locus, on GRCh38."
    ]


def test_a_tables_tested_genes_are_its_background(grouped, write):
    rows = [(gene, 100, 2, 0.001 if gene in OF_THE_GROUP else 0.9) for gene in GENES]
    results = write("results.tsv", table(("gene", "baseMean", "log2FoldChange", "padj"), *rows))
    own = grouped.rank_phenotypes(file=results)
    assert (
        own.attrs["reading"][1]
        == "The null: random sets of the 72 genes that results.tsv tested, matched on 'baseMean'."
    )
    assert len(grouped.rank_phenotypes(file=results, background="genome").attrs["reading"]) == 1
    for method, options in ("enrichment", {}), ("fisher", {}), ("rcnet-corr", {"significance": True}):
        for background in (OF_THE_GROUP, write("few.txt", "\n".join(OF_THE_GROUP)), pd.Series(OF_THE_GROUP)):
            assert grouped.rank_phenotypes(file=results, background=background, method=method, **options).attrs[
                "verdict"
            ]
    assert "are added to the background" in str(
        grouped.rank_phenotypes("FAMA1", background=OF_THE_GROUP).attrs["notes"]
    )
    with pytest.raises(KgError, match="add --significance"):
        grouped.rank_phenotypes(file=results, background=results, method="rcnet")


@pytest.mark.parametrize("method", sorted(set(methods_for(PhenotypeRanker)) - {"degree"}))
def test_an_explanation_starts_with_the_shared_genes(grouped, method):
    reasons = grouped.explain("OMIM:600202", "FAMB2 FAMB11 FAMB12", method=method)
    assert list(reasons.loc[0, ["part", "name"]]) == ["shared gene", "FAMB2"]
    assert reasons.attrs["summary"].startswith("1 of the set's 3 genes") and reasons.attrs["method"] == method


def test_the_explanation_agrees_with_the_row(grouped):
    genes = [*LEADS, "FAMC11"]
    row, reasons = grouped.rank_phenotypes(genes).iloc[0], grouped.explain(COMMON, genes)
    assert [reasons.attrs[name] for name in ("overlap", "p_value", "fdr")] == list(row[["overlap", "p_value", "fdr"]])
    assert reasons.set_index("name").loc["FAMC10", "associated"] == "Crane disease (2 publications)"
    assert {link["_type"] for link in grouped.query(reasons.attrs["cypher"]).attrs["graph"]["relationships"]} >= {
        "IMPLICATED_IN"
    }


def test_a_region_names_its_assembly(grouped):
    default, older = (
        grouped.rank_genes(GROUP, region="1:211M-211.1M"),
        grouped.rank_genes(GROUP, region="1:1-99", assembly="hg19"),
    )
    assert list(default["name"]) == list(older["name"]) == ["FAMB11"]
    assert [ranking.attrs["reading"][0][-10:] for ranking in (default, older)] == ["on GRCh38.", "on GRCh37."]


def test_evaluation_hides_the_loci_of_the_studies_that_it_tests(grouped, write):
    def ranks(since):
        return list(grouped.evaluate_gene_sets(grouped.folder / "gwas.tsv", since=since)[["cases", "top1"]].iloc[0])

    assert (ranks("2020"), ranks("2010")) == ([1, 1], [2, 0])
    named = write("sets.gmt", table(("BMS", "", *OF_THE_GROUP), ("hemolytic tumour", "", *OF_THE_GROUP)))
    summary = Command(grouped.home).json("evaluate", "gene-sets", named, "--method", "enrichment,fisher,rcnet")
    assert [(row["cases"], row["top5"]) for row in summary] == [(1, 1)] * 3
    assert list(grouped.evaluate_null(sets=20)[["sets", "with_a_hit"]].iloc[0]) == [20, 0]


def test_stored_predictions_follow_a_subtypes_new_gene(grouped, write):
    def is_known(gene):
        text = "MATCH (:Gene {symbol: $gene})-[p:PREDICTED_FOR {method: 'learned'}]->(:Disease) RETURN p.known"
        return grouped.query(text, gene=gene).iloc[0, 0]

    gene = grouped.query("candidates", phenotype=GROUP)["symbol"][0]
    grouped.load_associations(write("lab.tsv", table(("gene", "mim"), (gene, 600203))), "lab-2030", source="lab")
    assert is_known(gene)
    grouped.delete_release("lab-2030")
    assert not is_known(gene)
    grouped.rank_phenotypes(OF_THE_GROUP, save="family B")
    assert grouped.query("gene-set-predictions", name="family B")["id"][0] == GROUP
    grouped.query(
        "MATCH (g:Gene {symbol: 'FAMC11'}), (d:Disease {id: $id}) CREATE (g)-[:IMPLICATED_IN]->(d)",
        id=COMMON,
        write=True,
    )
    assert grouped.rank_phenotypes([*LEADS, "FAMC11"])["overlap"][0] == 6


def test_significance_marks_the_planted_family(grouped):
    ranking = grouped.rank_phenotypes([f"FAMD{k}" for k in range(1, 9)], method="rcnet-corr", significance=True, top=0)
    assert ranking[ranking["fdr"] < 0.05]["name"].str.startswith("Disease D").all()
    assert (
        len(grouped.rank_phenotypes([f"FAMD{k}" for k in range(1, 9)], method="rcnet-corr", max_fdr=0.05))
        == (ranking["fdr"] <= 0.05).sum()
        > 0
    )


def test_the_librarys_search_finds_a_group(grouped):
    assert GROUP in set(grouped.query("search", text="hemolytic")["id"])
