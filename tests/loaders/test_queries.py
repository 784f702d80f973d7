"""The genes, phenotypes and terms that people query with."""

import json

import pytest

from loaders import gene_lists, gene_sets
from loaders.gene_sets import read_gene_sets
from loaders.patients import split_terms
from loaders.positions import parse_region
from loaders.report import InputError
from loaders.term_index import TermIndex
from tests.loaders.readers import GENES, PHENOTYPES, A, B, C, D, X, Y, Z, columns_of, parse, source, values
from tests.loaders.samples import SAMPLES, T1, T2, T3


@pytest.mark.parametrize(
    ("given", "status", "expected"),
    [
        *((text, "used", A) for text in ("aaa1", " AAA1 ", "9001", "9001.0", "NCBIGene:9001", "HGNC:1", "P90001")),
        ("ENSG00000900001.17", "used", A),
        ("CCC3", "used", C),  # also an alias of BBB2
        ("OLDA", "renamed", A),
        ("nick", "renamed", C),
        *((text, "renamed", "NCBIGene:9005") for text in ("9-Sep", "Sep-09", "2024-09-09")),
        ("NOSUCH1", "unknown", None),
        ("9E+03", "unknown", None),
    ],
)
def test_gene(given, status, expected):
    found = GENES.resolve(given)
    assert (found.status, found.id) == (status, expected)


@pytest.mark.parametrize(("given", "choices"), [("ONCE", ["AAA1", "BBB2"]), ("1-Mar", ["MARCHF1", "MTARC1"])])
def test_an_ambiguous_gene_names_its_choices(given, choices):
    found = GENES.resolve(given)
    assert (found.status, found.id) == ("ambiguous", None)
    assert all(choice in found.note for choice in choices)


@pytest.mark.parametrize(
    ("text", "weights", "unknown"),
    [
        ("aaa1,BBB2,NOSUCH1", {A: 1, B: 1}, ["NOSUCH1"]),
        ("AAA1\n9001\naaa1", {A: 1}, []),
        ("AAA1\xa0BBB2", {A: 1, B: 1}, []),
        ("AAA1\n#N/A\n# a remark\nBBB2", {A: 1, B: 1}, []),
        ("AAA1 blue protein\nBBB2 red protein", {A: 1, B: 1}, []),
        ("1. AAA1\n2. BBB2\n3. CCC3", {A: 1, B: 1, C: 1}, []),
        ("AAA1\tfirst gene\nBBB2\tsecond gene", {A: 1, B: 1}, []),
        ('"","x"\n"1","AAA1"\n"2","BBB2"', {A: 1, B: 1}, ["x"]),
        ("0,9001\n1,9002\n2,9003", {A: 1, B: 1, C: 1}, []),
        ("AAA1\t9001\nBBB2\t9002", {A: 1, B: 1}, []),
        ("['AAA1', 'BBB2']", {A: 1, B: 1}, []),
        ("Genes: AAA1, BBB2", {A: 1, B: 1}, ["Genes:"]),
        ("gene,avg_log2FC,p_val,p_val_adj\nAAA1,2,0.001,0.01\nBBB2,1,0.01,1", {A: 2}, []),
        ("AAA1 1,5\nBBB2 2", {A: 1.5, B: 2}, []),
        ("AAA1\t1\nAAA1\t3", {A: 3}, []),
        ("gene\tlogFC\tFDR\nAAA1\t−2\t<0.001\nBBB2\t1\t0.2", {A: 2}, []),
        ('"logFC" "adj.P.Val"\n"AAA1" 2 0.01\n"BBB2" -3 0.01', {A: 2, B: 3}, []),
        ("NOSUCH1", {}, ["NOSUCH1"]),
        ("Gene\tlogFC\nAAA1\t2.5\nBBB2\t-1", {A: 2.5, B: 1}, []),
        ("AAA1\t1.5\nBBB2\tabout 2\nCCC3\t0.5", {A: 1.5, C: 0.5}, []),
    ],
)
def test_gene_list(text, weights, unknown):
    (found,), _ = read_gene_sets(source(text), GENES)
    assert found.weights == weights
    assert [fate.given for fate in found.fates if not fate.usable] == unknown


