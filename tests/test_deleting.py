"""A load retires nothing in silence, and deleting it leaves the graph as it was."""

import itertools

import pytest

from kg import KgError
from tests import world
from tests.commands import Command
from tests.conftest import contents
from tests.world import MIDDLE, NEW, table

HEADER = ("entrez_id", "symbol", "disease_id", "disease_name")


def annotations(name):
    """The middle release's, with one disease renamed and one that no other release has."""
    text = world.annotations(MIDDLE).replace("Disease B1\t", f"{name}\t")
    return text + table(("OMIM:611111", f"{name} too", "", world.term(1, 1), "", "P"))


def shared_nodes(graph):
    return [row for row in contents(graph) if "Genekg" not in row]


def test_a_second_table_does_not_retire_the_first_unasked(empty, write):
    first = write("a.tsv", table(HEADER, *((n, "", 600000 + n, "") for n in (101, 102, 103))))
    second = write("b.tsv", table(HEADER, (201, "", 600201, "")))
    assert empty.load_associations(first, "lab-2027").attrs["added"] == 3
    for name in ("lab-2028", "lab-2020"):
        with pytest.raises(KgError, match=f"--source {name}"):
            empty.load_associations(second, name)
    assert empty.load_associations(second, "joubert", source="joubert").attrs["retired"] == 0
    assert empty.status()["associations"][0] == 4
    result = Command(empty.home)("load", "associations", second, "--release", "lab-2028", "--source", "table")
    assert "1 pairs added and 3 retired since lab-2027" in result.err
    assert empty.status()["associations"][0] == 1


def test_another_date_or_source_for_the_same_file_is_not_dropped(fresh, dataset):
    for options in ({"date": "2023-05-06"}, {"source": "other"}):
        with pytest.raises(KgError, match="--replace"):
            fresh.load_associations(dataset.parent / f"pairs-{NEW}.tsv", NEW, **options)
    with pytest.raises(KgError, match="no date"):
        fresh.load_associations(dataset.parent / f"pairs-{NEW}.tsv", "later", date="2024-02-31")


def test_an_implausible_shape_is_named(empty, write):
    panel = write("panel.tsv", table(("entrez_id", "mim"), *((n, 600101) for n in range(1, 2001))))
    assert "OMIM:600101 has 2,000 genes" in empty.load_associations(panel, "2024").attrs["notes"][0]


def test_a_refuted_pair_keeps_its_grade_and_is_neither_scored_nor_known(fresh, write):
    before = fresh.rank_genes("600209", method="prince", all_kinds=True)
    rows = table(("symbol", "mim", "classification"), ("FAMB11", 600209, "Refuted"), ("FAME9", 600509, "Definitive"))
    fresh.load_associations(write("graded.tsv", rows), "curated-2025", source="curators")
    stored = fresh.query("gene-diseases", gene="FAMB11")
    assert stored[["kind", "grade", "current"]].to_numpy().tolist() == [["unsupported", "Refuted", False]]
    after = fresh.rank_genes("600209", method="prince", all_kinds=True)
    assert list(after["name"][:8]) == list(before["name"][:8]) and not after["known"].any()
    assert fresh.query("known-genes", phenotype="600209").empty


def test_loading_and_deleting_leaves_the_graph_as_it_was(fresh, write):
    fresh.train()
    before = contents(fresh)
    later_terms = world.ontology("2026-01-01").replace("Sign A1\n", "Renamed\n").replace("9099000", "9099001")
    fresh.load_ontology(write("hp.obo", later_terms))
    fresh.load_annotations(write("old.hpoa", annotations("Wrong name").replace("9099000", "9099001")), "2026-01-01")
    fresh.load_associations(write("new.tsv", table(HEADER, (7777, "NEW1", 612222, "New"))), "2026-01-01", source="lab")
    fresh.load_associations(write("old.tsv", table(HEADER, (101, "", 613333, "Old"))), "2001", source="attic")
    fresh.load_interactions(write("edges.tsv", table(("entrez_a", "entrez_b"), (101, 7777), (101, 8888))), "more")
    fresh.use_network("more")
    assert fresh.search("wrong name")["id"][0] == "OMIM:600201"
    fresh.delete_release("2026-01-01")
    fresh.delete_release("2001")
    fresh.delete_network("more")
    assert contents(fresh) == before
    assert fresh.rank_genes("Disease B1")["name"][0] == "FAMB1"


@pytest.mark.parametrize("order", list(itertools.permutations(["2025", "2026"])))
def test_of_two_releases_either_may_go_first(fresh, write, order):
    before = contents(fresh)
    fresh.load_annotations(write("kept.hpoa", annotations(f"Name of {order[1]}")), order[1], date=f"{order[1]}-01-01")
    with_one = shared_nodes(fresh)
    fresh.delete_release(order[1])
    for year in ("2025", "2026"):
        fresh.load_annotations(write(f"{year}.hpoa", annotations(f"Name of {year}")), year)
    fresh.delete_release(order[0])
    assert [row for row in shared_nodes(fresh) if "loaded" not in row] == [
        row for row in with_one if "loaded" not in row
    ]
    fresh.delete_release(order[1])
    assert contents(fresh) == before


def test_replacing_a_release_takes_back_what_only_the_old_file_brought(fresh, write):
    fresh.load_annotations(write("wrong.hpoa", annotations("Wrong name")), "2026")
    fresh.load_annotations(write("right.hpoa", world.annotations(NEW)), "2026", replace=True)
    assert fresh.search("wrong name").empty


def test_a_deletion_keeps_the_users_nodes_and_names_the_links_that_it_takes(fresh, write):
    pairs = table(HEADER, (101, "", 612222, "Linked"), (102, "", 613333, "Listed"), (103, "", 614444, "Plain"))
    fresh.load_associations(write("new.tsv", pairs), "lab", source="lab")
    fresh.load_phenotypes(write("names.tsv", table(("mim", "name"), (613333, "Listed"))))
    fresh.query(
        """MATCH (r:Release {name: 'lab'}), (:Gene {symbol: 'FAMA1'})-[a]->(p:Phenotype {id: 'OMIM:612222'})
           CREATE (p)<-[:ABOUT]-(:Note {name: 'my note'})-[:CHECKED]->(r) SET a.reviewer = 'me'""",
        write=True,
    )
    asked = Command(fresh.home)("releases", "delete", "lab", "--yes").err
    assert "link CHECKED with my note" in asked and "reviewer on FAMA1 ASSOCIATED_WITH OMIM:612222" in asked
    left = fresh.query("MATCH (p:Phenotype) WHERE p.id STARTS WITH 'OMIM:61' RETURN p.name AS name ORDER BY name")
    assert list(left["name"]) == ["Linked", "Listed"]
