"""One rule reads every tool's table, and loses no gene and no option in silence."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.gene_sets import read_gene_sets, typed_gene_sets
from kg.loaders.readers.profiles import read_profiles
from kg.loaders.reading.report import InputError
from tests import world
from tests.loaders.readers import gene_index, source
from tests.tables import CASES, REFUSED, A, B, C, written

GENES = gene_index(source(world.genes()))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def read(text, name="file.txt", genes=GENES, **options):
    options["trait"] = (options["trait"],) if "trait" in options else ()
    return read_gene_sets(source(text, name), genes, ReadingOptions(**options))


def by_symbol(found):
    return {
        one.name: {GENES.label(GENES.position[gene]): weight for gene, weight in one.weights.items()}
        for one in found.sets
    }


@pytest.mark.parametrize("name", CASES)
def test_a_table_gives_its_sets_and_says_how(name):
    text, sets, options, says = CASES[name]
    found = read(text, **options)
    assert by_symbol(found) == {(key or "file").strip(): genes for key, genes in sets.items()}
    assert says in " ".join([found.reading, *found.notes])


@pytest.mark.parametrize("name", REFUSED)
def test_a_doubtful_table_is_a_question(name):
    text, _, options, advice = REFUSED[name]
    with pytest.raises(InputError, match=re.escape(advice)):
        read(text, **options)


def test_the_line_names_the_columns_the_filter_the_rows_and_the_sets():
    assert read(CASES["muscat"].text).reading == (
        "Read file.txt: genes from 'gene'; rows with 'p_adj.loc' ≤ 0.05; weighted by the size of 'logFC'; "
        "a set for each 'cluster_id'; 2 of 3 rows kept; 2 sets: fibro, hepato."
    )


@pytest.mark.parametrize(
    ("line", "members"),
    [
        ("aorta→{A}→{B}→{C}", [A, B, C]),
        ("aorta→the wall→{B}→{C}", [B, C]),
        ("{A}→{A}→{B}→{C}", [B, C]),
        ("aorta→2→{B}→{C}", [B, C]),
    ],
)
def test_a_gmt_may_lack_descriptions(line, members):
    assert [list(genes) for genes in by_symbol(read(written(line), "sets.gmt")).values()] == [members]


def test_candidates_have_no_weights():
    found = read(written("gene,score⏎{A},0⏎{B},NA⏎{C},2"), uses_weights=False)
    assert by_symbol(found) == {"file": {A: 1, B: 1, C: 1}}


@pytest.mark.parametrize(
    ("typed", "used"),
    [
        (["FAMA", "101"], []),
        ([A, "2"], [A]),
        ([A, "201"], [A, B]),
        ([A, 2], [A, "SECOND"]),
        (["1", "2"], ["FIRST", "SECOND"]),
    ],
)
def test_a_typed_number_is_an_id_unless_it_is_a_piece_of_a_symbol(typed, used):
    found = typed_gene_sets({"query": [(word, 1) for word in typed]}, GENES, ReadingOptions())
    assert list(by_symbol(found)["query"]) == used


def test_mouse_symbols_go_by_orthology_and_never_by_alias():
    mouse_genes = [(A, 101, "Fama1", "MGI:1"), (B, 201, "Up", "MGI:2"), (C, 301, "Trc3", "MGI:3")]
    table = read_profiles(source(world.table(*((*row, "MP:0001") for row in mouse_genes))), GENES).orthologues
    xrefs = table.groupby("id")["xref"].agg("|".join)
    genes = GeneIndex({**GENES.genes, "xrefs": [xrefs.get(gene) for gene in GENES.genes["id"]]})
    found = read("Fama1\nUp\nTrc3\nOld401\n", genes=genes)
    assert by_symbol(found) == {"file": {A: 1, B: 1, C: 1, "FAMD1": 1}}
    assert "mouse" in found.notes[0]
    assert by_symbol(read("Fama1\nYes\nTrc3\n", genes=genes)) == {"file": {A: 1, C: 1}}
    assert by_symbol(read("Fama1\nYes\nFamb1\n")) == {"file": {A: 1, B: 1}}  # without MGI's table


NAMES = st.sampled_from([*list(world.GENES)[:30], "NOSUCH1", "NOSUCH2", "SHARED", "OLD301"])
WEIGHTS = st.sampled_from(["1.5", "-2.25", "0", "NA", "Inf", "", "0.5"])
P_VALUES = st.sampled_from(["0.001", "0.03", "0.9", "NA"])
ROWS = st.lists(
    st.tuples(st.lists(NAMES, min_size=1, max_size=3), WEIGHTS, P_VALUES, st.sampled_from("xy")), max_size=8
)
HEADERS = st.tuples(
    st.sampled_from(["gene", "names", "Gene.refGene", "Hugo_Symbol"]),
    st.sampled_from(["logFC", "avg_log2FC", "ko|beta"]),
    st.sampled_from(["padj", "FDR", "ko|fdr", "p_val_adj"]),
    st.sampled_from(["cluster", "group", "cell_type"]),
)


@st.composite
def tables(draw):
    """Three sure rows make the table usable, and give each column something to change."""
    rows = [(["FAME1"], "2.5", "0.001", "x"), (["FAME2"], "1.25", "0.02", "y"), (["FAME3"], "3.5", "0.8", "y")]
    rows = draw(st.permutations(rows + draw(ROWS)))
    header, order = draw(HEADERS), draw(st.permutations(range(4)))
    separator, joint = draw(st.sampled_from([("\t", ","), (",", ";"), (";", "/"), ("\t", "///")]))
    lines = [header, *((joint.join(genes), *rest) for genes, *rest in rows)]
    text = "".join(separator.join(line[at] for at in order) + "\n" for line in lines)
    return text, header, {gene for genes, *_ in rows for gene in genes}


@seeded
@given(tables())
def test_every_gene_of_a_table_has_a_status(table):
    text, _, genes = table
    assert {resolution.given for resolution in read(text).resolutions} == genes


@seeded
@given(st.lists(st.tuples(NAMES, st.sampled_from([" ", ", ", "\n", "\t", ";", ",\n"])), min_size=1, max_size=12))
def test_every_gene_of_a_pasted_list_has_a_status(listed):
    text = "FAME1 " + "".join(gene + separator for gene, separator in listed)
    assert {resolution.given for resolution in read(text).resolutions} == {"FAME1", *(gene for gene, _ in listed)}


@seeded
@given(tables() | st.sampled_from([("FAME1\nFAME2\n", ("gene", "logFC", "FDR", "group"), None)]), st.data())
def test_an_option_changes_the_sets_or_is_refused(table, data):
    text, (_, effect, significance, group), _ = table
    option = data.draw(
        st.sampled_from(
            [
                {"cutoff": 0.01},
                {"trait": "x"},
                {"gene_column": group},
                {"weight_column": significance},
                {"weight_column": "none"},
                {"p_column": effect},
                {"p_column": "none"},
                {"set_column": significance},
                {"set_column": "none"},
            ]
        )
    )
    plain = by_symbol(read(text))
    try:
        assert by_symbol(read(text, **option)) != plain
    except InputError as error:
        assert "file.txt" in str(error)