@pytest.mark.parametrize("header", ["", "gene\tweight\n"])
@pytest.mark.parametrize(
    ("weight", "expected", "note"),
    [
        ("NaN", {}, "no number"),
        ("#DIV/0!", {}, "no number"),
        ("inf", {}, "no number"),
        ("0", {}, "is 0"),
        ("-2", {A: 2}, "negative"),
    ],
)
def test_an_odd_weight_follows_a_stated_rule(header, weight, expected, note):
    (found,), notes = read_gene_sets(source(f"{header}AAA1\t{weight}\nBBB2\t0.5\n"), GENES)
    assert found.weights == {**expected, B: 0.5}
    assert note in " ".join(notes)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("gene\tweight\nAAA1\t1,234\n", "line 2: the comma"),
        ("9001\t2\n9002\t1\n", "weights or Entrez ids"),
        ("999\n9,001\n", "line 2: '9,001' may be one Entrez id or two"),
        ("AAA1\t2\nBBB2\nCCC3\n", "weights or Entrez ids"),
        (",logFC,FDR\n1,2.5,0.01\n2,1.5,0.01\n", "only numbered"),
        ("gene_id,symbol\n1,AAA1\n2,BBB2\n", "line 2: Entrez id 1 is FIRST, not AAA1"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n1\t9001\t.\n2\t9002\t.\n", "VCF"),
        ("gene,weight\n,1.5\n", "no gene is named"),
        ("gene,logFC,FDR\nAAA1,2.5,0.9\n", "not significant"),
        ("gene,hpo_terms\nAAA1,HP:9000001\n", "table of patients"),
        ("".join(f"rs{number}\n" for number in range(200)), "hardly any"),
    ],
)
def test_a_doubtful_gene_list_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        values("gene sets", text)


def test_sets_with_nearly_the_same_name_are_pointed_out():
    sets, notes = read_gene_sets(source("set,gene\nup,AAA1\nUp.,BBB2\n"), GENES)
    assert len(sets) == 2 and "kept apart, such as 'up'" in notes[0]


def test_a_plain_tables_p_values_count_only_with_a_cutoff():
    text = "gene,p_value\nAAA1,0.001\nBBB2,0.9\n"
    (found,), notes = read_gene_sets(source(text), GENES)
    assert found.weights == {A: 1, B: 1} and "--cutoff" in notes[0]
    assert values("gene sets", text, cutoff=0.05) == [{A: 1}]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("AAA1\nBBB2\nCCC3\n", "2 genes"),
        ("AAA1 BBB2 CCC3\n", "2 genes"),
        ("gene\nAAA1\nBBB2\nCCC3\n", "2 genes"),
        ("set,gene\nup,AAA1\ndown,BBB2\n", "1 sets"),
    ],
)
def test_too_many_genes_or_sets_are_refused(monkeypatch, text, limit):
    monkeypatch.setattr(gene_lists, "MAX_GENES_PER_QUERY", 2)
    monkeypatch.setattr(gene_sets, "MAX_SETS", 1)
    with pytest.raises(InputError, match=f"limit of {limit}"):
        values("gene sets", text)


def test_a_trait_and_a_cutoff_choose_genes():
    text = SAMPLES["gwas.tsv"].text
    assert values("gene sets", text, traits=["toe length"], cutoff=1e-5) == [{A: 1, B: 1, C: 1, D: 1}]
    with pytest.raises(InputError, match="did you mean 'Toe length'"):
        values("gene sets", text, traits=["toe"])


@pytest.mark.parametrize("given", ["900201", "OMIM:900201", "MIM 900201", "#900201", "blue toe"])
def test_phenotype(given):
    assert PHENOTYPES.resolve(given).id == X


def test_a_name_with_several_matches_lists_them():
    found = PHENOTYPES.resolve("blue ear")
    assert found.status == "ambiguous"
    assert Y in found.note and Z in found.note


@pytest.mark.parametrize(
    ("given", "status", "expected", "note"),
    [
        ("azure toe", "used", T2, ""),
        ("HP:9000004", "renamed", T3, "current"),
        ("HP:9000005", "renamed", T2, "current"),
        ("HP:9000006", "ambiguous", None, f"consider {T2} Blue toe"),
    ],
)
def test_term(given, status, expected, note):
    text = SAMPLES["hp.obo"].text + (
        f"[Term]\nid: {T3}\nalt_id: HP:9000004\n"
        f"[Term]\nid: HP:9000005\nis_obsolete: true\nreplaced_by: {T2}\n"
        f"[Term]\nid: HP:9000006\nis_obsolete: true\nconsider: {T2}\n"
    )
    found = TermIndex(columns_of(parse("ontology", text).frame)).resolve(given)
    assert (found.status, found.id) == (status, expected)
    assert note in found.note


def test_typed_terms():
    assert split_terms(f"{T1} {T2} (Blue toe); Blue ear") == [T1, T2, "Blue ear"]


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        ([], "no phenotypicFeatures"),
        ([{"type": {"id": T1}, "excluded": True}], "only excluded"),
        ([{"type": {"id": T1}, "negated": True}], "only excluded"),
        ([{"type": {"id": T1}}, {"type": {"id": T1}, "excluded": True}], "only excluded"),
        ([{"type": None}], "feature 1 has no type.id"),
    ],
)
def test_a_phenopacket_needs_a_present_feature(features, reason):
    with pytest.raises(InputError, match=reason):
        values("phenopacket", json.dumps({"phenotypicFeatures": features}))


@pytest.mark.parametrize("text", ["chr17:41M-44M", "17:41,000,000-44,000,000", "17:41-44Mb"])
def test_region(text):
    assert parse_region(text) == ("17", 41e6, 44e6)
