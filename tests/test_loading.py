"""Loads are whole, repeatable and versioned."""

import pytest

from kg import KgError
from tests import world
from tests.conftest import contents
from tests.world import MIDDLE, NEW, OLD, table


def held_by(graph, release):
    rows = graph.query("MATCH (g)-[a:ASSOCIATED_WITH]->(p) WHERE $r IN a.releases RETURN g.id, p.id", r=release)
    return {(int(gene.partition(":")[2]), phenotype) for gene, phenotype in rows.to_numpy()}


def test_every_release_reads_back_exactly_though_loaded_out_of_order(graph):
    for release in world.RELEASES:
        assert held_by(graph, release) == world.pairs(release)
    assert graph.releases()[["name", "current"]].to_numpy().tolist() == [[OLD, False], [MIDDLE, False], [NEW, True]]
    links = graph.query(
        "MATCH (g)-[a:ASSOCIATED_WITH]->() RETURN g.symbol AS gene, a.since AS since, a.current AS current"
    )
    assert links.set_index("gene").loc[["FAMA1", "FAMA5", "FAMF12"]].to_numpy().tolist() == [
        [OLD, True],
        [MIDDLE, True],
        [OLD, False],
    ]


def test_loading_again_or_a_bad_file_changes_nothing(fresh, dataset, write):
    before, folder = contents(fresh), dataset.parent
    assert set(fresh.build(dataset)["outcome"]) == {"already loaded"}
    fresh.load_genes(folder / "genes.tsv")
    fresh.load_ontology(folder / f"hp-{NEW}.obo")
    fresh.load_annotations(folder / f"{NEW}.hpoa", NEW)
    fresh.load_functions(folder / "pathways.gmt")
    fresh.load_associations(folder / f"pairs-{NEW}.tsv", NEW)
    assert not fresh.load_interactions(write("same.csv", world.interactions().replace("\t", ";")), "ppi").attrs[
        "changed"
    ]
    for load, advice in [
        (lambda: fresh.load_associations(folder / f"pairs-{OLD}.tsv", NEW), "--replace"),
        (lambda: fresh.load_interactions(write("other.tsv", world.interactions(1)), "ppi"), "--replace"),
        (lambda: fresh.load_interactions(folder / f"{NEW}.hpoa", "wrong"), "annotations"),
        (
            lambda: fresh.load_interactions(
                write("lost.tsv", "gene_a\tgene_b\nX1\tX2\nX1\tX3\nFAMA1\tFAMA2\n"), "lost"
            ),
            "unusable",
        ),
        (lambda: fresh.load_genes(write("page.tsv", "<!DOCTYPE html><html>")), "web page"),
    ]:
        with pytest.raises(KgError, match=advice):
            load()
    assert contents(fresh) == before


def test_the_report_accounts_for_every_row(fresh, write):
    file = write(
        "few.tsv",
        table(("gene_a", "gene_b"), ("FAMA1", "FAMA2"), ("FAMA2", "FAMA1"), ("FAMA1", "FAMA3"), ("FAMA1", "NOSUCH1")),
    )
    report = fresh.load_interactions(file, "few")
    assert dict(zip(report["outcome"], report["rows"], strict=True)) == {"kept": 2, "skipped": 1, "lost": 1}
    assert "line 5" in report["example"].iloc[-1]


def test_sources_retire_only_their_own_pairs_and_unsure_kinds_are_not_scored(fresh, write):
    rows = [("Disease B9, 600209 (3)", "FAMB9", 100001, "1p1"), ("?Disease C9, 600309 (3)", "FAMC9", 100002, "1p1")]
    fresh.load_associations(write("morbidmap.txt", table(*rows)), "omim-2025")
    assert fresh.status()["associations"][0] == len(world.pairs(NEW)) + 2
    assert fresh.rank_genes("600209", method="prince")["name"][0] == "FAMB9"
    assert fresh.rank_genes("600309", method="prince")["name"][0] != "FAMC9"
    assert fresh.rank_genes("600309", method="prince", all_kinds=True)["name"][0] == "FAMC9"
    fresh.load_associations(write("later.txt", table(("{Disease B9}, 600209 (3)", *rows[0][1:]))), "omim-2026")
    kinds = fresh.query(
        "MATCH (:Gene {symbol: 'FAMB9'})-[a:ASSOCIATED_WITH]->() RETURN a.kind, a.since, a.current ORDER BY a.kind"
    )
    assert kinds.to_numpy().tolist() == [["established", "omim-2025", False], ["susceptibility", "omim-2025", True]]
    assert fresh.status()["associations"][0] == len(world.pairs(NEW)) + 1


