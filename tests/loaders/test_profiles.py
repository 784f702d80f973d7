"""Expression, constraint and mouse phenotypes."""

import pytest

from kg.loaders.readers.profiles import read_profiles

from .readers import GENES, A, B, source

EXPRESSION = {A: [1.5, 20], B: [3, 0]}


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (
            "#1.2\n2\t2\nName\tDescription\tAdipose - Subcutaneous\tLiver\n"
            "ENSG00000900001.3\tAAA1\t1.5\t20\nENSG00000999999.1\tBBB2\t3\t0\n",
            "expression",
            EXPRESSION,
        ),
        (
            "Adipose - Subcutaneous;note;Description;Liver;Name\n"
            "1,5;mine;AAA1;20;ENSG00000900001\n3;;BBB2;0;ENSG00000900002\n",
            "expression",
            EXPRESSION,
        ),
        (
            "gene\tcanonical\tlof.oe_ci.upper\tlof.pLI\tmis.z_score\tmis.exp\n"
            "AAA1\ttrue\t0.2\t1\t-1.5\t300\nAAA1\tfalse\t9\t9\t9\t9\nBBB2\ttrue\tNA\tNA\t1\t20\n",
            "constraint",
            {A: [0.2, 1, -1.5, 300]},
        ),
        (
            "gene\tgene_id\toe_lof_upper\tpLI\tmis_z\texp_mis\n"
            "OLDA\tENSG00000999999\t0.6\t0\t9\t900\nRENAMED\tENSG00000900001\t0.1\t1\t2\t300\n"
            "ONCE\tENSG00000999998\t0.8\t0\t1\t20\n",
            "constraint",
            {A: [0.1, 1, 2, 300], B: [0.8, 0, 1, 20]},
        ),
        (
            "AAA1\t9001\tAaa1\tMGI:1\tMP:0001\nAAA1\t9001\tAaa2\tMGI:2\tMP:0002\nBBB2\t9002\tBbb2\tMGI:3\t\n",
            "mouse",
            {A: [1, 1], B: [0, 0]},
        ),
    ],
)
def test_each_kind_gives_a_row_of_numbers_per_gene(text, kind, expected):
    parsed = read_profiles(source(text), GENES)
    assert (parsed.source, parsed.frame.T.to_dict("list")) == (kind, expected)
    assert parsed.report.kept == len(expected)
