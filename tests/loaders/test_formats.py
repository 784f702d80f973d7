"""Each published format gives its values, however the file was saved, and is refused as another kind."""

import bz2
import gzip
import io
import lzma
import os
import random
import zipfile
from pathlib import Path

import pytest

from kg.loaders.formats.registry import open_table
from kg.loaders.readers.associations import read_associations
from kg.loaders.readers.interactions import read_interactions
from kg.loaders.reading import source as source_module
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from tests.loaders.readers import GENES, KINDS, PHENOTYPES, A, B, C, X, gene_index, gene_sets, parse, source, values
from tests.loaders.samples import SAMPLES


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so that fuzzing repeats
    return packed.getvalue()


def xlsx(**sheets):
    def cell(value):
        is_number = value.replace(".", "", 1).isdigit()
        return f"<c><v>{value}</v></c>" if is_number else f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(kind, targets):
        listed = "".join(f'<Relationship Id="{name}" Type="{schema}/{kind}" Target="{name}.xml"/>' for name in targets)
        return f"<Relationships>{listed}</Relationships>"

    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    members = {
        "_rels/.rels": links("officeDocument", ["xl/workbook"]),
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links("worksheet", sheets),
    }
    for name, text in sheets.items():
        rows = "".join(f"<row>{''.join(map(cell, line.split(',')))}</row>" for line in text.splitlines())
        members[f"xl/{name}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped(**members)


SAVED = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "title": lambda text: f"Table 2: our genes near DDD4\n\n{text}",
    "code fence": lambda text: f"```\n{text}```\n",
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "full width": lambda text: text.replace("1", "１"),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped(member=text),
    "xlsx": lambda text: xlsx(data=text),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_format(name):
    kind, text, expected = SAMPLES[name]
    assert values(kind, text, name) == expected


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["list.txt", "list.csv", "weights.csv", "edges.csv", "associations.csv"])
def test_saved_another_way(name, way):
    kind, text, expected = SAMPLES[name]
    assert values(kind, SAVED[way](text), name) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Sjögren", "é", "–1 –2 –3", "“µ” ±½"])
def test_names_keep_their_letters(name, encoding):
    assert values("phenotypes", f"mim,name\n900201,{name}x\n".encode(encoding)) == [(X, f"{name}x")]


def test_a_block_may_end_within_a_character(monkeypatch):
    monkeypatch.setattr(source_module, "BLOCK", 4)
    assert source("abcé\nü\n").text() == "abcé\nü\n"


def test_the_first_sheet_of_data_is_read_and_named():
    found = gene_sets(source(xlsx(Readme="Made today", empty="", up="AAA1", down="BBB2")))
    assert found.sets[0].weights == {A: 1}
    assert found.notes == ["of the workbook's 4 sheets, only 'up' is read"]


def test_a_pipe_is_read_whole():
    reading, writing = os.pipe()
    os.write(writing, b"AAA1\nBBB2\n")
    os.close(writing)
    sets = gene_sets(Source(Path(f"/dev/fd/{reading}"))).sets
    os.close(reading)
    assert sets[0].weights == {A: 1, B: 1}


def test_cipher_numbers_are_rows_of_the_lists_beside_them(tmp_path):
    files = {name: SAMPLES[name].text for name in ("inter_gene.txt", "inter_phenotype.txt")}
    for name, text in {**files, "inner_ppi.txt": "2\t1\n", "inner_phenotype_gene_relation.txt": "1\t1\t2\n"}.items():
        (tmp_path / name).write_text(text)
    assert read_interactions(Source(tmp_path / "inner_ppi.txt"), GENES).frame.to_numpy().tolist() == [[A, B, 1]]
    pairs = read_associations(Source(tmp_path / "inner_phenotype_gene_relation.txt"), GENES, PHENOTYPES).frame
    assert pairs[["gene", "phenotype"]].to_numpy().tolist() == [[A, X], [B, X]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty|not JSON|no OBO"),
        (b"<!DOCTYPE html>\n<html><body>Not found</body></html>", "web page"),
        (gzip.compress(b"AAA1\tBBB2\n" * 500)[:-12], "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
        (zipped(one="AAA1", two="BBB2"), "holds 2 files"),
    ],
    ids=["empty", "html", "cut gzip", "image", "two files"],
)
def test_a_broken_download_is_refused(kind, content, reason):
    with pytest.raises(InputError, match=f"file.txt.*({reason})"):
        values(kind, content)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".csv")])
def test_a_header_without_rows_is_refused(name):
    kind, text, _ = SAMPLES[name]
    with pytest.raises(InputError, match=name):
        values(kind, text.splitlines()[0], name)


def test_opening_a_download_finds_that_it_has_no_rows():
    header = "".join(SAMPLES["phenotype.hpoa"].text.splitlines(keepends=True)[:2])
    with pytest.raises(InputError, match="no data rows"):
        open_table(source(f"{header}\n# The end\n"), "annotations")


# Any table with a column of genes may serve as a gene set.
ALSO_GENE_SETS = [
    "genes.csv",
    "positions.csv",
    "associations.csv",
    "functions.csv",
    "genes.bed",
    "inter_gene.txt",
    "cases.csv",
]


@pytest.mark.parametrize(
    "name",
    [
        *ALSO_GENE_SETS,
        *["edges.csv", "edges.tsv", "network.sif"],
        *["similarity.csv", "similarity.tsv", "mimminer.txt", "morbidmap.txt", "annotations.csv", "goa.gaf"],
        *["en_product6.xml", "hp.obo", "patient.json"],
    ],
)
def test_another_kind_is_refused(name):
    allowed = {SAMPLES[name].kind, "gene sets" if name in ALSO_GENE_SETS else None}
    for kind in set(KINDS) - allowed - ({"phenopacket"} if "cases" in allowed else set()):
        with pytest.raises(InputError, match=name):
            values(kind, SAMPLES[name].text, name)


def test_numbers_that_are_no_genes_are_refused():
    genes = gene_index(source("entrez_id,symbol\n" + "".join(f"{number},S{number}\n" for number in range(1, 1100))))
    with pytest.raises(InputError, match="not Entrez ids"):
        read_interactions(source("1\t900201\n2\t900202\n3\t900203\n"), genes)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(source_module, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        values("interactions", gzip.compress(b"AAA1\tBBB2\n" * 500))


def test_a_compressed_file_past_the_limit_is_refused_by_its_first_block(monkeypatch):
    packed = gzip.compress(random.Random(0).randbytes(4_000_000).hex("\n", 20).encode(), compresslevel=1)
    monkeypatch.setattr(source_module, "BLOCK", 2**21)
    monkeypatch.setattr(source_module, "MAX_TEXT_BYTES", len(packed) + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        next(source(packed).blocks())


def test_a_file_of_many_blocks_keeps_its_line_numbers(monkeypatch):
    monkeypatch.setattr(source_module, "BLOCK", 50)
    parsed = parse("interactions", "gene_a,gene_b\n" + "AAA1,BBB2\n" * 20 + "AAA1,NOSUCH1\nAAA1,CCC3\n")
    assert parsed.frame["b"].tolist() == [B, C]
    assert parsed.report.examples == {"unknown gene": "line 22: 'NOSUCH1'"}
