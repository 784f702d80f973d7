"""Gene networks: STRING, BioGRID, PSI-MITAB, HPRD, SIF and edge lists."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from kg.loaders.formats.cipher import CIPHER_INTERACTIONS, numbered_pairs
from kg.loaders.formats.networks import BIOGRID, MITAB
from kg.loaders.formats.plain import EDGE_LIST
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import gene_id
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import by_value, is_human, matches, numbers
from kg.loaders.reading.edges import EdgeCollector, share_numeric, sif_pairs, with_weights
from kg.loaders.reading.patterns import STRING_CHANNELS
from kg.loaders.reading.report import InputError, Parsed
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table

STRING_SCALE = 1000
STRING_PRIOR = 0.041
BIOGRID_CHANNELS = ("physical", "genetic")


def read_interactions(
    source: Source, genes: GeneIndex, min_score: float | None = None, channels: Sequence[str] = ()
) -> Parsed:
    """The columns `a`, `b` and `weight`, a row per pair. Self-loops stay, as they name a gene of the network."""
    table = open_table(source, "interactions")
    reader = _Reader(table, genes, min_score, [channel.lower() for channel in channels])
    if table.layout is CIPHER_INTERACTIONS:
        compacted = reader.prepare(numbered_pairs(table, "genes", ["hprd_a", "hprd_b"]))
    elif not table.columns:
        compacted = reader.prepare(sif_pairs(table, "gene"))
    else:
        compacted = table.read(reader.prepare, without=set(STRING_CHANNELS) - set(reader.string_columns))
    edges = reader.collector.edges(compacted)
    for ids in reader.ends.values():
        genes.check_mostly_known(ids, source.name)
    return Parsed(edges, table.report, table.publisher)


class _Reader:
    def __init__(self, table: Table, genes: GeneIndex, min_score: float | None, channels: list[str]) -> None:
        self._layout, self._report = table.layout, table.report
        self._genes, self._min_score, self._channels = genes, min_score, channels
        self._scale: float | None = None
        self._weighted: bool | None = None  # the first chunk decides, for layouts that may or may not have weights
        self.collector = EdgeCollector(table.report)
        self.ends: dict[str, set[str]] = {"_a": set(), "_b": set()}
        offered = [name for name in STRING_CHANNELS if name in table.columns and "_" not in name]
        offered = list(BIOGRID_CHANNELS) if table.layout is BIOGRID else offered
        if unknown := [channel for channel in channels if channel not in offered]:
            choice = f"its channels are {', '.join(offered)}" if offered else "it has only one score"
            raise InputError(f"{table.source.name} has no channel {unknown[0]!r}: {choice}.")
        self.string_columns = [name for name in table.columns if name.removesuffix("_transferred") in channels]

    def prepare(self, chunk: pd.DataFrame) -> pd.DataFrame:
        report = self._report
        if "taxon_a" in chunk:
            chunk = report.skip(chunk, ~(is_human(chunk["taxon_a"]) & is_human(chunk["taxon_b"])), "another species")
        if self._layout is BIOGRID:
            wanted = self._channels or ["physical"]
            chunk = report.skip(chunk, ~by_value(chunk["system"], str.lower).isin(wanted), f"not {' or '.join(wanted)}")
        if self._layout is MITAB:
            chunk = self._mitab(chunk)
        if self._layout is EDGE_LIST:
            _refuse_numbers_that_are_no_genes(chunk, report.file)
        chunk = self._scored(chunk)
        for side, ids in self.ends.items():
            chunk = self._genes.attach(chunk, report, side)
            ids.update(chunk[f"id{side}"].unique())
        return self.collector.compact(chunk, "id_a", "id_b")

    def _mitab(self, chunk: pd.DataFrame) -> pd.DataFrame:
        chunk = self._report.skip(chunk, matches(chunk["negative"], "^true$"), "a negative result")
        ends = {
            f"gene_{side}": by_value(chunk[f"id_{side}"] + "|" + chunk[f"ids_{side}"], self._mitab_gene)
            for side in "ab"
        }
        chunk = chunk.assign(**ends, weight=by_value(chunk["score"], _miscore))
        return self._report.skip(
            chunk, (chunk["gene_a"] == "") | (chunk["gene_b"] == ""), "an interactor without a gene id"
        )

    def _mitab_gene(self, listed: str) -> str:
        """Only ids whose database is named count: `biogrid:999` is not Entrez 999."""
        named = (re.sub(r'\(.*|"', "", text) for text in listed.split("|") if ":" in text)
        ids = sorted(filter(None, map(gene_id, named)), key=lambda found: not found.startswith("NCBIGene"))
        return next((found for found in ids if self._genes.resolve(found).usable), ids[0] if ids else "")

    def _scored(self, chunk: pd.DataFrame) -> pd.DataFrame:
        report = self._report
        if self.string_columns:
            chunk = chunk.assign(weight=self._recombined(chunk))
            chunk = report.skip(chunk, ~(chunk["weight"] > STRING_PRIOR), "no evidence in the chosen channels")
            self._scale = STRING_SCALE
        else:
            chunk = with_weights(self._without_false_weights(chunk), report)
            if self._scale is None and len(chunk):
                self._scale = STRING_SCALE if _on_string_scale(chunk["weight"].to_numpy()) else 1
                if self._scale != 1:
                    report.note("scores of 0-1000 were divided by 1000")
            chunk = chunk.assign(weight=chunk["weight"] / (self._scale or 1))
        if self._min_score is None:
            return chunk
        cut = self._min_score / (self._scale or 1) if self._min_score > 1 else self._min_score
        return report.skip(chunk, chunk["weight"] < cut, f"a score under {cut:g}")

    def _without_false_weights(self, chunk: pd.DataFrame) -> pd.DataFrame:
        """Without a header, the third column may be a remark. MITAB's scores count if all rows have one."""
        if self._layout.columns or "weight" not in chunk or not len(chunk):
            return chunk
        if self._weighted is None:
            share = share_numeric(chunk["weight"])
            self._weighted = bool(share == 1 if self._layout is MITAB else share >= 0.5)
        return chunk if self._weighted else chunk.drop(columns="weight")

    def _recombined(self, chunk: pd.DataFrame) -> "pd.Series[float]":
        """STRING's own rule: take the prior out of each channel, combine them as independent, and put it back."""
        doubt = pd.Series(1.0, index=chunk.index)
        for column in self.string_columns:
            score = numbers(chunk[column], self._report.file).fillna(0)
            # The downloads write 0-1000, and the tables from STRING's website 0-1.
            score = score.where(score < 1, score / STRING_SCALE)
            doubt *= 1 - ((score - STRING_PRIOR) / (1 - STRING_PRIOR)).clip(0, 1)
        return ((1 - doubt) * (1 - STRING_PRIOR) + STRING_PRIOR).round(3)


