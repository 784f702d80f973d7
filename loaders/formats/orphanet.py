"""Orphanet's en_product6.xml."""

from xml.etree.ElementTree import ParseError

import pandas as pd

from kg.loaders.reading.report import InputError, Report
from kg.loaders.reading.source import Source

# By the opening words of the association's type; any other type is `unspecified`.
KINDS = {
    "Disease-causing": "established",
    "Major susceptibility": "susceptibility",
    "Modifying": "modifier",
    "Candidate gene": "provisional",
    "Biomarker": "provisional",
}


def is_xml(source: Source) -> bool:
    """Whether a file opens as XML does."""
    return next(source.blocks(), "").lstrip().startswith(("<?xml", "<JDBOR"))


def read_orphanet(source: Source) -> tuple[pd.DataFrame, Report, str]:
    """A row per association, numbered in file order, and the file's date."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(source.text().lstrip())
    except ParseError as error:
        raise InputError(f"{source.name}, line {error.position[0]}: the XML is malformed or cut short.") from None
    except DefusedXmlException:
        raise InputError(f"{source.name}, line 1: XML with entity declarations is not accepted.") from None
    rows = []
    for disorder in root.iter("Disorder"):
        for link in disorder.iter("DisorderGeneAssociation"):
            ids = {
                reference.findtext("Source"): reference.findtext("Reference", "").strip()
                for reference in link.iter("ExternalReference")
            }
            kind = link.findtext("DisorderGeneAssociationType/Name", "").strip()
            code = disorder.findtext("OrphaCode") or disorder.findtext("OrphaNumber", "")
            rows.append(
                {
                    "phenotype": f"ORPHA:{code.strip()}",
                    "name": disorder.findtext("Name", "").strip(),
                    "hgnc": ids.get("HGNC", ""),
                    "ensembl": ids.get("Ensembl", ""),
                    "symbol": link.findtext("Gene/Symbol", "").strip(),
                    "kind": next((ours for start, ours in KINDS.items() if kind.startswith(start)), "unspecified"),
                }
            )
    if not rows:
        raise InputError(f"{source.name}, line 1: this XML is not Orphanet's file of genes, en_product6.xml.")
    frame = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
    return frame, Report(source.name, "Orphanet's en_product6", len(rows)), root.get("date", "")
