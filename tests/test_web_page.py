"""The web tool in a real browser."""

import gzip
import io
import json
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from kg.analytics.methods import PhenotypeRanker, methods_for
from tests import world
from tests.conftest import web_tool
from tests.test_patients import C2, PACKETS, VCF
from tests.world import GENES, NEW, table


@pytest.fixture(scope="module")
def url(graph):
    with web_tool(graph, "--read-only") as address:
        yield address


@pytest.fixture
def tool(page, url):
    """The page, ready to use. An error in its scripts fails the test."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    expect(page.locator("#network")).to_contain_text("ppi")
    yield page
    assert not errors


def names(page):
    page.wait_for_selector("#ranking td.name")
    return page.locator("#ranking td.name > .page").all_inner_texts()


def rank(page, mode=None, **fields):
    if mode:
        page.check(f"[value={mode}]")
    for name, value in fields.items():
        field = page.locator(f"#{name}")
        page.evaluate("id => document.getElementById(id).closest('details')?.setAttribute('open', '')", name)
        is_select = field.evaluate("field => field.tagName == 'SELECT'")
        (field.select_option if is_select else field.fill if isinstance(value, str) else field.set_input_files)(value)
    page.click("button.primary")


def why(page, row=0):
    page.locator("#ranking td.why button").nth(row).click()
    expect(page.locator("#explanation-status")).not_to_have_text("Working…")


def downloaded(page, control):
    with page.expect_download() as download:
        page.click(control)
    return download.value.suggested_filename, download.value.path().read_text()


def test_genes_to_a_sorted_table_a_plot_and_a_link(tool, graph):
    rank(tool, genes="FAMA3\nold102\nNOSUCH1", method="rcnet")
    expected = list(graph.rank_phenotypes("FAMA3 FAMA2", method="rcnet", top=25)["name"])
    assert names(tool) == expected and world.ODD_NAME in expected
    expect(tool.locator("#ids")).to_contain_text("NOSUCH1: unknown")
    assert tool.locator("#ranking .genes").count() == 2
    tool.click("#sort-rank")
    assert names(tool) == expected[::-1]
    name, plot = downloaded(tool, "#plot button")
    assert name.endswith(".svg") and world.ODD_NAME in "".join(ElementTree.fromstring(plot).itertext())
    tool.click("#share")
    other = tool.context.new_page()
    other.goto(tool.evaluate("navigator.clipboard.readText()"))
    assert names(other) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_every_method_explains_its_first_row_in_one_server(tool, order):
    for method in list(methods_for(PhenotypeRanker))[::order]:
        rank(tool, genes="FAMA1 FAMA2 FAMA4", method=method)
        expect(tool.locator("#made-with")).to_contain_text(f"by {method},")
        why(tool)
        assert tool.locator("#picture .node").count() or "ignores the query" in tool.inner_text("#explanation-status")
        tool.keyboard.press("Escape")


CROSSED_BOXES = """() => [...document.querySelectorAll('#picture .edge')].flatMap((edge) => {
  const points = Array.from({length: 99}, (_, at) => edge.getPointAtLength(edge.getTotalLength() * (at + 1) / 100));
  return [...document.querySelectorAll('#picture .node')].filter((node) => {
    const [{e, f}, width] = [node.transform.baseVal[0].matrix, node.querySelector('rect').width.baseVal.value];
    return ![edge.dataset.source, edge.dataset.target].includes(node.dataset.id)
      && points.some(({x, y}) => x > e + 2 && x < e + width - 2 && Math.abs(y - f) < 10);
  });
}).length"""


def test_a_picture_has_no_line_behind_a_box_and_can_be_dragged_and_saved(tool):
    rank(tool, genes="FAMA1 FAMA2 FAMA4 FAMA11 FAMA12", method="rcnet")
    why(tool)
    assert tool.locator("#picture .edge").count() > 15 and tool.evaluate(CROSSED_BOXES) == 0
    assert "OMIM:" not in tool.inner_text("#reasons")
    node, edge = (tool.locator(f"#picture {part}'NCBIGene:111']").first for part in (".node[data-id=", "[data-source="))
    node.hover()
    assert 0 < tool.locator("#picture .node.faded").count() < tool.locator("#picture .node").count()
    box, line = node.bounding_box(), edge.get_attribute("d")
    tool.mouse.down()
    tool.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 40)
    tool.mouse.up()
    assert node.bounding_box()["y"] == pytest.approx(box["y"] + 40, abs=2) and edge.get_attribute("d") != line
    assert edge.get_attribute("d") in downloaded(tool, "#save-picture")[1]


def test_a_failed_explanation_offers_nothing_of_the_one_before(tool):
    rank(tool, genes="FAMA1")
    why(tool)
    tool.click("#copy-cypher")
    tool.keyboard.press("Escape")
    rank(tool, method="degree")
    why(tool)
    expect(tool.locator("#explanation-status")).to_contain_text("ignores the query")
    assert not tool.locator("#copy-cypher, #picture").count()


def test_back_leads_to_the_ranking_before_even_that_of_a_file(tool, write):
    rank(tool, file=write("first.txt", "FAMB1\nFAMB2\n"))
    first = names(tool)
    rank(tool, genes="FAMC1")
    assert names(tool)[0] == "Disease C1"
    tool.click("#ranking .page >> nth=0")
    expect(tool.locator("#page h2")).to_have_text("Disease C1")
    tool.go_back()
    tool.go_back()
    expect(tool.locator("#heading")).to_have_text("Diseases for first.txt")
    assert names(tool) == first and tool.input_value("#genes") == ""
    tool.reload()
    expect(tool.locator("#error")).to_have_text("A link or a reload cannot keep the file first.txt: choose it again.")


def test_mistakes_are_told_in_the_pages_words_and_go_when_put_right(tool):
    for mode, advice in {"like": "Paste your genes", "symptoms": "Add a sign", "genes": "Paste some genes"}.items():
        rank(tool, mode)
        expect(tool.locator("#error")).to_contain_text(advice)
    rank(tool, genes="FAMA1", cutoff="0.1")
    expect(tool.locator("#error")).to_contain_text("“Cut-off” has nothing to act on")
    rank(tool, cutoff="")
    assert names(tool) and not tool.locator("#error").count()


def test_a_background_and_a_highest_fdr(tool, write):
    background = write("tested.txt", "\n".join(GENES))
    rank(tool, genes="FAMA1 FAMA2", background=background, max_fdr="1e-30")
    expect(tool.locator("#answer")).to_contain_text("No row passes")
    assert "tested.txt" in tool.text_content("#answer")


def test_a_disease_and_signs_by_keyboard_on_a_phone(tool):
    tool.set_viewport_size({"width": 360, "height": 700})
    tool.focus("[value=genes]")
    for key in ("ArrowRight", "Tab"):
        tool.keyboard.press(key)
    tool.keyboard.type("disease b2\n")
    assert len(names(tool)) == 25 and "FAMB2" not in names(tool)
    expect(tool.locator(".known-genes")).to_have_text(f"Known, from table {NEW} (1): FAMB2")
    assert tool.evaluate("document.documentElement.scrollWidth") <= 360
    tool.locator("#ranking td.why button").first.press("Enter")
    expect(tool.locator("#reasons")).to_contain_text("shares Pathway B with FAMB")
    tool.keyboard.press("Escape")
    tool.check("[value=symptoms]")
    tool.locator("#term").press_sequentially("sign d1")
    expect(tool.locator("[role=option]").first).to_contain_text("Sign D1")
    tool.route("**/api/search*", lambda route: (tool.wait_for_timeout(100), route.continue_()))
    tool.keyboard.press("Backspace")
    tool.keyboard.type("4\nsign d6\n")  # faster than the lists come
    expect(tool.locator("#terms span")).to_have_count(2)
    assert set(tool.locator("#terms span").all_inner_texts()) == {"Sign D4", "Sign D6"}
    tool.keyboard.press("Enter")
    assert names(tool)[0] == "Disease D4"
    assert tool.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_sign_that_was_typed_and_not_picked_survives_a_reload(tool):
    rank(tool, "symptoms", term=f"{C2}, no Sign C5", ranked="genes")
    before = names(tool)
    tool.reload()
    assert names(tool) == before and before[0] == "FAMC2"
    expect(tool.locator("#ranking .conflicts").first).to_have_text("Conflicts: no Sign C5")


def test_a_cohort_with_a_vcf_and_then_another_patient(tool, write):
    bob = {**PACKETS[1], "id": "bob"}
    rank(tool, "symptoms", phenopacket=write("two.json", json.dumps([PACKETS[0], bob])), file=write("both.vcf", VCF))
    assert names(tool) == ["Disease C3"]
    tool.select_option("#group", "bob")
    expect(tool.locator("#ranking .variants")).to_contain_text("1:400 A>T missense hom")
    why(tool)
    expect(tool.locator("#picture")).to_contain_text("Disease B5 ranks 1 of")
    tool.keyboard.press("Escape")
    assert "Patient anna" in downloaded(tool, "#report")[1]
    tool.click("[aria-label='Remove both.vcf']")
    tool.locator("#term").press_sequentially("sign e1\n")
    expect(tool.locator("#phenopacket-chosen li")).to_have_count(0)
    tool.locator("#term").press_sequentially("sign e3\n")
    tool.click("[aria-label='Sign E3 is absent']")
    rank(tool)
    expect(tool.locator("#ranking tbody tr").first).to_contain_text("Matches: Sign E1Conflicts: no Sign E3")
    assert "Unexplained" not in tool.locator("#ranking tbody tr").first.inner_text()


def test_genes_like_mine(tool):
    rank(tool, "like", like="FAMD1 FAMD2 FAMD3")
    assert all(name.startswith("FAMD") for name in names(tool)[:5])
    expect(tool.locator(".verdict")).to_contain_text("Left out in turn")
    why(tool)
    expect(tool.locator("#picture")).to_contain_text("Pathway D")


def test_a_download_has_all_rows_sorted_as_shown_and_names_its_query(tool):
    rank(tool, "disease", phenotype="OMIM:600202", genes=" ".join(GENES))
    assert len(names(tool)) == 25
    expect(tool.locator("#made-with")).to_contain_text("The first 25 rows")
    tool.click("#sort-name")
    tool.click("#sort-name")
    name, text = downloaded(tool, "#download")
    assert name == "genekg-genes-for-disease-b2.tsv"
    assert list(pd.read_csv(io.StringIO(text), sep="\t")["name"]) == sorted(GENES, reverse=True)
    rank(tool, "genes", genes="FAMA3")
    assert "\t\"'=1+1" in downloaded(tool, "#download")[1]


def catalog(*rows):
    header = ("PUBMEDID", "DISEASE/TRAIT", "REPORTED GENE(S)", "MAPPED_GENE", "P-VALUE", "MAPPED_TRAIT")
    return table(header, *((1, trait, gene, gene, "1E-9", mapped) for trait, gene, mapped in rows))


def test_a_gwas_export_is_explained_as_it_was_ranked(tool, write):
    rows = [("Alder pox", "FAMA1", "pox"), ("Alder pox", "FAMA2", "pox"), ("Late pox", "FAMA4", "Alder pox")]
    rank(tool, file=write("export.tsv", catalog(*rows)))
    why(tool)
    expect(tool.locator("#picture")).to_contain_text("of the set's 2 genes")


def test_a_whole_catalog_gives_a_list_of_traits_to_pick_from(tool, tmp_path):
    rows = [(f"Trait {number}", gene, "") for number, gene in enumerate([*GENES] * 3)]
    (tmp_path / "all.tsv.gz").write_bytes(gzip.compress(catalog(*rows).encode()))
    rank(tool, file=tmp_path / "all.tsv.gz")
    expect(tool.locator("#heading")).to_have_text("Pick one of the 216 sets of this file")
    tool.fill("#set-filter", "trait 205")
    tool.click("#sets-to-pick button")
    assert names(tool)[0] == "Disease F2"


def test_the_pages_of_a_gene_and_a_disease(tool, graph):
    rank(tool, genes="FAMA1")
    tool.click("#ranking .page >> nth=0")
    known, predicted = (tool.locator("#page section", has_text=heading) for heading in ("Known", "Stored predictions"))
    expect(known.locator("tbody tr").first).to_have_text(f"FAMA1OMIM:600101{world.OLD}table")
    assert predicted.locator("td .page").all_inner_texts() == list(
        graph.query("candidates", phenotype="600101")["symbol"]
    )
    links = {link.inner_text(): link.get_attribute("href") for link in tool.locator("#page a.id").all()}
    assert links["OMIM:600101"] == "https://omim.org/entry/600101"
    assert links[world.TWIN] == "https://www.orpha.net/en/disease/detail/101"
    known.get_by_text("FAMA9").click()
    expect(tool.locator("#page h2")).to_have_text("FAMA9")
    assert tool.get_attribute("#page a >> text=NCBIGene:109", "href") == "https://www.ncbi.nlm.nih.gov/gene/109"
    expect(known).to_contain_text(world.TWIN)


def test_saving_and_groups(page, fresh, write):
    fresh.load_ontology(write("mondo.obo", world.mondo()))

    def saved():
        weights = fresh.query("MATCH (:GeneSet {name: 'mine'})-[c:CONTAINS]->() RETURN sum(c.weight) AS w")["w"][0]
        return weights, len(fresh.runs())

    with web_tool(fresh) as address:
        page.goto(address)
        rank(page, file=write("genes.csv", "gene;weight\nFAME1;2,5\nFAME2;1\n"))
        page.fill("#save-name", "mine")
        page.dblclick("#save button")
        expect(page.locator("#message")).to_contain_text("Saved")
        assert saved() == (3.5, 1)

        rank(page, genes="FAMB1 FAMB2 FAMB3 FAMB4")
        assert names(page)[0] == "Bjørn-Müller syndrome"
        link = page.get_attribute(f"#ranking a >> text={world.GROUP}", "href")
        assert link == f"https://monarchinitiative.org/{world.GROUP}"
        page.fill("#save-name", "mine")
        page.click("#save button")
        expect(page.locator("#message")).to_contain_text("another gene set named mine. Replace it?")
        assert saved() == (3.5, 1)

        pending = []
        page.route("**/api/rank/phenotypes", lambda route: pending.append(route), times=1)
        page.click("#message button >> text=Replace")
        rank(page, genes="FAMC1")
        assert names(page)[0] == "Disease C1"
        with page.expect_response(lambda response: "mine" in (response.request.post_data or "")):
            pending[0].continue_()
        assert saved() == (4, 2) and "Saved" not in page.inner_text("#answer")

        page.click("nav >> text=Saved sets")
        page.click("#page a >> text=mine")
        page.locator("#page section", has_text="stored ranking").get_by_text(re.compile("Müller syndrome$")).click()
        expect(page.locator("#page section", has_text="Subtypes").locator("tbody tr")).to_have_count(8)
