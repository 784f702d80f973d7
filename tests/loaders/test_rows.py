"""Every row of a loaded file is kept with the right values, or counted under a reason."""

import csv
import io
from itertools import permutations

import pytest

from kg.loaders.association_kinds import UNSCORED_KINDS
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.readers.associations import read_associations
from kg.loaders.reading.report import InputError
from tests.loaders.readers import GENES, PHENOTYPES, A, B, C, D, X, Y, parse, source, values
from tests.loaders.samples import SAMPLES, T1, proteins


@pytest.mark.parametrize(
    "text",
    [
        "AAA1 BBB2 900\nAAA1 BBB2 900\nBBB2 AAA1 900\n",
        "AAA1\tBBB2\t0.2\nBBB2\tAAA1\t0.9\n",
        "Node one\tNode two\tscore\nAAA1\tBBB2\t0,9\n",
        "A B 900\nAAA1 BBB2 900\nAAA1 BBB2 900\n",
    ],
)
def test_a_pair_is_one_edge_with_its_highest_weight(text):
    assert values("interactions", text) == [(A, B, 0.9)]


def test_an_approved_symbol_wins_in_a_load():
    assert values("interactions", "AAA1\tCCC3\n") == [(A, C, 1)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_score": 0.75}, [(A, B, 0.9), (C, D, 0.75)]),
        ({"min_score": 800}, [(A, B, 0.9)]),
        ({"channels": ["experiments"]}, [(A, B, 0.8), (C, D, 0.739)]),
    ],
)
def test_string_cutoff_and_channels(options, expected):
    assert values("interactions", SAMPLES["protein.links.full.txt"].text, **options) == expected


@pytest.mark.parametrize(
    ("name", "row", "reason"),
    [
        ("morbidmap.tsv", "Some trait (3)\tAAA1\t900101\t1p36", "no phenotype number"),
        ("morbidmap.tsv", "Some trait, 900204 (2)\tAAA1\t900101\t1p36", "the mapping key is not 3"),
        ("mitab.txt", "", "an interactor without a gene id"),
        ("biogrid.tab3.txt", "", "another species"),
        ("protein.links.txt", f"{proteins(1, 9)} 900", "unknown gene"),
        ("pairs.tsv", "DDD4\t2 kinases", "unknown gene"),
        ("edges.csv", "AAA1,ONCE,1", "ambiguous gene"),
        ("edges.csv", "#N/A,DDD4,1", "unknown gene"),
        ("edges.csv", "AAA1,DDD4,NaN", "the weight is no number, or negative"),
        ("edges.csv", "AAA1,DDD4,0,5", "more cells than the header has"),
        ("similarity.csv", "900201,900204,7", "a similarity above 1"),
        ("phenotypes.csv", "9.01E+05,Rounded", "no OMIM or ORPHA id"),
        ("annotations.csv", f"{Y},HP:9000002,Excluded", "an unreadable frequency"),
        ("cases.csv", "Total,27006,", "it cannot be read"),
    ],
)
def test_a_row_is_counted_under_its_reason(name, row, reason):
    kind, text, expected = SAMPLES[name]
    assert values(kind, text + row, name) == expected
    report = parse(kind, text + row, name).report
    assert (report.skipped + report.lost)[reason] == 1


def test_a_line_above_the_table_is_named():
    assert (
        "line 1 is read as a title" in parse("phenotypes", "ca. 900203\tBlue ear\n900201\tBlue toe\n").report.notes[0]
    )


def test_a_load_that_loses_most_rows_is_refused():
    with pytest.raises(InputError, match=r"file.txt: 2 of 3 rows .* \(line 2: 'NOSUCH1'\)"):
        values("interactions", "AAA1\tBBB2\nAAA1\tNOSUCH1\nAAA1\tNOSUCH2\n")


@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        ("interactions", "1,AAA1,BBB2\n2,AAA1,CCC3\n3,BBB2,CCC3\n", "line 1: a column of numbers"),
        ("interactions", "0,9001,9002\n1,9001,9003\n2,9002,9003\n", "which two of these numbers"),
        ("interactions", "9001 1 9002\n9001 1 9003\n9002 1 9003\n", "which two of these numbers"),
        ("associations", f"gene_id,symbol,mim\n1,AAA1,{X}\n2,BBB2,{Y}\n", "line 2: Entrez id 1 is FIRST, not AAA1"),
        ("associations", "symbol,omim_id\nAAA1,900101\nBBB2,900102\n", "line 2: '900101' is the gene's own"),
        ("similarity", ",900202,900201\n900201,0.5,1\n900202,1,0.5\n", "in the order of its rows"),
    ],
)
def test_numbers_that_mean_something_else_are_refused(kind, text, reason):
    with pytest.raises(InputError, match=reason):
        values(kind, text)


@pytest.mark.parametrize(
    ("name", "column", "missing"),
    [
        ("biogrid.tab3.txt", "Experimental System Type", "system"),
        ("genemap2.txt", "Phenotypes", "entries"),
        ("gencc.tsv", "classification_title", "grade"),
        ("mim2gene_medgen.txt", "type", "type"),
    ],
)
def test_a_published_file_without_a_needed_column_is_refused(name, column, missing):
    kind, text, _ = SAMPLES[name]
    with pytest.raises(InputError, match=f"without its column of {missing}"):
        values(kind, text.replace(column, "Other", 1).replace("Chromosome", "Cyto Location"))


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("associations", "symbol,omim_id,disease_id\nAAA1,900101,900201\n", [(A, X, "unspecified", 1)]),
        ("associations", "symbol,MIM Number,Phenotype MIM\nAAA1,900101,900201\n", [(A, X, "unspecified", 1)]),
        ("genes", "tax_id,GeneID,Symbol\n9606,9001,AAA1\n10090,9002,Bbb2\n", [(A, "AAA1")]),
        ("functions", "gene,go_id,qualifier\nAAA1,GO:9000001,NOT\nBBB2,GO:9000001,\n", [(B, "GO:9000001")]),
        ("interactions", "AAA1\t09001\tNP_1.1\tBBB2\t09002\tNP_2.1\n", [(A, B, 1)]),
    ],
)
def test_the_right_columns_decide(kind, text, expected):
    assert values(kind, text) == expected


