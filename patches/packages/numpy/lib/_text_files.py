"""Reading and writing tables of text, in files, streams and lists of lines."""

from __future__ import annotations

import os
import warnings

from _runtime import Any, Unsupported

import numpy as np


def _open(path: Any, mode: str, encoding: str | None) -> Any:
    if os.fsdecode(path).endswith((".gz", ".bz2", ".xz", ".lzma")):
        raise Unsupported("a compressed file of text in NumPy")
    return open(path, mode, encoding=None if encoding == "bytes" else encoding)


def _lines(source: Any, encoding: str | None) -> list[str]:
    if isinstance(source, (str, os.PathLike)):
        with _open(source, "r", encoding) as file:
            return file.readlines()
    return [line.decode(encoding or "latin-1") if isinstance(line, bytes) else line for line in source]


def _rows(lines: list[str], comments: Any, delimiter: Any, blanks: str) -> list[list[str]]:
    """Splits the lines that have more than comments and `blanks`."""
    if delimiter is not None and not isinstance(delimiter, str):
        raise Unsupported("a delimiter that is not a str, in NumPy's readers of text")
    for mark in [comments] if isinstance(comments, str) else comments or ():
        lines = [line.partition(mark)[0] for line in lines]
    return [row for line in lines if (text := line.strip(blanks)) and (row := text.split(delimiter))]


def _columns(rows: list[list[str]], usecols: Any) -> list[list[str]]:
    if usecols is None:
        if odd := [place for place, row in enumerate(rows) if len(row) != len(rows[0])]:
            raise ValueError(
                f"the number of columns changed from {len(rows[0])} to {len(rows[odd[0]])} at row {odd[0] + 1}"
            )
        return [list(column) for column in zip(*rows, strict=True)]
    try:
        return [[row[place] for row in rows] for place in np.atleast_1d(usecols).tolist()]
    except IndexError:
        raise ValueError(f"a row lacks one of the columns {usecols}") from None


def _dtypes_of_columns(of: np.dtype, count: int) -> list[np.dtype]:
    if of.names is None:
        return [of] * count
    if any(of[name].kind == "V" for name in of.names):
        raise Unsupported("nested fields, in NumPy's readers of text")
    if len(of.names) != count:
        raise ValueError(f"the dtype passed requires {len(of.names)} columns but {count} were found")
    return [of[name] for name in of.names]


def _table(columns: list[list], of: np.dtype, ndmin: int, unpack: bool) -> Any:
    if not columns or not columns[0]:
        warnings.warn("input contained no data", UserWarning, 3)
    made = np.array([row if of.names else list(row) for row in zip(*columns, strict=True)], of)
    made = made.squeeze() if made.ndim > ndmin else made
    if made.ndim < ndmin:
        made = made.reshape(-1) if ndmin == 1 else made.reshape(-1, 1)
    if unpack:
        return [made[name] for name in of.names] if of.names else made.T
    return made


def _parse(text: str, of: np.dtype) -> Any:
    if of.kind not in "biufc":
        return text
    try:
        if "_" not in text:
            return {"f": float, "c": complex}.get(of.kind, int)(text)
    except ValueError:
        pass
    raise ValueError(f"could not convert string {text!r} to {of}")


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
    *,
    quotechar: str | None = None,
) -> Any:
    if quotechar is not None:
        raise Unsupported("numpy.loadtxt(quotechar=...)")
    rows, of = _rows(_lines(fname, encoding)[skiprows:], comments, delimiter, "\r\n")[:max_rows], np.dtype(dtype)
    if not rows:
        return _table([], of, max(ndmin, 1), unpack)
    columns, width = _columns(rows, usecols), len(rows[0])
    places = range(width) if usecols is None else np.atleast_1d(usecols) % width
    if not callable(converters):
        converters = {place % width: function for place, function in (converters or {}).items()}
    for column, place, own in zip(columns, places, _dtypes_of_columns(of, len(columns)), strict=True):
        convert = converters if callable(converters) else converters.get(place)
        column[:] = [convert(text) if convert else _parse(text, own) for text in column]
    return _table(columns, of, ndmin, unpack)


