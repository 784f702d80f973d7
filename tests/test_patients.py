"""Patients on a real graph: the differential, its labels, cohorts, candidates, solved cases and the report."""

import json

import pandas as pd
import pytest

from kg import KgError
from kg.store.state import State
from tests import world
from tests.commands import Command
from tests.conftest import contents
from tests.loaders.test_patients import packet
from tests.world import GENES, NEW, table, term

C2 = "Sign C2, Sign C3, Sign C4"  # all the signs of Disease C2
PACKETS = [
    packet("anna", *(term(3, k) for k in (2, 3, 4)), absent=[term(3, 5)], subject={"sex": "FEMALE"}),
    packet(world.ODD_NAME, *(term(2, k) for k in (5, 6, 7))),
]


def variant(gene, frequency, *calls):
    return "A", "T", "PASS", f"CSQ=T|missense_variant|{gene}|protein_coding||{frequency}", *calls


VCF = world.vcf(
    ("anna", "bob"),
    variant("FAMC3", 0.001, "0/1", "0/0"),
    variant("FAMC2", 0.4, "1/1", "0/0"),
    variant("FAMD11", "", "0/1", "0/1"),
    variant("FAMB5", "", "0/0", "1/1"),
)


def genes(graph, **options):
    return graph.rank_genes(top=0, **options).set_index("name")


def diseases(graph, **options):
    return graph.rank_phenotypes(top=0, **options).set_index("name")


def test_a_differential_says_what_matches_conflicts_and_is_unexplained(graph):
    rows = diseases(graph, terms=f"{C2}, Sign D1", excluded="Sign C5")
    shown = ["genes", "matches", "conflicts", "unexplained"]
    assert rows.index[0] == "Disease C2"
    assert list(rows.loc["Disease C2", shown]) == ["FAMC2", "Sign C2; Sign C3; Sign C4", "", "Sign D1"]
    assert rows.loc["Disease C3", "conflicts"] == "no Sign C5"
    assert rows["score"].sum() == pytest.approx(rows.attrs["patients"][0]["known_disease"], abs=1e-4)
    assert {one["name"]: one["note"] for one in rows.attrs["ids"]}["Sign C5"] == "absent"


def test_twins_take_one_row_and_a_disease_needs_no_gene(graph):
    rows = diseases(graph, terms="Sign A1, Sign A2")
    assert (rows["twins"].iloc[0], set(rows["genes"].iloc[0].split(","))) == (world.TWIN, {"FAMA1", "FAMA9"})
    assert world.TWIN not in set(rows["id"])
    assert list(graph.rank_phenotypes(terms="Unique sign").loc[0, ["id", "known"]]) == [world.WITHOUT_EVIDENCE, False]


def test_the_explanation_names_the_signs_that_tell_the_leaders_apart(graph):
    reasons = graph.explain(terms="Sign C3, Sign C4")
    to_check = reasons[reasons["part"] == "to check"].set_index("name")["detail"]
    assert "Disease C2" in to_check["Sign C2"] and "Disease C3" not in to_check["Sign C2"]
    assert not {"Sign C3", "Sign C4"} & set(to_check.index)
    named = graph.explain("Disease C3", terms=C2, excluded="Sign C5")
    assert named.attrs["score"] == pytest.approx(diseases(graph, terms=C2, excluded="Sign C5")["score"]["Disease C3"])
    assert dict(named[named["name"].str.startswith("Sign C")][["name", "part"]].to_numpy())["Sign C5"] == "conflict"


@pytest.mark.parametrize("options", [{}, {"prior": 0}, {"method": "prince"}])
def test_labels_are_facts_whatever_the_score(graph, options):
    rows = genes(graph, terms=C2, **options)
    with_disease = {n for n, _ in world.pairs(NEW)}
    assert set(rows.index[rows["known"]]) == {gene for gene, n in GENES.items() if n in with_disease}
    findings = {"FAMC2": "diagnosis", "FAMC4": "diagnosis", "FAMF1": "other disease", "FAMC11": "discovery"}
    for gene, finding in findings.items():
        explained = graph.explain(None, gene, terms=C2, **options).attrs
        assert (rows.loc[gene, "finding"], explained["finding"]) == (finding, finding)
        assert explained["disease"] == rows.loc[gene, "disease"]
    assert list(rows.loc["FAMC2", ["disease_id", "source"]]) == ["OMIM:600302", f"table {NEW}"]


