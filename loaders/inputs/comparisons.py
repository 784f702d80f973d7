"""Which columns of a result table test its genes, which weight them, and which comparison each belongs to."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kg.loaders.inputs import headers
from kg.loaders.inputs.columns import Column
from kg.loaders.inputs.headers import Meaning, Measure
from kg.loaders.reading.cells import Cells, by_value, numbers

LARGEST_TEST_STATISTIC = 100  # t and z are mostly far below, and a rank sum or a sum of squares far above
INFINITE = re.compile(r"(?i)[-+−]?(inf(inity)?|∞|1[.,]79\d*e\+?308)")


@dataclass(frozen=True)
class Measured:
    """A column of numbers, and what they measure."""

    column: Column
    meaning: Meaning

    @property
    def key(self) -> str:
        """The same for all the columns of one comparison."""
        return self.meaning.label.casefold()

    @property
    def is_significance(self) -> bool:
        """Whether it holds p-values, adjusted or not."""
        return self.meaning.measure in headers.SIGNIFICANCE

    def p_values(self, cells: Cells, file: str) -> Cells:
        """The cells as p-values, NaN where there is none."""
        values = read_p_values(cells, file)
        is_infinite = by_value(cells, lambda cell: bool(INFINITE.fullmatch(cell)), bool)
        return (10.0 ** -values.abs()).mask(is_infinite, 0.0) if self.meaning.is_logarithm else values

    def weights(self, cells: Cells, file: str) -> Cells:
        """The size of each cell's effect: infinite for an infinite one, NaN where there is none."""
        values = numbers(by_value(cells, lambda cell: cell.strip("()")), file)
        values = values.mask(by_value(cells, lambda cell: bool(INFINITE.fullmatch(cell)), bool), np.inf)
        is_logarithm_after_all = values.between(-1, 0, inclusive="neither").any()
        if self.meaning.measure is Measure.FOLD_CHANGE and not is_logarithm_after_all:
            with np.errstate(divide="ignore"):
                return pd.Series(np.abs(np.log2(values.abs())))
        return values.abs()


@dataclass(frozen=True)
class Comparison:
    """One test of the table's genes. `label` names its set where the table has several."""

    label: str
    significance: Measured | None
    weight: Measured | None


def read_p_values(cells: Cells, file: str) -> Cells:
    """Papers write small p-values as `<0.001` or `2 x 10-9`."""
    return numbers(by_value(cells, lambda cell: re.sub(r" ?[x×] ?10\^?", "e", cell.lstrip("<≤ "))), file)


def measured_columns(columns: list[Column], file: str) -> list[Measured]:
    """The columns whose header names a measure, and whose cells bear it out."""
    found = [
        Measured(column, meaning)
        for column in columns
        if (column.is_numeric or not column.filled) and (meaning := headers.meaning_of(column.header))
    ]
    return [measured for measured in found if _is_plausible(measured, columns, file)]


def as_significance(column: Column) -> Measured:
    """A column that the user named as p-values."""
    meaning = headers.meaning_of(column.header)
    return Measured(column, meaning if meaning and meaning.measure in headers.SIGNIFICANCE else _UNNAMED_P)


def as_weight(column: Column) -> Measured:
    """A column that is known to hold weights."""
    meaning = headers.meaning_of(column.header)
    return Measured(column, meaning if meaning and meaning.measure in headers.SIZES else Meaning(Measure.WEIGHT, ""))


_UNNAMED_P = Meaning(Measure.RAW_P, "")


def find_comparisons(tests: list[Measured], sizes: list[Measured]) -> list[Comparison]:
    """Pair the columns of significance with those of effect size that bear the same label."""
    if not tests:
        return _untested(sizes)
    tested = list(dict.fromkeys(test.key for test in tests))
    paired = [key for key in tested if any(size.key == key for size in sizes)]
    adjusted = list(dict.fromkeys(test.key for test in tests if test.meaning.measure is Measure.ADJUSTED_P))
    keys = paired or ([""] if "" in tested else adjusted or tested)
    comparisons = []
    for key in keys:
        own_tests = [test for test in tests if test.key == key]
        if len(keys) == 1:
            own_tests += _adjustments_without_a_test(tests)
        test = min(own_tests, key=lambda one: one.meaning.measure)
        weight = _best([size for size in sizes if size.key == key]) or _only_effect(sizes)
        comparisons.append(Comparison(test.meaning.label, test, weight))
    return comparisons


def _untested(sizes: list[Measured]) -> list[Comparison]:
    """Without a test, a column that is called a weight is the weight."""
    if unlabelled := [size for size in sizes if not size.key]:
        named = (size for size in unlabelled if size.meaning.measure is Measure.WEIGHT)
        return [Comparison("", None, next(named, None) or _best(unlabelled))]
    changes = [size for size in sizes if size.meaning.measure in (Measure.LOG_FOLD_CHANGE, Measure.FOLD_CHANGE)]
    labels = {size.key: size.meaning.label for size in changes}
    by_label = [Comparison(labels[key], None, _best([one for one in changes if one.key == key])) for key in labels]
    return by_label or [Comparison("", None, None)]


def _adjustments_without_a_test(tests: list[Measured]) -> list[Measured]:
    """`p_adj.loc` adjusts `p_val`, but `model_qval` adjusts `model_pval`."""
    raw = {test.key for test in tests if test.meaning.measure is Measure.RAW_P}
    return [test for test in tests if test.meaning.measure is Measure.ADJUSTED_P and test.key not in raw]


def _best(sizes: list[Measured]) -> Measured | None:
    return min(sizes, key=lambda size: size.meaning.measure, default=None)


def _only_effect(sizes: list[Measured]) -> Measured | None:
    """`t_depth` and `mis_z` are no test statistics, so a statistic must bear its test's label, or none."""
    effects = [size for size in sizes if size.meaning.measure is not Measure.STATISTIC or not size.key]
    unlabelled = [size for size in effects if not size.key]
    return _best(unlabelled or (effects if len({size.key for size in effects}) == 1 else []))


def _is_plausible(measured: Measured, columns: list[Column], file: str) -> bool:
    cells = pd.Series(measured.column.filled, dtype=object)
    if measured.is_significance:
        return bool(measured.p_values(cells[~cells.str.fullmatch(r"\d+,\d{3}")], file).dropna().between(0, 1).all())
    if cells.empty:
        return False
    if measured.meaning.measure is Measure.STATISTIC:
        is_rank_sum = any(column.words.lower() == "auc" for column in columns)
        sizes = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").abs()
        return not is_rank_sum and not sizes.median() > LARGEST_TEST_STATISTIC
    # A search engine's score says how sure a protein's identification is, and nothing of its part in the study.
    is_score = "score" in measured.column.words.lower()
    return not (is_score and any(headers.PROTEOMICS.search(column.words) for column in columns))
