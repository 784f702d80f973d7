"""The genes, phenotypes and terms that people query with."""

import json

import pytest

from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs import entries
from kg.loaders.inputs import gene_sets as gene_sets_module
from kg.loaders.inputs.regions import parse_region
from kg.loaders.inputs.typed_terms import read_typed_terms
from kg.loaders.reading.cells import date_in, exact_date
from kg.loaders.reading.report import InputError
from tests.loaders.readers import (
    GENES,
    PHENOTYPES,
    A,
    B,
    C,
    D,
    X,
    columns_of,
    gene_sets,
    parse,
    source,
    term_index,
    values,
)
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
        ('"","x"\n"1","AAA1"\n"2","BBB2"', {A: 1, B: 1}, []),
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
        ("AAA1\t2\nBBB2\nCCC3\n", {A: 1, B: 1, C: 1}, ["2"]),
        ("Gene\tlogFC\nAAA1\t2.5\nBBB2\t-1", {A: 2.5, B: 1}, []),
        ("AAA1\t1.5\nBBB2\tabout 2\nCCC3\t0.5", {A: 1.5, C: 0.5}, []),
    ],
)
def test_gene_list(text, weights, unknown):
    found = gene_sets(source(text))
    assert [one.weights for one in found.sets] == [weights]
    assert [one.given for one in found.resolutions if one.status in ("unknown", "ambiguous")] == unknown


@pytest.mark.parametrize("header", ["", "gene\tweight\n"])
@pytest.mark.parametrize(
    ("weight", "expected", "note"),
    [
        ("NaN", {}, "no number"),
        ("#DIV/0!", {}, "no number"),
        ("inf", {A: 0.5}, "infinite"),
        ("0", {}, "is 0"),
        ("-2", {A: 2}, "the size of"),
    ],
)
def test_an_odd_weight_follows_a_stated_rule(header, weight, expected, note):
    found = gene_sets(source(f"{header}AAA1\t{weight}\nBBB2\t0.5\n"))
    assert found.sets[0].weights == {**expected, B: 0.5}
    assert note in " ".join([found.reading, *found.notes])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("gene\tweight\nAAA1\t1,234\n", "line 2: the comma"),
        ("9001\t2\n9002\t1\n", "weights or Entrez ids"),
        ("999\n9,001\n", "line 2: '9,001' may be one Entrez id or two"),
        (",logFC,FDR\n1,2.5,0.01\n2,1.5,0.01\n", "only numbered"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n1\t9001\t.\n2\t9002\t.\n", "VCF"),
        ("gene,weight\n,1.5\n", "no gene is named"),
        ("gene,logFC,FDR\nAAA1,2.5,0.9\n", "not significant"),
        ("".join(f"rs{number}\n" for number in range(200)), "hardly any"),
    ],
)
def test_a_doubtful_gene_list_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        values("gene sets", text)


def test_sets_with_nearly_the_same_name_are_pointed_out():
    found = gene_sets(source("set,gene\nup,AAA1\nUp.,BBB2\n"))
    assert len(found.sets) == 2 and "kept apart, such as 'up'" in found.notes[0]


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
    monkeypatch.setattr(entries, "MAX_GENES_PER_QUERY", 2)
    monkeypatch.setattr(gene_sets_module, "MAX_SETS", 1)
    with pytest.raises(InputError, match=f"limit of {limit}"):
        values("gene sets", text)


def test_a_trait_and_a_cutoff_choose_genes():
    text = SAMPLES["gwas.tsv"].text
    assert values("gene sets", text, trait=("toe length",), cutoff=1e-5) == [{A: 1, B: 1, C: 1, D: 1}]
    with pytest.raises(InputError, match="did you mean 'Toe length'"):
        values("gene sets", text, trait=("toe",))


@pytest.mark.parametrize("given", ["900201", "OMIM:900201", "MIM 900201", "#900201"])
def test_phenotype(given):
    assert PHENOTYPES.find(given) == X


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


