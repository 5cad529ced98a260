"""The text of a Series, as pandas gives it with its default options."""

from __future__ import annotations

from datetime import date, timedelta

import numpy as np
from _runtime import Any, Unsupported

from .._missing import NA, NaT
from .series import Series

_MOST_ROWS, _WIDEST_VALUE = 60, 50
_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})


def _refusal(what: str) -> Unsupported:
    return Unsupported(f"the text of a pandas Series with {what}; use to_dict()")


def _floats(values: list[float]) -> list[str]:
    """All have the same number of decimals, which is the least that shows the first six of each."""
    finite = [value for value in values if abs(value) < np.inf]
    decimals = max([1, *[len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in finite]])
    is_long = any([len(f"{value: .{decimals}f}") > 12 for value in finite])
    is_large = any([abs(value) > 1e6 for value in values])
    spec = " .6e" if (is_long and is_large) or any([0 < abs(value) < 1e-6 for value in finite]) else f" .{decimals}f"
    return [format(value, spec) if value == value else "NaN" for value in values]


def _object(value: Any) -> str:
    if isinstance(value, (float, np.floating)):
        text = f"{value: .6f}".rstrip("0") if value == value else " NaN"
        return text + "0" * text.endswith(".")
    if not isinstance(value, (str, int, np.integer, np.bool_, date, timedelta, type(None), type(NA), type(NaT))):
        raise _refusal(f"a {type(value).__name__} in it")
    text = f" {value!s}".translate(_ESCAPES)
    return text if len(text) <= _WIDEST_VALUE else text[: _WIDEST_VALUE - 3] + "..."


def _text(series: Series) -> str:
    index, kind = series._index, series._array().dtype.kind
    classes = set(map(type, index))
    if series._kind not in (None, "str") or kind == "c":
        raise _refusal(f"the dtype {series.dtype}")
    if len(series) > _MOST_ROWS or not (classes <= {str} or classes == {int}):
        raise _refusal(f"more than {_MOST_ROWS} values, or labels that are not all text or all ints")
    if isinstance(series.name, tuple):
        raise _refusal("a tuple as its name")
    footer = ("" if series.name is None else f"Name: {series.name!s}, ".translate(_ESCAPES)) + f"dtype: {series.dtype}"
    if not len(series):
        return f"Series([], {footer})"
    values = series.tolist()
    cells = _floats(values) if kind == "f" else [f"{each: d}" if kind in "iu" else _object(each) for each in values]
    has_signs = classes == {int} and min(index) < 0
    labels = [f"{label: d}" if has_signs else str(label).translate(_ESCAPES) for label in index]
    left, right = max(map(len, labels)), max(map(len, cells))
    lines = [f"{label:<{left}}   {cell:>{right}}" for label, cell in zip(labels, cells, strict=True)]
    return "\n".join([*[str(index.name)] * (index.name is not None), *lines, footer])


Series.__repr__ = _text