def test_a_sources_kinds_and_grades_tell_causes_from_the_rest(fresh, write):
    kinds = [(gene, "OMIM:600302", kind) for gene, kind in {"FAMC9": "modifier", "FAMC10": "provisional"}.items()]
    fresh.load_associations(write("kinds.tsv", table(("gene", "disease", "kind"), *kinds)), "2023-01-01", source="lab")
    graded = table(("gene", "disease", "classification"), ("FAMC2", "OMIM:600302", "Definitive"))
    fresh.load_associations(write("graded.tsv", graded), "2023-02-02", source="panel")
    rows = genes(fresh, terms=C2)
    assert list(rows.loc[["FAMC2", "FAMC9", "FAMC10"], "finding"]) == ["diagnosis", "modifier", "provisional"]
    assert rows.loc["FAMC2", "grade"].lower() == "definitive" and "panel 2023-02-02" in rows.loc["FAMC2", "source"]
    assert rows.loc["FAMC9", "score"] < rows.loc["FAMC2", "score"] / 5
    assert diseases(fresh, terms=C2)["genes"].iloc[0] == "FAMC2,FAMC9 (modifier)"


def test_sex_onset_and_inheritance_count_and_their_conflicts_show(fresh, write):
    stated = [(302, "HP:0001419", "I"), (302, "HP:0003584", "C"), (303, "HP:0000006", "I"), (303, "HP:0003593", "C")]
    annotations = table(*((f"OMIM:600{n}", f"Disease C{n % 10}", "", one, "", aspect) for n, one, aspect in stated))
    fresh.load_ontology(write("hp.obo", world.ontology(NEW) + world.stanzas(world.COURSE)), replace=True)
    fresh.load_annotations(write("new.hpoa", world.annotations(NEW) + annotations), NEW, replace=True)

    def odds(**facts):
        scores = diseases(fresh, terms=C2, **facts)["score"]
        return scores["Disease C2"] / scores["Disease C3"]

    assert odds(sex="f") < odds(sex="male") == odds()
    assert odds(onset="6 months") < odds() < odds(onset="70 years")
    conflicts = diseases(fresh, terms=C2, sex="female", inheritance="recessive")["conflicts"]
    assert conflicts["Disease C3"] == "the disease is dominant"
    assert "female, and the disease is X-linked recessive" in conflicts["Disease C2"]


def test_a_cohort_ranks_each_patient_as_alone_and_names_the_bad_case(graph, cli, write):
    files = [write(f"{at}.json", json.dumps(one)) for at, one in enumerate([*PACKETS, packet("carl", "HP:0009999")])]
    together = graph.rank_genes(phenopacket=files[0].parent, top=3)
    alone = pd.concat([graph.rank_genes(phenopacket=file, top=3) for file in files[:2]], ignore_index=True)
    pd.testing.assert_frame_equal(together, alone, rtol=1e-4)
    assert [failure[:5] for failure in together.attrs["failed"]] == ["carl:"]
    printed = cli("rank", "phenotypes", *(word for file in files for word in ("--phenopacket", file)), "--top", 2)
    assert "Left out: carl" in printed.err and "2 of 3 patients" in printed.err
    assert all(text in printed.out for text in ("Patient anna", "Disease C2", "no Sign C5", "Disease B5"))


def test_each_patient_has_their_own_candidates(graph, write):
    cohort = pd.DataFrame({"patient": ["anna", "bob"], "terms": [C2, "Sign B5"]})
    rows = graph.rank_genes(patients=cohort, candidates=write("both.vcf", VCF))
    expected = [["anna", "FAMC3"], ["anna", "FAMD11"], ["bob", "FAMB5"], ["bob", "FAMD11"]]
    assert rows[["patient", "name"]].to_numpy().tolist() == expected
    assert rows["variants"][0] == "1:100 A>T missense het AF 0.001"
    listed = graph.rank_genes(patients=cohort.assign(candidates=["FAMD11, FAMC3", "FAMB5 FAMD11"]))
    assert listed.equals(rows.drop(columns="variants"))
    differential = graph.rank_phenotypes(patients=cohort, candidates=write("both.vcf", VCF))
    assert list(differential["name"]) == ["Disease C3", "Disease B5"]


