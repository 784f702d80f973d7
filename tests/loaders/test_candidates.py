"""Candidates from lists, tables of variants and annotated VCFs."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.loaders.inputs.candidates import read_candidates
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.patients import Patient
from kg.loaders.inputs.vcf import VariantRules
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from tests.loaders.readers import GENES, A, B, C, D, source
from tests.loaders.test_fuzz import PIECES, fuzzed, mutations
from tests.world import vcf

MISSENSE = "T|missense_variant|AAA1|protein_coding|ENSP1:p.Ala2%3D|"
TRIO = vcf(
    ("child", "mother"),
    ("A", "T", "PASS", f"AF=0.5;CSQ={MISSENSE}0.0001,T|upstream_gene_variant|DDD4|protein_coding||", "0/1", "0/0"),
    ("A", "T", "PASS", "CSQ=T|stop_gained&splice_region_variant|BBB2|protein_coding||0.3", "1|1", "0/1"),
    ("A", "T", "LowQual", "CSQ=T|stop_gained|CCC3|protein_coding||", "0/1", "./."),
    ("A", "T", ".", "CSQ=T|synonymous_variant|DDD4|protein_coding||", "0/1", "0/1"),
    ("A", "T", "PASS", "CSQ=T|missense_variant|DDD4|nonsense_mediated_decay||", "1", "0"),
    ("AC", "A,AT", "PASS", "CSQ=-|frameshift_variant|DDD4|protein_coding||,T|intron_variant|DDD4|||", "0/2", "1/2"),
)


def read(content, *patients, **rules):
    file = content if isinstance(content, Source) else source(content, "variants.txt")
    found = read_candidates(
        file, [Patient(name) for name in patients or [None]], GENES, ReadingOptions(), VariantRules(**rules)
    )
    if not patients and isinstance(found[0], InputError):
        raise found[0]
    return found if patients else found[0]


def test_a_vcf_gives_the_genes_with_a_passing_rare_protein_altering_variant():
    child, mother, stranger = read(gzip.compress(TRIO.encode()), "CHILD", "mother", "uncle")
    assert child.variants == {A: ["1:100 A>T missense p.Ala2= het AF 0.0001"]}
    assert mother.variants == {D: ["1:600 AC>A frameshift het"]}
    assert {one.given: one.note for one in child.resolutions if not one.usable} == {
        "BBB2": "1:200 A>T: frequency 0.3",
        "CCC3": "1:300 A>T: FILTER LowQual",
    }
    assert child.reading.endswith("Of 6 variants, 1 kept, 3 of another consequence, 1 filtered, 1 common.")
    assert "no sample named uncle: it has child, mother" in str(stranger)


@pytest.mark.parametrize(
    ("rules", "genes"),
    [
        ({"max_af": 0.5}, {A, B}),
        ({"any_filter": True}, {A, C}),
        ({"consequence": ("synonymous_variant",)}, {D}),
        ({"consequence": ("protein-altering", "intron_variant")}, {A, D}),
    ],
)
def test_each_rule_can_be_changed(rules, genes):
    assert set(read(TRIO, sample="child", **rules).variants) == genes


def test_snpeff_and_frequencies_beside_the_annotation():
    fields = "Allele | Annotation | Annotation_Impact | Gene_Name | Gene_ID | Transcript_BioType | HGVS.p"
    header = [
        f"""##INFO=<ID=ANN,Number=.,Type=String,Description="Functional annotations: '{fields}' ">""",
        *(f'##INFO=<ID={key},Number=A,Type=Float,Description="">' for key in ("gnomAD_AF", "gnomAD_ASJ_AF")),
    ]
    effects = ",".join(
        f"{base}|stop_lost|HIGH|OLD|ENSG0000090000{n}|protein_coding|" for n, base in ((1, "C"), (2, "G"))
    )
    text = vcf(
        ("only",),
        ("A", "C,G", "PASS", f"gnomAD_AF=0.2,1e-05;gnomAD_ASJ_AF=0.2,0.1;ANN={effects}", "1/2"),
        header=header,
    )
    assert read(text).variants == {B: ["1:100 A>G stop_lost het AF 1e-05"]}


@pytest.mark.parametrize(
    ("text", "rules", "advice"),
    [
        (vcf(("only",), ("A", "T", "PASS", "DP=9", "0/1"), header=[]), {}, "not annotated.*vep --cache.*snpEff"),
        (TRIO, {}, "it has child, mother. Choose one with --sample"),
        (TRIO, {"sample": "child", "max_af": 0}, "No candidate is left"),
        (TRIO[:-20], {"sample": "child"}, "line 9: the record is cut short"),
        (TRIO, {"max_af": 5}, "between 0 and 1"),
        ("AAA1\nBBB2\n", {"max_af": 0.1}, "is none"),
        ("AAA1\nBBB2\n", {"sample": "child"}, "names no samples"),
    ],
)
def test_what_cannot_give_candidates_is_refused(text, rules, advice):
    with pytest.raises(InputError, match=advice):
        read(text, **rules)


def test_a_variant_table_gives_each_patient_their_own_rows():
    text = "Sample;Gene;HGVSc;Zygosity;CADD\np1;AAA1;c.1A>G;het;20\n;AAA1;c.9del;het;0\np2;BBB2;c.5C>T;hom;NA\n"
    first, second = read(text, "p1", "p2")
    assert (first.variants, second.variants) == ({A: ["c.1A>G het", "c.9del het"]}, {B: ["c.5C>T hom"]})


def test_a_list_serves_all_and_a_folder_has_a_file_for_each(tmp_path):
    assert [set(one.variants) for one in read("AAA1\nBBB2\n", "p1", "p2")] == [{A, B}] * 2
    (tmp_path / "child.vep.vcf").write_text(TRIO)
    (tmp_path / "p.2.txt").write_text("CCC3\n")
    child, second, third = read(Source(tmp_path), "child", "p.2", "p3")
    assert (set(child.variants), set(second.variants)) == ({A}, {C})
    assert "no file named p3" in str(third)


@fuzzed
@given(text=mutations(TRIO, st.sampled_from(PIECES)))
def test_a_damaged_vcf_is_read_or_refused_by_name(text):
    try:
        assert set(read(text, sample="child").variants) <= set(GENES.position)
    except InputError as error:
        assert "variants.txt" in str(error)


def test_spaces_at_the_ends_of_a_vcfs_lines_change_no_genotype():
    assert read(TRIO.replace("\n", " \n"), sample="mother").variants == read(TRIO, sample="mother").variants


def test_a_table_of_variants_without_genes_says_so():
    with pytest.raises(InputError, match="no column of genes"):
        read("sample\tvariant\nAAA1\tc.1A>G\nBBB2\tc.2del\n")
