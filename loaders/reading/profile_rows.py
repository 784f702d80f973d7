"""What the formats of gene profiles hand to their reader."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class ProfileRows:
    """`names` has the columns that name each row's gene, and `values` its numbers, under the same index.

    Of several rows for one gene, the one with the largest `size` is taken. Without sizes they are merged.
    """

    kind: str
    names: pd.DataFrame
    values: pd.DataFrame
    size: "pd.Series[float] | None" = None
