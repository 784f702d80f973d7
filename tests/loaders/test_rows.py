"""Every row of a loaded file is kept with the right values, or counted under a reason."""

import csv
import io
from itertools import permutations

import pytest

from loaders.kinds import UNSCORED_KINDS
from loaders.report import InputError
from tests.loaders.readers import A, B, C, D, X, Y, parse, values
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
        ("edges.csv", "AAA1,ONCE,1", "ambiguous gene"),
        ("edges.csv", "#N/A,DDD4,1", "unknown gene"),
        ("edges.csv", "AAA1,DDD4,NaN", "the weight is no number, or negative"),
        ("edges.csv", "AAA1,DDD4,0,5", "more cells than the header has"),
        ("similarity.csv", "900201,900204,7", "a similarity above 1"),
        ("phenotypes.csv", "9.01E+05,Rounded", "no OMIM or ORPHA id"),
        ("annotations.csv", f"{Y},HP:9000002,Excluded", "an unreadable frequency"),
        ("cases.csv", "Total,27006,", "no terms, or over 2,000"),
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


def test_row_numbers_are_no_interactors():
    with pytest.raises(InputError, match="line 1: a column of numbers"):
        values("interactions", "1,AAA1,BBB2\n2,AAA1,CCC3\n3,BBB2,CCC3\n")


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
