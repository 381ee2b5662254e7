"""Tables of counts, and the figures made from them."""

from typing import Any

import numpy as np


def crosstab(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    """How often each pair of labels occurs. Labels count from 0, and those that never occur keep a place."""
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def ratio(top: Any, bottom: Any) -> Any:
    """A quotient that is NaN, with no warning, where there is nothing to divide by."""
    return top / np.where(bottom != 0, bottom, np.nan)


def mean_of_known(values: Any) -> Any:
    """Along the first axis. As `nanmean`, but in float64, and with no warning where all are NaN."""
    return ratio(np.nansum(values, axis=0, dtype=float), np.count_nonzero(~np.isnan(values), axis=0))


def row_shares(table: np.ndarray) -> np.ndarray:
    return ratio(table, table.sum(axis=1, keepdims=True))


def cramers_v(tables: np.ndarray) -> np.ndarray:
    """Of each table, over the rows and columns that the first one uses. It needs two of both."""
    rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    association = np.nansum(ratio(tables**2, rows * columns), axis=(1, 2)) - 1
    shorter = min(np.count_nonzero(rows[0]), np.count_nonzero(columns[0]))
    return np.sqrt(ratio(association.clip(0), shorter - 1))


def plain(values: Any) -> Any:
    """A number or nested lists, with None for what is not finite."""
    return np.where(np.isfinite(values), values, np.array(None)).tolist()