NAMED_TERMS = term_index(
    "".join(
        f"[Term]\nid: HP:900000{number}\nname: {name}\n"
        for number, name in enumerate(["Blue toe", "Blue toe, severe", "Severe", "Absent ear", "Ear"], start=1)
    )
)


@pytest.mark.parametrize(
    ("text", "present", "excluded"),
    [
        ("Blue toe, severe", [2], []),
        ("Ear, blue toe, severe, Severe", [5, 2, 3], []),
        ("HP:9000002 (Blue toe, severe)", [2], []),
        ("[HP:9000002] Blue toe, severe; Ear", [2, 5], []),
        ("Blue toe, severe (HP:9000002), Ear (HP:9000005)", [2, 5], []),
        ("HP:9000001 HP:9000005 (Ear); Severe", [1, 5, 3], []),
        ("Blue toe (HP:9000001); NO Ear (HP:9000005)", [1], [5]),
        ("Blue toe (HP:9000001) NO Ear (HP:9000005)", [1], [5]),
        ("HP:9000001 NOT HP:9000005", [1], [5]),
        ("HP:9000005 Ear (excluded), no blue toe, severe", [], [5, 2]),
        ("Absent ear, absent ears (HP:9000004), ear: absent", [4, 4], [5]),
        ("absent ears, ears absent", [4], [5]),
        ("HP:9000001 Ear", [None], []),
    ],
)
def test_typed_terms(text, present, excluded):
    symptoms = read_typed_terms(text, NAMED_TERMS)
    numbers = [[term.id and int(term.id[-1]) for term in terms] for terms in (symptoms.present, symptoms.excluded)]
    assert numbers == [present, excluded]


def test_a_phenopacket_may_be_yaml():
    text = f"id: p1\nphenotypicFeatures:\n- type:\n    id: {T1}\n- type: {{id: '{T2}'}}\n  excluded: true\n"
    assert values("phenopacket", text) == [[T1], [T2]]


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        ([], "no phenotypicFeatures"),
        ([{"type": {"id": T1}, "excluded": True}], "only excluded"),
        ([{"type": {"id": T1}, "negated": True}], "only excluded"),
        ([{"type": {"id": T1}}, {"type": {"id": T1}, "excluded": True}], "only excluded"),
        ([{"type": {"id": T1}, "absent": True}], "only excluded"),
        ([{"type": {"id": T1}, "observed": "no"}], "only excluded"),
        ([{"type": {"id": T1}, "ruledOut": True}], "not understood"),
        ([{"type": {"id": T1}, "status": "absent"}], "not understood"),
        ([{"type": None}], "feature 1 has no type.id"),
    ],
)
def test_a_phenopacket_needs_a_present_feature(features, reason):
    with pytest.raises(InputError, match=reason):
        values("phenopacket", json.dumps({"phenotypicFeatures": features}))


@pytest.mark.parametrize("text", ["chr17:41M-44M", "17:41,000,000-44,000,000", "17:41Mb-44Mb"])
def test_region(text):
    assert parse_region(text) == ("17", 41e6, 44e6)


def test_a_number_without_a_unit_is_in_bases():
    assert str(parse_region("chr1:1-5M")) == "chr1:1-5,000,000"
    with pytest.raises(InputError, match="did you mean chr17:41M-44M"):
        parse_region("17:41-44Mb")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *((text, "2024-03-06") for text in ("2024-3-6", "2024/03/06", "6.3.2024", "20240306")),
        ("31.12.2024", "2024-12-31"),
        ("2024-03", "2024-03-01"),
        *((text, None) for text in ("2024-13-01", "2024-02-31")),
    ],
)
def test_a_date_is_the_one_meant_or_none(text, date):
    assert exact_date(text) == date_in(f"lab-{text}.tsv") == date


def test_a_date_whose_order_is_in_doubt_is_none():
    assert exact_date("03/06/2024") is None
