"""What researchers ask: new genes for a disease, genes like their own, and why; and the evidence that answers."""

import numpy as np
import pytest

from kg import KgError
from kg.analytics.evidence import KINDS
from kg.assembly.literature import last_pubmed_id
from kg.assembly.weights import discovery_weights
from tests import world
from tests.commands import Command
from tests.world import GENES, MIDDLE, table

EARLY, LATE = 20_000_000, 36_000_000  # PubMed's ids of 2009 and 2022


def scores(graph, *query, **options):
    return graph.rank_genes(*query, top=0, **options).set_index("name")["score"]


def evidence(graph, *query, **options):
    reasons = graph.explain(*query, **options)
    return reasons[reasons["part"] == "evidence"].set_index("name"), reasons.attrs


def test_the_known_genes_come_briefly_and_then_the_candidates(graph, cli):
    rows = graph.rank_genes("600101")
    assert list(rows["rank"][:3]) == [1, 1, 3] and (~rows["known"]).sum() == 20
    assert set(rows["source"]) == {f"table {world.NEW}", ""}
    assert rows.set_index("name").loc["FAMA2", "diseases"] == "Disease A2"
    assert list(graph.rank_genes("600101", new=True)["name"]) == list(rows["name"][2:])
    assert len(graph.rank_genes("600101", top=5)) == 5
    known, _, header, first, *_ = cli("rank", "genes", "600101").out.splitlines()
    assert known == f"Known (2), from table {world.NEW}: FAMA1, FAMA9"
    assert header.split() == ["rank", "id", "name", "score", "diseases"] and first.split()[0] == "3"


def test_a_rank_is_the_same_in_the_table_and_the_explanation(graph):
    for row in graph.rank_genes("600101", top=4).itertuples():
        assert graph.explain("600101", row.name).attrs["rank"] == row.rank
    assert "and 2 among the new genes" in graph.explain("600101", row.name).attrs["summary"]


def test_genes_like_mine_and_how_far_to_trust_them(graph, cli, write):
    mine = ["FAMD1", "FAMD2", "FAMD11", "FAMD12"]
    rows = graph.rank_genes(like=mine, top=8)
    assert set(rows["name"]) == {gene for gene in GENES if gene[3] == "D"} - set(mine)
    assert rows.equals(graph.rank_genes(like=write("mine.csv", "gene\n" + "\n".join(mine)), top=8))
    assert [row["name"] for row in cli.json("rank", "genes", "--like", ",".join(mine), "--top", 8)] == list(
        rows["name"]
    )
    others = scores(graph, like=mine[1:])
    recovered = {one["name"]: one["rank"] for one in rows.attrs["recovery"]}
    assert recovered["FAMD1"] == (others >= others["FAMD1"]).sum()
    assert "do not trust" in graph.rank_genes(like="FAMA1 FAMB2 FAMC3 FAME11").attrs["verdict"]
    assert (
        "The least like the others: FAMF9"
        in graph.rank_genes(like=[*(f"FAMD{k}" for k in range(1, 12)), "FAMF9"]).attrs["verdict"]
    )
    assert evidence(graph, None, "FAMD9", like=mine)[0].loc["functions", "detail"].startswith("shares Pathway D with")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"like": "FAMA1", "phenotype": "600101"}, "either"),
        ({"like": "FAMA1", "method": "prince"}, "Only the method learned"),
        ({"like": {"one": ["FAMA1"], "two": ["FAMB1"]}}, "one gene set"),
        ({"like": "LONER"}, "Nothing is known"),
    ],
)
def test_what_cannot_be_liked_is_refused(graph, options, advice):
    with pytest.raises(KgError, match=advice):
        graph.rank_genes(**options)