def test_the_report_needs_no_other_file(graph, page, write, tmp_path):
    cohort, report = write("cohort.json", json.dumps({"members": PACKETS})), tmp_path / "report.html"
    (tmp_path / "variants").mkdir()
    write("variants/anna.vcf", VCF)
    graph.rank_genes(phenopacket=cohort, candidates=tmp_path / "variants", report=report)
    page.goto(report.as_uri())
    text = page.inner_text("body")
    parts = ("Patient anna, female", "Absent (1)", "Differential diagnosis", "FAMC2\t1:200 A>T: frequency 0.4")
    assert all(part in text for part in (*parts, f"pairs-{NEW}.tsv", world.ODD_NAME))
    assert not page.locator("b").count()


def test_ranking_a_patient_stores_nothing(graph, cli, write):
    def kept():
        folders = (graph.store.snapshot().cache.folder, graph.database.server.data.parent / "logs")
        files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
        assert not any(b"Zenobia" in file.read_bytes() for file in files)
        return State.read(graph.database).bookmarks.raw_values, sorted(files)

    cli("rank", "phenotypes", "--terms", "Sign A1")
    before, file = kept(), write("one.json", json.dumps(packet("Zenobia", term(4, 2), term(5, 1))))
    assert "Zenobia" in cli("rank", "phenotypes", "--phenopacket", file).out
    assert kept() == before


SOLVED = table(
    ("case", "gene", "disease", "pmid", "terms"),
    *((f"known {k}", "FAMC2", "OMIM:600302", k, "Sign E13, Sign F13") for k in (1, 2)),
    ("new", "FAMD12", "", 3, "Sign A13, Sign B13"),
)


def test_solved_cases_count_as_evidence_until_they_are_deleted(fresh, write):
    command, before, stored = Command(fresh.home), genes(fresh, terms="Sign E13, Sign F13"), contents(fresh)
    as_discovery = genes(fresh, terms="Sign A13, Sign B13")["score"]["FAMD12"]
    fresh.predict(top=1)
    fresh.load_cases(write("lab.tsv", SOLVED))
    assert not fresh.runs()["stale"].any()
    fresh.delete_run(fresh.runs()["id"][0])
    rows = genes(fresh, terms="Sign E13, Sign F13")
    assert before.index[0] != "FAMC2" == rows.index[0]
    assert rows["cases"].iloc[0] == "known 1 (1.00); known 2 (1.00)"
    assert rows.attrs["patients"][0]["similar_cases"][0]["gene"] == "FAMC2"
    assert list(fresh.query("gene-cases", gene="FAMC2")["present"]) == [["Sign E13", "Sign F13"]] * 2
    assert "lab.tsv" in json.dumps(rows.attrs["provenance"])
    newcomer = genes(fresh, terms="Sign A13, Sign B13").loc["FAMD12"]
    assert newcomer["score"] > 10 * as_discovery and newcomer["finding"] == "solved cases"
    assert command.json("cases", "list") == [{"source": "lab", "cases": 3, "genes": 2, "diseases": 1, "papers": 3}]
    command("cases", "delete", "lab", "--yes")
    assert contents(fresh) == stored
    assert not any(b"known 1" in file.read_bytes() for file in fresh.store.snapshot().cache.folder.rglob("*.*"))
    assert genes(fresh, terms="Sign E13, Sign F13").equals(before)