def _parse_or_fill(text: str, of: np.dtype, filling: Any) -> Any:
    try:
        return {"TRUE": True, "FALSE": False}[text.strip().upper()] if of.kind == "b" else _parse(text, of)
    except (KeyError, ValueError):
        return {"b": False, "f": np.nan, "c": np.nan + 0j}.get(of.kind, -1) if filling is None else filling


def _guess_dtype(column: list[str]) -> np.dtype:
    texts = [text.strip() for text in column if text.strip()]
    for of in map(np.dtype, (bool, int, float, complex)):
        if all(_parse_or_fill(text, of, ...) is not ... for text in texts):
            return of
    return np.array(column).dtype


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: str | None = "#",
    delimiter: Any = None,
    skip_header: int = 0,
    skip_footer: int = 0,
    *,
    filling_values: Any = None,
    usecols: Any = None,
    names: Any = None,
    autostrip: bool = False,
    unpack: bool = False,
    max_rows: int | None = None,
    encoding: str | None = None,
    ndmin: int = 0,
    **more: Any,
) -> Any:
    if more:
        raise Unsupported(f"numpy.genfromtxt({min(more)}=...)")
    if isinstance(filling_values, (dict, list, tuple)) or np.array(usecols).dtype.kind == "U":
        raise Unsupported("numpy.genfromtxt with several filling_values, or with names in usecols")
    lines = _lines(fname, encoding)[skip_header:]
    if names is True:
        lines = [line for line in lines if line.strip()]
        lines[0] = lines[0].lstrip().removeprefix(comments or "")
    rows = _rows(lines, comments, delimiter, " \r\n")
    if names is True:
        names = [column[0] for column in _columns([rows.pop(0)], usecols)]
    rows = rows[: max(len(rows) - skip_footer, 0)][:max_rows]
    columns = [[text.strip() for text in column] if autostrip else column for column in _columns(rows, usecols)]
    dtypes = list(map(_guess_dtype, columns)) if dtype is None else _dtypes_of_columns(np.dtype(dtype), len(columns))
    if names is None and (dtype is not None or len({each.kind for each in dtypes}) < 2):
        of = np.dtype(dtype) if dtype is not None or not dtypes else np.result_type(*dtypes)
    else:
        names = [""] * len(dtypes) if names is None else names.split(",") if isinstance(names, str) else names
        unnamed = (f"f{number}" for number in range(len(names)))
        names = [name.strip().replace(" ", "_") or next(unnamed) for name in names]
        kept = {name for name in names if name.isidentifier()} - {"file", "print", "return"}
        if not len(kept) == len(names) == len(dtypes):
            raise Unsupported("numpy.genfromtxt with names that it would have to change")
        of = np.dtype(list(zip(names, dtypes, strict=True)))
    pairs = zip(columns, dtypes, strict=True)
    return _table(
        [[_parse_or_fill(text, own, filling_values) for text in column] for column, own in pairs], of, ndmin, unpack
    )


def savetxt(
    fname: Any,
    X: Any,
    fmt: Any = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
    encoding: str | None = None,
) -> None:
    table = np.asarray(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"Expected 1D or 2D array, got {table.ndim}D array instead")
    if table.dtype.kind == "c":
        raise Unsupported("numpy.savetxt of complex numbers")
    table = table[:, None] if table.ndim == 1 and not table.dtype.names else table
    count = len(table.dtype.names) if table.ndim == 1 else table.shape[1]
    formats = list(fmt) if not isinstance(fmt, str) else [fmt] * (count if fmt.count("%") == 1 else 1)
    if isinstance(fmt, str) and fmt.count("%") not in (1, count):
        raise ValueError(f"fmt has wrong number of % formats:  {fmt}")
    first, last = ([comments + note.replace("\n", "\n" + comments)] if note else [] for note in (header, footer))
    text = "".join(
        [line + newline for line in (*first, *[delimiter.join(formats) % tuple(row) for row in table], *last)]
    )
    if isinstance(fname, (str, os.PathLike)):
        with _open(fname, "w", encoding) as file:
            file.write(text)
        return
    try:
        fname.write(text)
    except TypeError:
        fname.write(text.encode(encoding or "latin-1"))