def test_channels_of_a_table_from_strings_website():
    text = "#node1\tnode2\tdatabase_annotated\tautomated_textmining\tcombined_score\nAAA1\tBBB2\t0.5\t0.8\t0.9\n"
    assert values("interactions", text, channels=["database"], min_score=400) == [(A, B, 0.5)]


def test_a_publishers_file_may_reach_far_beyond_the_users_own_tables():
    text = (
        "Toe, 900201 (3)|AAA1|900101|1p\n" + "Toe, 900201 (3)|NOSUCH1|900109|1p\nEar, 900209 (3)|AAA1|900101|1p\n" * 2
    )
    indexes = GeneIndex(GENES.genes, closed=True), PhenotypeIndex(PHENOTYPES.phenotypes, closed=True)
    report = read_associations(source(text), *indexes).report
    assert report.kept == 1
    assert report.skipped == {"the gene is not in the graph": 2, "the phenotype is not in the graph": 2}


@pytest.mark.parametrize(
    ("numbers", "found", "noted"), [(("", "", ""), [A, C], True), (("900101", "900102", ""), [A], False)]
)
def test_morbidmap_goes_by_symbol_only_where_the_graph_lacks_mim_numbers(numbers, found, noted):
    genes = GeneIndex(
        {name: cells[:3] for name, cells in GENES.genes.items()}
        | {"xrefs": [number and f"OMIM:{number}" for number in numbers]}
    )
    parsed = read_associations(
        source("Toe, 900201 (3)|AAA1|900101|1p\nToe, 900201 (3)|CCC3|900103|1p\n"), genes, PHENOTYPES
    )
    assert parsed.frame["gene"].tolist() == found
    assert ("mim2gene" in "".join(parsed.report.notes)) == noted


def test_an_unknown_layout_is_refused():
    with pytest.raises(InputError, match="no known layout"):
        values("associations", f"left\tmiddle\tright\n{T1}\tBlue toe\t{X}\n")


def test_a_plain_table_may_say_not():
    rows = parse("annotations", f"disease_id,hpo_id,qualifier\n{X},{T1},NOT\n{Y},{T1},\n").frame
    assert rows["phenotype"].tolist() == [Y]


@pytest.mark.parametrize("entries", list(permutations(["Toe, 900201 (3)", "Toe, 900201 (4)", "{Toe}, 900201 (3)"])))
def test_row_order_does_not_change_a_pair(entries):
    text = "".join(f"{entry}\tAAA1\t900101\t1p36\n" for entry in entries)
    assert values("associations", text) == [(A, X, "established", 1)]


@pytest.mark.parametrize(
    ("name", "kind", "scored"),
    [("{Toe}", "susceptibility", True), ("[Toe]", "nondisease", False), ("?Toe", "provisional", False)],
)
def test_omim_marks_are_kinds(name, kind, scored):
    frame = parse("associations", f"{name}, 900201 (3)\tAAA1\t900101\t1p36\n").frame
    assert frame[["name", "kind"]].to_numpy().tolist() == [["Toe", kind]]
    assert (kind not in UNSCORED_KINDS) == scored


def test_morbidmap_is_read_by_its_header():
    text = "Cyto Location,MIM Number,Gene Symbols,Phenotype\n1p36,900101.0,AAA1,Toe 900201 (3)\n"
    assert values("associations", text) == [(A, X, "established", 1)]


def test_positions_as_r_writes_them():
    assert values("positions", "gene,chr,start,end\nAAA1,1,1e+05,2.5e+07\n") == [(A, "1", 100_000, 25_000_000)]


@pytest.mark.parametrize("name", ["Smith's \"type 2\", 5'-form", '"Blue" toe', "<b>x</b>", "=1+1"])
def test_a_name_comes_back_unchanged(name):
    quoted = io.StringIO()
    csv.writer(quoted).writerows([["mim", "name"], ["900201", name]])
    for text in (quoted.getvalue(), f"mim\tname\n900201\t{name}\n"):
        assert values("phenotypes", text) == [(X, name)]


def test_an_ontology_that_was_cut_short_is_refused():
    with pytest.raises(InputError, match="line 1: the parent HP:9000009"):
        values("ontology", f"[Term]\nid: {T1}\nis_a: HP:9000009\n")


@pytest.mark.parametrize(
    ("frequencies", "pooled"),
    [(["0/23", "1/1"], [0.042]), (["1/4", "2/4", "HP:0040280"], [0.688]), (["0/4", "0/2"], []), (["3/4", ""], [0.75])],
)
def test_counts_of_several_publications_are_pooled(frequencies, pooled):
    text = f"disease_id,hpo_id,frequency\n{Y},{T1},1\n" + "".join(f"{X},{T1},{given}\n" for given in frequencies)
    assert [frequency for disease, _, frequency in values("annotations", text) if disease == X] == pooled