def test_a_changed_case_is_not_overwritten_unasked(fresh, write):
    fresh.load_cases(write("lab.tsv", SOLVED))
    assert not fresh.load_cases(write("lab.tsv", SOLVED)).attrs["changed"]
    fresh.load_cases(write("more.tsv", table(("case", "gene", "terms"), ("fourth", "FAMA1", "Sign A1"))), source="lab")
    fresh.query("MATCH (c:Case {id: 'new'}) SET c.ward = 7", write=True)
    changed = write("lab.tsv", SOLVED.replace("FAMD12", "FAMD11"))
    with pytest.raises(KgError, match="another case new"):
        fresh.load_cases(changed)
    assert fresh.cases()["cases"][0] == 4
    fresh.load_cases(changed, replace=True)
    solved = fresh.query("MATCH (c:Case {ward: 7})-[:SOLVED_BY]->(g) RETURN g.symbol AS gene")
    assert (list(solved["gene"]), fresh.cases()["cases"][0]) == (["FAMD11"], 3)


def test_an_evaluation_hides_a_patients_own_paper(fresh, write, tmp_path):
    def ranks(file):
        fresh.evaluate_cases(file, method="learned", ranks=tmp_path / "ranks.tsv")
        return pd.read_csv(tmp_path / "ranks.tsv", sep="\t").groupby("case")["rank"].first()

    fresh.load_cases(file := write("lab.tsv", SOLVED))
    assert ranks(file)["known 1"] == 1 and ranks(file)["new"] > 5
    fresh.load_cases(one_paper := write("lab.tsv", SOLVED.replace("\t2\t", "\t1\t")), replace=True)
    assert ranks(one_paper)["known 1"] > 5


def test_patients_whom_the_annotations_cite_are_no_test(fresh, write):
    header, *rows = world.annotations(NEW).splitlines()[1:]
    cited = [f"#version: {NEW}", f"{header}\treference", *(f"{row}\tPMID:1" for row in rows)]
    fresh.load_annotations(write("cited.hpoa", "\n".join(cited)), NEW, replace=True)
    file = write("lab.tsv", SOLVED)
    assert [fresh.evaluate_cases(file, method="degree", cited=one)["cases"][0] for one in (False, True)] == [2, 3]


def test_the_diagnosis_is_trained_on_the_graphs_cases(fresh, write):
    command, shipped = Command(fresh.home), genes(fresh, terms=C2)["score"]
    with pytest.raises(KgError, match="30 solved patients"):
        fresh.train(model="diagnosis")
    rows = [(gene, gene, f"{term(n // 100, n % 100)},{term(n // 100, n % 100 + 1)}") for gene, n in GENES.items()]
    fresh.train(cases=write("all.tsv", table(("case", "gene", "terms"), *rows)))
    assert fresh.cases().empty
    trained = genes(fresh, terms=C2)
    assert trained.index[0] == "FAMC2" and not trained["score"].equals(shipped)
    assert "trained here" in trained.attrs["provenance"]["weights"][1]["origin"]
    command("train", "--forget", "--yes")
    assert genes(fresh, terms=C2)["score"].equals(shipped)
    fresh.load_cases(write("all.tsv", table(("case", "gene", "terms"), *rows)))
    weights = {row["feature"]: row["weight"] for row in command.json("train", "--model", "diagnosis")}
    assert weights["frequency of signs"] > 0


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"excluded": "Sign A1"}, "needs a term that is present"),
        ({"terms": "Sign A1", "excluded": "Sign A1"}, "both present and excluded"),
        ({"terms": "Sign A1", "genes": "FAMA1"}, "either"),
        ({"terms": "Sign A1", "save": "mine"}, "--save"),
        ({"terms": "Sign A1", "method": "rwr"}, "Only the method learned"),
        ({"terms": "Sign A1", "candidates": ["FAMA12"]}, "no candidate has a known disease"),
        ({"terms": "Sign A1", "sex": "yes"}, "no sex"),
    ],
)
def test_a_differential_that_cannot_be_made_says_why(graph, options, advice):
    with pytest.raises(KgError, match=advice):
        graph.rank_phenotypes(**options)


def test_it_says_so_if_no_candidate_fits(graph):
    assert graph.rank_genes(terms=C2, candidates=["FAMC2", "FAMA12"]).attrs["verdict"] is None
    assert "No candidate stands out" in graph.rank_genes(terms=C2, candidates=["FAMF1", "FAMA12"]).attrs["verdict"]