def test_deleting_a_release_leaves_the_others_whole(fresh):
    as_of_middle = fresh.rank_genes("600207", method="prince", release=MIDDLE)
    fresh.delete_release(NEW)
    assert [held_by(fresh, release) for release in (OLD, MIDDLE, NEW)] == [world.pairs(OLD), world.pairs(MIDDLE), set()]
    assert fresh.rank_genes("600207", method="prince").equals(as_of_middle)
    left = "MATCH ()-[r]->() WHERE r.network = 'hpo-' + $r OR $r IN r.releases OR $r IN r.versions RETURN count(r) AS n"
    assert fresh.query(left, r=NEW)["n"][0] == 0


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_newer_gene_table_renames_without_splitting(empty, write, order):
    header = ("hgnc_id", "symbol", "status", "prev_symbol", "entrez_id", "date_modified")
    tables = [
        table(
            header,
            ("HGNC:1", "EARLY", "Approved", "", 11, "2018-01-01"),
            ("HGNC:2", "NOID", "Approved", "", "", "2018-01-01"),
        ),
        table(
            header,
            ("HGNC:1", "LATE", "Approved", "EARLY", 11, "2024-01-01"),
            ("HGNC:2", "NOID", "Approved", "", 22, "2024-01-01"),
        ),
    ]
    for number in order:
        empty.load_genes(write(f"hgnc{number}.tsv", tables[number]))
    genes = empty.query("MATCH (g:Gene) RETURN g.id, g.symbol, coalesce(g.aliases, []) ORDER BY g.id")
    assert genes.to_numpy().tolist() == [["NCBIGene:11", "LATE", ["EARLY"]], ["NCBIGene:22", "NOID", []]]


def test_networks_live_side_by_side_and_can_be_mixed_replaced_and_deleted(fresh, write):
    def scores(**options):
        return list(fresh.rank_genes("600209", method="guo", top=30, **options)["score"])

    first = scores()
    fresh.load_interactions(write("other.tsv", world.interactions(1)), "other")
    other = scores(network="other")
    assert scores() == first != other
    sums = """MATCH (a)-[r:INTERACTS_WITH]->(b)
              RETURN a.id, b.id, sum(r.weight * CASE r.network WHEN 'ppi' THEN 0.25 ELSE 2 END)"""
    fresh.load_interactions(
        write("sum.tsv", table(("gene_a", "gene_b", "weight"), *fresh.query(sums).to_numpy())), "sum"
    )
    assert scores(network="ppi=0.25,other=2") == pytest.approx(scores(network="sum"))
    fresh.use_network("other")
    assert scores() == other
    fresh.load_interactions(write("other.tsv", world.interactions()), "other", replace=True)
    assert scores() == first
    fresh.delete_network("sum")
    counts = fresh.query("MATCH ()-[r:INTERACTS_WITH]->() RETURN r.network, count(*) ORDER BY r.network")
    edges = world.interactions().count("\n") - 1
    assert counts.to_numpy().tolist() == [["other", edges], ["ppi", edges]]


def test_go_annotations_count_for_the_current_term_and_those_above(fresh, write):
    stanzas = [
        "id: GO:9000001\nname: broad",
        "id: GO:9000002\nname: narrow\nalt_id: GO:9000004\nis_a: GO:9000001",
        "id: GO:9000003\nname: other",
    ]
    fresh.load_ontology(
        write("go.obo", "data-version: 2024-01-01\n" + "".join(f"\n[Term]\n{text}\n" for text in stanzas))
    )
    rows = [(n, f"GO:900000{2 + n // 200}", "IDA") for n in (103, 201, 202, 203)]
    rows += [(n, "GO:9000004", "IDA") for n in (101, 102)]
    fresh.load_functions(write("gene2go.tsv", table(("GeneID", "GO_ID", "Evidence"), *rows)))
    ranking = fresh.rank_functions("FAMA1 FAMA2", collection="go", method="rcnet-corr")
    assert dict(zip(ranking["name"], ranking["known"], strict=True)) == {"broad": True, "narrow": True, "other": False}
    assert list(fresh.rank_functions("FAMA1 FAMA2", collection="go").query("known")["name"]) == ["narrow"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[[gens]]\nfile='x'", "kinds of file"),
        ("[[interactions]]\nfile='g.tsv'", "network"),
        ("[[genes]]\nfile='g.tsv'\nsha256='0'", "checksum"),
    ],
)
def test_a_wrong_list_is_refused_before_any_load(empty, write, text, advice):
    write("g.tsv", world.genes())
    with pytest.raises(KgError, match=advice):
        empty.build(write("DATASET.toml", f"[[genes]]\nfile='g.tsv'\n{text}"))
    assert empty.status()["genes"][0] == 0


def test_a_network_may_bring_many_more_genes_than_the_associations_before_it(empty, write):
    pairs = [(gene, 600000 + gene) for gene in range(1, 1200)]
    empty.load_associations(write("pairs.tsv", table(("entrez_id", "mim"), *pairs)), "2020")
    edges = [(gene, gene + 1) for gene in range(1, 9000)]
    assert (
        empty.load_interactions(write("edges.tsv", table(("entrez_a", "entrez_b"), *edges)), "ppi")["rows"][0] == 8999
    )
    with pytest.raises(KgError, match="mostly not Entrez ids"):
        empty.load_interactions(
            write("mims.tsv", table(("a", "b"), *((a + 600000, b + 700000) for a, b in edges))), "wrong"
        )
