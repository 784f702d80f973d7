"""Patients, as people hand them over: phenopackets, folders, archives, cohort messages and tables."""

import io
import json
import tarfile
import zipfile

import pytest

from kg.loaders.inputs import cohorts
from kg.loaders.inputs.cohorts import read_cohort
from kg.loaders.inputs.patients import read_inheritance, read_onset
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from tests.loaders.readers import A, X, parse, source, term_index
from tests.loaders.samples import T1, T2, T3
from tests.loaders.test_formats import SAVED
from tests.world import COURSE, stanzas

TERMS = term_index(stanzas({T1: "Blue toe", T2: "Blue ear", T3: "Red nose", **COURSE}))
INFANTILE, CHILDHOOD, RECESSIVE = "HP:0003593", "HP:0011463", "HP:0000007"


def packet(name, *present, absent=(), **more):
    features = [{"type": {"id": term}, "excluded": term in absent} for term in (*present, *absent)]
    return {"id": name, "phenotypicFeatures": features, **more}


def solution(*genes, status="CAUSATIVE"):
    findings = [
        {
            "interpretationStatus": status,
            "variantInterpretation": {"variationDescriptor": {"geneContext": {"symbol": gene}}},
        }
        for gene in genes
    ]
    diagnosis = {"disease": {"id": X, "label": "Blue toe syndrome"}, "genomicInterpretations": findings}
    return {"interpretations": [{"progressStatus": "SOLVED", "diagnosis": diagnosis}]}


def summary(cohort):
    return {
        one.name: tuple([term.id for term in side] for side in (one.symptoms.present, one.symptoms.excluded))
        for one in cohort.patients
    }


def read(content, name="patients.txt"):
    return read_cohort([source(content, name)], TERMS)


PACKETS = [packet("p1", T1, T2, absent=[T3]), packet("p2", T3)]
EXPECTED = {"p1": ([T1, T2], [T3]), "p2": ([T3], [])}
FILES = {
    "one/p1.json": json.dumps(PACKETS[0]),
    "two/bad.json": '{"id": "p3", ',
    "two/p2.JSON": json.dumps(PACKETS[1]),
    "__MACOSX/one/._p1.json": "\0",
    "README.md": "Not a patient.",
}


def packed(way, folder):
    if way == "folder":
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return Source(folder)
    content = io.BytesIO()
    if way == "zip":
        with zipfile.ZipFile(content, "w") as archive:
            for name, text in FILES.items():
                archive.writestr(name, text)
    else:
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            archive.add(packed("folder", folder).path, "cohort")
    return source(content.getvalue(), f"cohort.{way}")


@pytest.mark.parametrize("way", ["folder", "zip", "tar.gz"])
def test_one_bad_file_of_a_collection_does_not_stop_the_rest(way, tmp_path):
    cohort = read_cohort([packed(way, tmp_path)], TERMS)
    assert summary(cohort) == EXPECTED
    assert [failure.startswith("bad.json, line 1") for failure in cohort.failures] == [True]


def test_an_archive_that_is_cut_short_is_refused(tmp_path):
    whole = packed("tar.gz", tmp_path).content
    with pytest.raises(InputError, match=r"cohort\.tgz"):
        read(whole[: len(whole) // 2], "cohort.tgz")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"id": "cohort", "members": PACKETS}),
        json.dumps(PACKETS, indent=1),
        json.dumps([{"id": "family", "proband": one, "relatives": [packet("mother", T2)]} for one in PACKETS]),
        "\n".join(map(json.dumps, PACKETS)),
        f'patient,HPO terms,absent\np1,"{T1}, {T2}",{T3}\np2,{T3},\n',
        "Our cohort\n\nCase ID;Symptoms\np1;blue toe, Blue ear, no red nose\n\np2;Red nose\n",
        f"id\thpo_id\texcluded\np1\t{T1}\tfalse\np2\t{T3}\t\np1\t{T2}\tno\np1\t{T3}\tTRUE\n",
        f"sample,term,status\np1,{T1},present\np1,{T2},observed\np1,{T3},absent\np2,{T3},yes\n",
        f"patient,terms,excluded,status\np1,{T1} {T2},{T3},solved\np2,{T3},NA,open\n",
        f"patient,term,observed\np1,{T1},yes\n,{T2},yes\n,{T3},no\np2,{T3},yes\n",
    ],
)
def test_a_cohort_reads_alike_in_every_form(text):
    cohort = read(text)
    assert (summary(cohort), cohort.failures) == (EXPECTED, [])


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_alike_however_it_was_saved(way):
    assert summary(read(SAVED[way](f"patient,terms,excluded\np1,{T1} {T2},{T3}\np2,{T3},\n"))) == EXPECTED


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f"p3,{T1},either,", "no sex"),
        (f"p3,{T1},,12", "an age with its unit"),
        ("p3,,,", "no term that is present"),
        (f"p3,{T1},m,\np3,{T2},f,", "differ in their sex"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_is_read(row, reason):
    cohort = read(f"patient,terms,sex,onset\np1,{T1},F,2 years\n{row}\n")
    assert (summary(cohort), cohort.patients[0].sex) == ({"p1": ([T1, CHILDHOOD], [])}, "female")
    assert "line 3" in cohort.failures[0] and reason in cohort.failures[0]


def test_a_column_of_terms_is_one_patient():
    assert summary(read(f"HPO ID,Label\n{T1},Blue toe\n{T2},Blue ear\n", "ann.csv")) == {"ann": ([T1, T2], [])}


def test_patients_with_one_id_stay_apart():
    assert list(summary(read(json.dumps([PACKETS[0]] * 2)))) == ["p1", "p1 (2)"]


def test_too_many_patients_are_refused(monkeypatch):
    monkeypatch.setattr(cohorts, "MAX_PATIENTS", 1)
    with pytest.raises(InputError, match="limit of 1 patients"):
        read(json.dumps(PACKETS))


@pytest.mark.parametrize("text", ["P6M", "6 months", "0,5 y", "infancy", "Infantile onset", INFANTILE, "P0Y5M3DT4H"])
def test_an_onset(text):
    assert [term.id for term in read_onset(text, TERMS)] == [INFANTILE]


@pytest.mark.parametrize("text", ["AR", "recessive", "Autosomal-recessive inheritance", RECESSIVE])
def test_a_mode_of_inheritance(text):
    assert [term.id for term in read_inheritance(text, TERMS)] == [RECESSIVE]


def test_a_phenopacket_gives_its_sex_onset_paper_and_solution():
    facts = {
        "subject": {"id": "child", "sex": "FEMALE"},
        "diseases": [{"term": {"id": X}, "onset": {"age": {"iso8601duration": "P3Y"}}}],
        "metaData": {"externalReferences": [{"id": "DOI:10.1/x"}, {"id": "PMID:123"}]},
    }
    (one,) = read(json.dumps(packet("p1", T1, **facts, **solution("AAA1", "AAA1")))).patients
    assert (one.sex, one.paper, one.gene, one.diagnosis) == ("female", "123", "AAA1", X)
    assert [term.id for term in one.symptoms.present] == [T1, CHILDHOOD]


def test_only_a_case_with_one_cause_is_solved_by_a_gene():
    solutions = solution("AAA1"), solution("AAA1", "BBB2"), solution("BBB2", status="CANDIDATE"), {}
    parsed = parse("cases", json.dumps([packet(f"p{at}", T1, **one) for at, one in enumerate(solutions)]))
    assert parsed.frame[["id", "gene", "diagnosis"]].to_numpy().tolist() == [["p0", A, X], ["p2", None, X]]
    assert parsed.report.skipped.total() == 2