def _refuse_numbers_that_are_no_genes(chunk: pd.DataFrame, file: str) -> None:
    """Row numbers, ranks and MIM numbers would all pass for Entrez ids."""
    opening = chunk.head(30)
    if len(opening) > 2 and {share_numeric(opening["gene_a"]), share_numeric(opening["gene_b"])} == {0, 1}:
        raise InputError(
            f"{file}, line {chunk.index[0]}: a column of numbers beside one of symbols is hardly a list of gene pairs; "
            "if it is, name the two columns gene_a and gene_b."
        )
    triples = opening[matches(opening["gene_a"], r"^\d{1,15}$") & matches(opening["weight"], r"^\d+$")]
    counts_rows = (np.diff(triples["gene_a"].to_numpy(dtype=int)) == 1).all()
    if len(triples) > 2 and (counts_rows or (triples["gene_b"] == "1").all()):
        raise InputError(
            f"{file}, line {triples.index[0]}: it is not clear which two of these numbers are the genes; "
            "name those columns gene_a and gene_b."
        )


def _on_string_scale(weights: np.ndarray) -> bool:
    return bool(100 < weights.max() <= STRING_SCALE and (weights == weights.round()).all())


def _miscore(cell: str) -> str:
    match = re.search(r"intact-miscore:([\d.]+)", cell)
    return match[1] if match else ""