def test_literature_counts_from_its_date_on_and_is_named(fresh, write):
    """Each family has its old papers. Only late ones are about LONER, with family B."""
    links = [(9606, n, EARLY + n // 100) for n in GENES.values()] + [(10090, 901, EARLY + 3)]
    links += [(9606, n, LATE + k) for k in range(3) for n in (901, 206, 207, 208)]
    file = write("gene2pubmed", table(("#tax_id", "GeneID", "PubMed_ID"), *links))
    assert fresh.load_literature(file)["rows"].tolist() == [len(links) - 1, 1]
    assert not fresh.load_literature(file).attrs["changed"]
    assert fresh.query("MATCH (g:Gene {symbol: 'LONER'}) RETURN g.pubmed_ids AS ids")["ids"][0] == [
        LATE + k for k in range(3)
    ]
    kinds, attrs = evidence(fresh, "600209", "LONER")
    assert (
        kinds.loc["literature", "share"] > 0.1 and f"is in PMID:{LATE} with FAMB" in kinds.loc["literature", "detail"]
    )
    assert f"PMID:{LATE}" in attrs["svg"] and "gene2pubmed" in str(attrs["provenance"])
    then = scores(fresh, "600207", release=MIDDLE, method="learned")
    fresh.load_literature(write("gene2pubmed", table(("#tax_id", "GeneID", "PubMed_ID"), *links[:72])), replace=True)
    assert scores(fresh, "600207", release=MIDDLE, method="learned").equals(then)


def test_a_release_sees_no_paper_of_its_last_half_year():
    assert last_pubmed_id("2022-07-02") == pytest.approx(34.97e6, rel=1e-3)
    assert (
        last_pubmed_id("2023") < last_pubmed_id("2023-02") < last_pubmed_id("2030-01-01") < last_pubmed_id("") == np.inf
    )


def test_mouse_models_are_loaded_from_mgis_own_files_and_named(fresh, write):
    numbers = {**GENES, "LONER": 901}
    own_term = {gene: f"MP:900000{2 if gene == 'LONER' else n // 100}" for gene, n in numbers.items()}
    terms = "".join(f"[Term]\nid: MP:900000{f}\nname: odd organ {f}\nis_a: MP:9000000\n" for f in range(1, 7))
    rows = [("a/a", "a", "MGI:1", "B6", own_term[gene], 1, f"MGI:{n}", "MGI:2") for gene, n in numbers.items()]
    models = write("MGI_GenePheno.rpt", table(*rows, (*rows[0][:4], "MP:9000005", 1, "MGI:101|MGI:102", "MGI:2")))
    with pytest.raises(KgError, match="HMD_HumanPhenotype"):
        fresh.load_functions(models)
    orthologues = ((gene, n, gene.title(), f"MGI:{n}", "MP:9000000") for gene, n in numbers.items())
    fresh.load_profiles(write("HMD_HumanPhenotype.rpt", table(*orthologues)))
    with pytest.raises(KgError, match=r"mp\.obo"):
        fresh.load_functions(models)
    fresh.load_ontology(write("mp.obo", f"format-version: 1.2\n[Term]\nid: MP:9000000\nname: any organ\n{terms}"))
    assert fresh.load_functions(models)["rows"].tolist() == [73, 1]
    kinds, _ = evidence(fresh, "600209", "LONER")
    assert kinds.index[0] == "models" and kinds["detail"].iloc[0].startswith("its mice share odd organ 2 with FAMB")
    assert fresh.rank_functions("FAMB1 FAMB2", top=0)["name"].str.startswith("Pathway").all()
    assert fresh.rank_functions("FAMB1 FAMB2", collection="MGI")["name"][0] == "odd organ 2"
    assert Command(fresh.home).json("query", "gene-profile", "-p", "gene=LONER")[0]["measure"] == "any organ"


def test_a_family_lends_its_genes_unless_it_is_named_after_one(fresh, write):
    def with_family(date, members):
        stanzas = "".join(
            f"[Term]\nid: MONDO:8000{n}\nname: type {n}\nis_a: MONDO:8000000\n"
            f'xref: OMIM:600{n} {{source="MONDO:equivalentTo"}}\n'
            for n in members
        )
        text = f"data-version: {date}\n[Term]\nid: MONDO:8000000\nname: family\n{stanzas}"
        fresh.load_ontology(write("mondo.obo", text))
        found = scores(fresh, "600209")
        return found["FAME11"] / found["FAMF11"]

    assert with_family("2024-01-01", [209, 501]) == pytest.approx(1, rel=0.5)
    assert with_family("2024-02-01", [209, 501, 502, 503]) > 3


def test_weights_ship_for_each_documented_set_of_evidence(graph):
    catalog, starter = graph.store.snapshot().catalog, set(KINDS) - {"literature", "models"}
    least = {"gene", "groups", "inheritance", "network", "phenotype"}
    for kinds in (set(KINDS), starter, starter | {"literature"}, starter | {"models"}, least):
        assert set(discovery_weights(catalog, world.NEW, kinds).kinds) == kinds
