"""A table of genes from any tool: its genes, filter, weights and sets are found by one rule, or named by the user."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from kg.loaders.inputs import headers
from kg.loaders.inputs.columns import Column, column_named, listed
from kg.loaders.inputs.comparisons import (
    Comparison,
    Measured,
    as_significance,
    as_weight,
    find_comparisons,
    measured_columns,
)
from kg.loaders.inputs.entries import NO_COLUMN, Entries, ReadingOptions
from kg.loaders.inputs.gene_cells import NO_GENE
from kg.loaders.inputs.gene_columns import chosen_gene_column, find_gene_columns, repeats_the_genes
from kg.loaders.inputs.headers import Measure
from kg.loaders.reading.cells import Cells, matches, numbers
from kg.loaders.reading.report import InputError

DEFAULT_CUTOFF = 0.05
YES, NO = r"^(\+|yes|y|true|1|x)$", r"^(no|n|false|0|ns)$"
MOST_UNNAMED_COMPARISONS = 50
SMALL_TABLE = 20

# Takes columns' positions, and gives all their cells under those positions, indexed by line.
ReadColumns = Callable[[list[int]], pd.DataFrame]


class GeneTable:
    """Settles each column's role from a sample, and then reads only the columns that have one."""

    def __init__(self, file: str, columns: list[Column], options: ReadingOptions) -> None:
        self._file, self._columns, self._options = file, columns, options
        self._notes: list[str] = []
        set_column = self._named(options.set_column, "--set-column")
        if gene_column := self._named(options.gene_column, "--gene-column"):
            self._genes = chosen_gene_column(gene_column)
        else:
            self._genes = find_gene_columns([column for column in columns if column is not set_column], file)
        self._others = [column for column in columns if column not in self._genes.columns]
        self._measured = measured_columns(self._others, file)
        self._comparisons = self._find_comparisons()
        self._marks = [column for column in self._others if headers.EXCLUSION_MARK.search(column.words)]
        self._verdict = self._find_verdict()
        self._level = next(
            (one for one in self._others if one.is_numeric and headers.names_expression(one.words)), None
        )
        self._groups = [set_column] if set_column else self._named_groups()

    def entries(self, read_columns: ReadColumns) -> Entries:
        """The table's genes, once for each comparison."""
        measured = [one for both in self._comparisons for one in (both.significance, both.weight) if one]
        wanted = [*self._genes.columns, *self._groups, *self._marks, *self._possible_groups()]
        wanted += [one.column for one in measured] + [column for column in (self._verdict, self._level) if column]
        beyond_header = len(self._columns)
        cells = read_columns([*(column.position for column in wanted), beyond_header])
        gene_cells = cells[[column.position for column in self._genes.columns]]
        genes = pd.Series(list(gene_cells.itertuples(index=False, name=None)), index=cells.index, dtype=object)
        left_out = pd.Series("", index=cells.index, dtype=object)
        left_out[cells[beyond_header] != ""] = "its row has more cells than the header"
        for column in self._marks:
            left_out[matches(cells[column.position], YES)] = f"marked under {column.name}"
        if self._verdict:
            left_out[~matches(cells[self._verdict.position], YES)] = f"not marked under {self._verdict.name}"
        left_out[gene_cells.isin(NO_GENE).all(axis=1)] = "no gene is named"
        groups = self._varying_groups(cells, genes)
        parts = [self._rows(comparison, cells, genes, left_out, groups) for comparison in self._comparisons]
        self._note_unused_significance()
        is_mouse = any(reader.is_mouse for reader in self._genes.readers)
        return Entries(
            pd.concat(parts),
            self._genes.read,
            self._how(groups),
            self._notes,
            is_mouse,
            self._level.name if self._level else None,
        )

    def _rows(
        self, comparison: Comparison, cells: pd.DataFrame, genes: Cells, left_out: Cells, groups: list[Column]
    ) -> pd.DataFrame:
        rows = pd.DataFrame({"gene": genes, "left_out": left_out})
        if (test := comparison.significance) and (cutoff := self._cutoff(comparison)) is not None:
            rows["p_value"] = test.p_values(cells[test.column.position], self._file)
            fails = ~(rows["p_value"] <= cutoff)
            rows.loc[fails & (rows["left_out"] == ""), "left_out"] = f"not significant at {cutoff:g}"
        if self._level:
            rows["level"] = numbers(cells[self._level.position], self._file)
        if comparison.weight and self._options.uses_weights:
            rows["weight"] = comparison.weight.weights(cells[comparison.weight.column.position], self._file)
        names = [cells[column.position].replace("", "unnamed") for column in groups]
        if len(self._comparisons) > 1:
            names.append(pd.Series(comparison.label or "unlabelled", index=cells.index, dtype=object))
        if names:
            rows["set"] = reduce(lambda first, second: first + " / " + second, names)
        return rows

    def _named(self, given: str | None, option: str) -> Column | None:
        if given is None or (given == NO_COLUMN and option != "--gene-column"):
            return None
        column = column_named(self._columns, given, option, self._file)
        if option in ("--weight-column", "--p-column") and not column.is_numeric:
            raise InputError(f"{self._file}: {option} needs a column of numbers, and {column.name} is none.")
        return column

    def _find_comparisons(self) -> list[Comparison]:
        options = self._options
        tests = [one for one in self._measured if one.is_significance and options.p_column is None]
        sizes = [one for one in self._measured if not one.is_significance]
        if p_column := self._named(options.p_column, "--p-column"):
            tests = [as_significance(p_column)]
        if options.cutoff is not None and not tests:
            raise InputError(f"{self._file} has no column of p-values for --cutoff: name one with --p-column.")
        comparisons = find_comparisons(tests, sizes or self._unnamed_weight())
        if options.weight_column == NO_COLUMN:
            tested = [replace(one, weight=None) for one in comparisons if one.significance]
            return tested or [Comparison("", None, None)]
        if weight_column := self._named(options.weight_column, "--weight-column"):
            weight = as_weight(weight_column)
            own = [one for one in comparisons if one.label.casefold() == weight.key]
            tested = [one for one in comparisons if one.significance]
            return [replace(one, weight=weight) for one in own or tested or comparisons[:1]]
        return comparisons

    def _unnamed_weight(self) -> list[Measured]:
        """In a table of genes and one column of numbers, those are weights, in whatever language they are headed."""
        others = [column for column in self._others if column.filled and not column.numbers_the_rows]
        numeric = [column for column in others if column.is_numeric]
        if len(numeric) != 1 or (len(others) > 1 and (numeric[0].header or numeric[0].has_whole_numbers)):
            return []
        column = numeric[0]
        is_other = (
            headers.meaning_of(column.header)
            or headers.NOT_A_WEIGHT.search(column.words)
            or headers.names_a_group(column.header)
            or headers.MAY_BE_SIGNIFICANCE.search(column.words.removeprefix("P").removeprefix("p"))
            or repeats_the_genes(column, self._genes)
            or (column.has_whole_numbers and column.position < self._genes.columns[0].position)
        )
        return [] if is_other else [as_weight(column)]

    def _cutoff(self, comparison: Comparison) -> float | None:
        """Unadjusted p-values with no effect beside them are often only a remark on genes that are already chosen."""
        test = comparison.significance
        if test is None or self._options.cutoff is not None:
            return self._options.cutoff
        has_effect = any(Measure.STATISTIC <= one.meaning.measure <= Measure.EFFECT for one in self._measured)
        is_test = test.meaning.measure is Measure.ADJUSTED_P or has_effect or self._options.p_column is not None
        return DEFAULT_CUTOFF if is_test else None

    def _find_verdict(self) -> Column | None:
        """A column such as `significant` that says yes or no, where there are no p-values to go by."""
        if self._options.p_column is not None or any(one.significance for one in self._comparisons):
            return None
        for column in self._others:
            says_yes_or_no = matches(pd.Series(column.distinct, dtype=object), f"{YES}|{NO}").all()
            if column.words.lower().startswith(("significant", "is significant")) and says_yes_or_no:
                return column
        return None

    def _named_groups(self) -> list[Column]:
        if self._options.set_column == NO_COLUMN:
            return []
        named = [column for column in self._others if headers.names_a_group(column.header) and column.filled]
        return [column for column in named if column.has_whole_numbers or not column.is_numeric]

    def _possible_groups(self) -> list[Column]:
        """Columns of few values that may tell comparisons apart, under a name that does not say so."""
        if self._options.set_column is not None or not any(one.significance for one in self._comparisons):
            return []
        texts = [column for column in self._others if not column.is_numeric and column not in self._groups]
        return [column for column in texts if 0 < len(column.distinct) <= MOST_UNNAMED_COMPARISONS]

    def _varying_groups(self, cells: pd.DataFrame, genes: Cells) -> list[Column]:
        """The columns that name the sets. Where genes still repeat within a set, look for what tells them apart."""

        def distinct(*columns: Column) -> int:
            return len(set(zip(genes, *(cells[column.position] for column in columns), strict=True)))

        groups = list(self._groups)
        if self._options.set_column is None and len(cells) > SMALL_TABLE:
            groups = [column for column in groups if 4 * cells[column.position].nunique() <= 3 * len(cells)]
        for column in self._possible_groups() if 3 * distinct(*groups) <= 2 * len(cells) else ():
            values = cells[column.position].nunique()
            if values**2 <= len(cells) and 2 * distinct(*groups, column) >= 3 * distinct(*groups):
                groups.append(column)
        return [column for column in groups if cells[column.position].nunique() > 1] or groups[:1]

    def _note_unused_significance(self) -> None:
        tests = [one.significance for one in self._comparisons if one.significance]
        idle = [one.significance.column for one in self._comparisons if one.significance and self._cutoff(one) is None]
        if idle:
            self._notes.append(f"every row is used, whatever its p-value in {listed(idle)}: --cutoff filters by it")
        # A p-value needs no mention beside its own adjustment.
        adjusted = {test.key for test in tests if test.meaning.measure is Measure.ADJUSTED_P}
        plain = [one for one in self._measured if one.meaning.measure is Measure.RAW_P and one.key in adjusted]
        used = [one.column for one in (*tests, *plain)] + [one.weight.column for one in self._comparisons if one.weight]
        unused = [
            column
            for column in self._others
            if column not in used and column is not self._verdict and _may_be_significance(column)
        ]
        if unused and self._options.p_column is None:
            self._notes.append(f"{listed(unused)} may hold significance, and is not used: --p-column chooses it")

    def _how(self, groups: list[Column]) -> list[str]:
        how = [f"genes from {', or else '.join(column.name for column in self._genes.columns)}"]
        filters = [
            f"{one.significance.column.name}{' (a logarithm)' * one.significance.meaning.is_logarithm} ≤ {cutoff:g}"
            for one in self._comparisons
            if one.significance and (cutoff := self._cutoff(one)) is not None
        ]
        filters += [f"not marked under {listed(self._marks)}"] if self._marks else []
        filters += [f"marked under {self._verdict.name}"] if self._verdict else []
        how.append(f"rows with {', '.join(filters[:6])}{', …' * (len(filters) > 6)}" if filters else "no filter")
        weights = list(dict.fromkeys(one.weight.column for one in self._comparisons if one.weight))
        if weights and self._options.uses_weights:
            how.append(f"weighted by the size of {listed(weights, 6)}")
        else:
            how.append("no weights")
        return how + ([f"a set for each {listed(groups)}"] if groups else [])


def _may_be_significance(column: Column) -> bool:
    meaning = headers.meaning_of(column.header)
    if meaning and meaning.measure in headers.SIGNIFICANCE:
        return column.is_numeric or len(column.words) > len("p adj")
    if not headers.MAY_BE_SIGNIFICANCE.search(column.words):
        return False
    values = pd.to_numeric(pd.Series(column.filled, dtype=object), errors="coerce").to_numpy(float)
    is_probability = column.is_numeric and not column.has_whole_numbers and not (np.abs(values - 0.5) > 0.5).any()
    return is_probability or column.words.lower().startswith("sig")
