"""Tables of counts, and the figures made from them."""

from typing import Any

import numpy as np


def crosstab(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    """How often each pair of labels occurs. Labels count from 0, and those that never occur keep a place."""
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def ratio(top: Any, bottom: Any) -> Any:
    """A quotient that is NaN, with no warning, where there is nothing to divide by."""
    return top / np.where(bottom != 0, bottom, np.nan)


def row_shares(table: np.ndarray) -> np.ndarray:
    return ratio(table, table.sum(axis=1, keepdims=True))


def plain(values: Any) -> Any:
    """A number or nested lists, with None for what is not finite."""
    return np.where(np.isfinite(values), values, np.array(None)).tolist()
